#include "jobs/photo/pixel_formats.h"

#include "base/error.h"

namespace dcts {

QImage plainPixels(const QImage& photo) {
  if (photo.isNull()) throw Error("The picture is empty.");
  switch (photo.format()) {
    case QImage::Format_Grayscale8:
    case QImage::Format_Grayscale16:
    case QImage::Format_RGB888:
    case QImage::Format_BGR888:
    case QImage::Format_RGB32:
    case QImage::Format_ARGB32:
    case QImage::Format_RGBX8888:
    case QImage::Format_RGBA8888:
    case QImage::Format_RGBX64:
    case QImage::Format_RGBA64:
      return photo;
    default:
      break;
  }
  const bool alpha = photo.hasAlphaChannel();
  if (photo.pixelFormat().redSize() > 8)
    return photo.convertToFormat(alpha ? QImage::Format_RGBA64 : QImage::Format_RGBX64);
  return photo.convertToFormat(alpha ? QImage::Format_ARGB32 : QImage::Format_RGB32);
}

PixelView viewOf(const QImage& plain) {
  static_assert(Q_BYTE_ORDER == Q_LITTLE_ENDIAN, "32-bit formats are taken to have blue first");
  const QImage::Format format = plain.format();
  const bool deep = plain.depth() == 16 || plain.depth() == 64;
  return {
      const_cast<uint8_t*>(plain.constBits()),
      plain.width(),
      plain.height(),
      size_t(plain.bytesPerLine()),
      plain.depth() / (deep ? 16 : 8),
      deep,
      format == QImage::Format_RGB32 || format == QImage::Format_ARGB32 || format == QImage::Format_BGR888};
}

}  // namespace dcts
