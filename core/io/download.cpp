#include "io/download.h"

#include <QDateTime>
#include <QDeadlineTimer>
#include <QRegularExpression>
#include <optional>
#include <thread>

#include "io/file.h"
#include "io/http.h"
#include "io/qt_types.h"

namespace dcts {
namespace {

using namespace std::chrono_literals;

constexpr int kMaxRedirects = 10;
constexpr int64_t kMaxSmallFileBytes = 1 << 20;
constexpr auto kLongestWait = 5min;

/// A failure that another attempt may not meet.
struct Setback {
  std::string cause;
  std::chrono::milliseconds wait = 0ms;  ///< as the server asks
};

std::chrono::seconds getRetryDelay(const HttpResponse& response) {
  // The hub reports the remaining requests and the seconds until their reset: RateLimit: "resolvers";r=0;t=55
  static const QRegularExpression kExhaustedQuota(R"(;\s*r\s*=\s*0\s*;\s*t\s*=\s*(\d+))");
  const QRegularExpressionMatch quota = kExhaustedQuota.match(response.headers.value("ratelimit"));
  QString value = response.headers.value("retry-after", quota.captured(1).toLatin1());
  const QDateTime date = QDateTime::fromString(value.replace("GMT", "+0000"), Qt::RFC2822Date);
  return std::chrono::seconds(date.isValid() ? QDateTime::currentDateTimeUtc().secsTo(date) : value.toInt());
}

class Transfer {
 public:
  Transfer(const DownloadRequest& download, const DownloadObserver& observer)
      : download_(download),
        observer_(observer),
        path_(download.file.string() + ".partial"),
        partial_(toQString(path_)) {
    if (!partial_.open(QFile::Append | QFile::Unbuffered)) throw cannotWrite();
  }

  ~Transfer() {
    if (partial_.isOpen() && partial_.size() == 0) partial_.remove();
  }

  void run() {
    int64_t furthest = partial_.size();
    int failures = 0;
    while (const auto setback = attempt()) {
      failures = partial_.size() > furthest ? 1 : failures + 1;
      furthest = std::max<int64_t>(furthest, partial_.size());
      if (failures >= download_.patience.attempts) throw Error(text(setback->cause, ". Try again later."));
      if (setback->wait > kLongestWait)
        throw Error(text(setback->cause, ". Try again in ", setback->wait / 1min, " minutes."));
      if (observer_.notice) observer_.notice(text(setback->cause, ". Trying again."));
      sleep(std::max(setback->wait, download_.patience.firstWait * (1 << (failures - 1))));
    }
    partial_.close();
    std::error_code failure;
    std::filesystem::rename(path_, download_.file, failure);
    if (failure) throw Error(text("Cannot write ", download_.file.string(), ": ", failure.message(), "."));
  }

 private:
  std::optional<Setback> attempt() {
    if (download_.bytes == 0 || partial_.size() > download_.bytes) partial_.resize(0);
    const bool resumes = partial_.size() > 0;
    if (!resumes || partial_.size() < download_.bytes) {
      if (auto setback = setbackOf(request())) return setback;
      if (partial_.size() < std::max<int64_t>(download_.bytes, 1)) return Setback{"The download ended early"};
    }
    if (download_.sha256.empty() || sha256OfFile(path_, observer_.stop) == download_.sha256) return {};
    if (!resumes) throw wrongFile("its sha256 differs");
    partial_.resize(0);
    return Setback{"The resumed download has the wrong sha256"};
  }

  /// Follows redirects to the last answer.
  HttpResponse request() {
    const auto origin = [](const QUrl& url) { return std::tuple(url.scheme(), url.host(), url.port()); };
    const QUrl first(QString::fromStdString(download_.url));
    QUrl url = first;
    for (int hop = 0; hop <= kMaxRedirects; ++hop) {
      if (url.scheme() != "https" && !(url.scheme() == "http" && first.scheme() == "http"))
        throw Error(text("Refusing to download from ", url.toString(QUrl::RemoveQuery).toStdString(),
                         ", which is not https."));
      HttpHeaders headers;
      if (partial_.size() > 0) headers["Range"] = "bytes=" + QByteArray::number(partial_.size()) + "-";
      if (sendsToken_ && origin(url) == origin(first))
        headers["Authorization"] = QByteArray::fromStdString("Bearer " + download_.token);
      bool begun = false;
      HttpResponse response = httpGet(url, headers, download_.patience.stall, observer_.stop,
                                      [&](const HttpResponse& head, const QByteArray& bytes) {
                                        if (!std::exchange(begun, true)) begin(head);
                                        append(bytes);
                                      });
      if (response.status / 100 != 3) return response;
      const QByteArray announced = response.headers.value("x-linked-etag").replace('"', "");
      if (announced.size() == 64 && !download_.sha256.empty() && announced.toStdString() != download_.sha256)
        throw wrongFile("it announces another sha256");
      url = url.resolved(QUrl::fromEncoded(response.headers.value("location")));
    }
    throw Error("The server redirects in a circle.");
  }

  void begin(const HttpResponse& head) {
    const int64_t length = head.headers.value("content-length").toLongLong();
    if (head.status != 206 && length > 0 && download_.bytes > 0 && length != download_.bytes)
      throw Error(
          text("What the server has as ", download_.url, " has another size than the expected file."));
    if (head.status != 206)
      partial_.resize(0);
    else if (!head.headers.value("content-range")
                  .startsWith("bytes " + QByteArray::number(partial_.size()) + "-"))
      throw wrongFile("it sends another part than was asked for");
  }

  void append(const QByteArray& bytes) {
    if (partial_.size() + bytes.size() > (download_.bytes > 0 ? download_.bytes : kMaxSmallFileBytes))
      throw wrongFile("it is too long");
    // A write that fills the disk is only short. The next one names the cause.
    for (QByteArrayView rest = bytes; !rest.isEmpty();) {
      const qint64 written = partial_.write(rest.data(), rest.size());
      if (written <= 0) throw cannotWrite();
      rest = rest.sliced(written);
    }
    if (observer_.progress && download_.bytes > 0) observer_.progress(partial_.size(), download_.bytes);
  }

  std::optional<Setback> setbackOf(const HttpResponse& response) {
    const int status = response.status;
    if (!response.failure.empty()) return Setback{response.failure};
    if (status / 100 == 2) return {};
    if (status == 416) partial_.resize(0);
    if (status == 401 && std::exchange(sendsToken_, false))  // public files need none
      return Setback{"The server rejects the Hugging Face token"};
    const std::string answer = text("The server answers ", status);
    if (status == 408 || status == 416 || status == 429 || status >= 500)
      return Setback{answer, getRetryDelay(response)};
    throw Error(text(answer, " for ", download_.url,
                     ": the file is not there, or is closed to this network or account."));
  }

  void sleep(std::chrono::milliseconds duration) const {
    for (const QDeadlineTimer end(duration, Qt::PreciseTimer); !end.hasExpired();
         std::this_thread::sleep_for(5ms))
      if (observer_.stop.stop_requested()) throw Stopped();
  }

  /// Also discards what has arrived.
  Error wrongFile(std::string_view sign) {
    partial_.resize(0);
    return Error{text("What the server has as ", download_.url, " is not the expected file: ", sign, ".")};
  }

  Error cannotWrite() const {
    return Error{text("Cannot write ", path_.string(), ": ", partial_.errorString().toStdString(), ".")};
  }

  const DownloadRequest& download_;
  const DownloadObserver& observer_;
  std::filesystem::path path_;
  QFile partial_;
  bool sendsToken_ = !download_.token.empty();
};

}  // namespace

void fetch(const DownloadRequest& download, const DownloadObserver& observer) {
  Transfer(download, observer).run();
}

}  // namespace dcts
