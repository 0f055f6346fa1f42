#include <QBuffer>
#include <QImageReader>

#include "io/codecs/codecs.h"

namespace dcts {
namespace {

/// Qt's GIF and BMP decoders fill in what a cut file lacks, and report success. This sees them run dry.
class WatchedBytes : public QIODevice {
 public:
  explicit WatchedBytes(QByteArray bytes) : bytes_(std::move(bytes)) { open(ReadOnly | Unbuffered); }
  qint64 size() const override { return bytes_.size(); }
  bool seek(qint64 position) override { return QIODevice::seek(position) && (next_ = position) >= 0; }

  bool gaveLess = false;
  bool gaveNothing = false;

 protected:
  qint64 readData(char* data, qint64 wanted) override {
    const qint64 given = std::clamp<qint64>(bytes_.size() - next_, 0, wanted);
    if (given > 0) std::copy_n(bytes_.constData() + next_, given, data);
    next_ += given;
    gaveLess |= given < wanted;
    gaveNothing |= given < wanted && given == 0;
    return given;
  }
  qint64 writeData(const char* /*data*/, qint64 /*count*/) override { return -1; }

 private:
  QByteArray bytes_;
  qint64 next_ = 0;
};

}  // namespace

Decoded decodeWithQt(const QByteArray& bytes, const std::string& format) {
  QImageReader::setAllocationLimit(kMaxMegapixels * 16);
  WatchedBytes device(bytes);
  QImageReader reader(&device, QByteArray::fromStdString(format));
  requireImageSize(reader.size());
  device.gaveLess = device.gaveNothing = false;
  Decoded decoded{reader.read()};
  const QImage& read = decoded.pixels;
  if (read.isNull() || (format == "bmp" ? device.gaveLess : format == "gif" && device.gaveNothing))
    throw Error(kDamaged);
  // Qt gives its own default where the file states none.
  if (read.dotsPerMeterX() != QImage(1, 1, QImage::Format_Mono).dotsPerMeterX())
    decoded.facts.dpi = {dpiOf(read.dotsPerMeterX()), dpiOf(read.dotsPerMeterY())};
  if (reader.imageCount() > 1) decoded.facts.losses.emplace_back(kAnimationLoss);
  return decoded;
}

QByteArray encodeBmp(const PhotoFile& photo) {
  QImage image = photo.pixels;
  const QSizeF dpi = photo.facts.dpi.isValid() ? photo.facts.dpi : QSizeF(96, 96);
  image.setDotsPerMeterX(dotsPerMetre(dpi.width()));
  image.setDotsPerMeterY(dotsPerMetre(dpi.height()));
  QBuffer buffer;
  if (!image.save(&buffer, "bmp")) throw Error(kOutOfMemory);
  return buffer.data();
}

}  // namespace dcts
