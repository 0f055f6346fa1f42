#include "io/http.h"

#include <QDeadlineTimer>
#include <QEventLoop>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QTimer>
#include <algorithm>
#include <memory>
#include <optional>

#include "base/error.h"

namespace dcts {
namespace {

QString getProxyVariable(const QByteArray& lowerCaseName) {
  const QString value = qEnvironmentVariable(lowerCaseName);
  return value.isEmpty() ? qEnvironmentVariable(lowerCaseName.toUpper()) : value;
}

bool isExcludedFromProxy(const QString& host) {
  return std::ranges::any_of(
      getProxyVariable("no_proxy").split(',', Qt::SkipEmptyParts), [&](QString domain) {
        domain = domain.trimmed().toLower();
        return domain == "*" || ('.' + host).endsWith(domain.startsWith('.') ? domain : '.' + domain);
      });
}

/// Returns the proxy in ALL_PROXY if it applies to `url`. Qt itself reads the variables of single schemes.
std::optional<QNetworkProxy> findFallbackProxy(const QUrl& url) {
  const QString address = getProxyVariable("all_proxy");
  if (address.isEmpty() || !getProxyVariable(url.scheme().toLatin1() + "_proxy").isEmpty() ||
      isExcludedFromProxy(url.host()))
    return {};
  const QUrl proxy(address.contains("://") ? address : "http://" + address);
  const bool socks = proxy.scheme().startsWith("socks") && !proxy.scheme().startsWith("socks4");
  if (proxy.host().isEmpty() || (!socks && proxy.scheme() != "http"))
    throw Error("ALL_PROXY must be a URL with the scheme http, socks5 or socks5h.");
  return QNetworkProxy(socks ? QNetworkProxy::Socks5Proxy : QNetworkProxy::HttpProxy, proxy.host(),
                       proxy.port(1080), proxy.userName(), proxy.password());
}

}  // namespace

HttpResponse httpGet(const QUrl& url, const HttpHeaders& headers, std::chrono::milliseconds stall,
                     const std::stop_token& stop,
                     const std::function<void(const HttpResponse&, const QByteArray&)>& receive) {
  QNetworkRequest request(url);
  request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
  request.setRawHeader("User-Agent", "dcts/" DCTS_VERSION);
  request.setRawHeader("Accept-Encoding", "identity");  // ranges count the file's own bytes
  for (const auto& [name, value] : headers.asKeyValueRange()) request.setRawHeader(name, value);

  // The loop only wakes this function, so that no exception passes through Qt.
  QEventLoop loop;
  QTimer poll;
  QNetworkAccessManager network;
  if (const auto proxy = findFallbackProxy(url)) network.setProxy(*proxy);
  const std::unique_ptr<QNetworkReply> reply(network.get(request));
  QObject::connect(reply.get(), &QNetworkReply::readyRead, &loop, &QEventLoop::quit);
  QObject::connect(reply.get(), &QNetworkReply::finished, &loop, &QEventLoop::quit);
  QObject::connect(&poll, &QTimer::timeout, &loop, &QEventLoop::quit);
  poll.start(25);

  HttpResponse response;
  for (QDeadlineTimer silence(stall); !silence.hasExpired();) {
    loop.exec();
    if (stop.stop_requested()) throw Stopped();
    response.status = reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    for (const auto& [name, value] : reply->rawHeaderPairs()) response.headers[name.toLower()] = value;
    const bool succeeds = response.status / 100 == 2;
    if (response.status != 0 && !succeeds) return response;
    if (reply->bytesAvailable() > 0) {
      receive(response, reply->readAll());
      silence.setRemainingTime(stall);
    }
    if (!reply->isFinished()) continue;
    if (reply->error() != QNetworkReply::NoError) response.failure = reply->errorString().toStdString();
    return response;
  }
  response.failure = "The server has stopped sending";
  return response;
}

}  // namespace dcts
