#include "io/qt_types.h"

#include <algorithm>
#include <bit>

namespace dcts {
namespace {

constexpr char16_t kByteEscapeBase = 0xdc00;

}  // namespace

std::filesystem::path toPath(const QString& name) {
  QByteArray bytes;
  qsizetype start = 0;
  for (qsizetype i = 0; i < name.size(); ++i)
    if (name[i].isLowSurrogate() && (i == 0 || !name[i - 1].isHighSurrogate())) {
      bytes += name.mid(start, i - start).toUtf8() + char(name[i].unicode() - kByteEscapeBase);
      start = i + 1;
    }
  return (bytes + name.mid(start).toUtf8()).toStdString();
}

QString toQString(const std::filesystem::path& path) {
  QString name;
  for (QByteArrayView rest(path.native()); !rest.empty();) {
    const auto lead = uchar(rest.front());
    const QByteArrayView sequence = rest.first(std::clamp<qsizetype>(std::countl_one(lead), 1, rest.size()));
    const QString character = QString::fromUtf8(sequence);
    const bool valid = character.toUtf8() == sequence;
    name += valid ? character : QString(QChar(kByteEscapeBase + lead));
    rest = rest.sliced(valid ? sequence.size() : 1);
  }
  return name;
}

QUrl toFileUrl(const QString& name) {
  QUrl url = QUrl::fromLocalFile(".");
  url.setPath(QByteArray::fromStdString(toPath(name)).toPercentEncoding("/"), QUrl::TolerantMode);
  return url;
}

QString getLocalFile(const QUrl& url) {
  if (!url.isLocalFile()) return {};
  return toQString(QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toLatin1()).toStdString());
}

QString decodeUtf8OrLatin1(const QByteArray& bytes) {
  return bytes.isValidUtf8() ? QString::fromUtf8(bytes) : QString::fromLatin1(bytes);
}

QImage toQImage(const Picture& picture) {
  return QImage(picture.rgb.data(), picture.width, picture.height, 3 * picture.width, QImage::Format_RGB888)
      .copy();
}

QImage toQImage(const Image& image) {
  QImage rgb = toQImage(toPicture(image));
  if (image.channels != 1) return rgb;
  QImage gray(rgb.size(), QImage::Format_Grayscale8);  // Qt's conversion would round through linear light
  for (int y = 0; y < image.height; ++y)
    for (int x = 0; x < image.width; ++x) gray.scanLine(y)[x] = rgb.constScanLine(y)[3 * x];
  return gray;
}

Picture toPicture(const QImage& image) {
  const QImage rgb = image.convertToFormat(QImage::Format_RGB888);
  const size_t row = size_t(3) * rgb.width();
  Picture picture{rgb.height(), rgb.width(), std::vector<uint8_t>(row * rgb.height())};
  for (int y = 0; y < rgb.height(); ++y) std::copy_n(rgb.constScanLine(y), row, &picture.rgb[y * row]);
  return picture;
}

Image toImage(const QImage& image) {
  const QImage deep = image.convertToFormat(QImage::Format_RGBA64);
  Image values(3, deep.height(), deep.width());
  for (int y = 0; y < values.height; ++y) {
    const auto* row = reinterpret_cast<const quint16*>(deep.constScanLine(y));
    for (int x = 0; x < values.width; ++x)
      for (int c = 0; c < 3; ++c) values.at(c, y, x) = float(row[4 * x + c]) / 32767.5F - 1;
  }
  return values;
}

}  // namespace dcts
