#include "io/codecs/codecs.h"

#include <QBuffer>
#include <QImageReader>

#include "io/codecs/containers.h"

namespace dcts {
namespace {

constexpr double kMetresPerInch = 0.0254;

/// `places` says where each channel lies among a pixel's four values.
template <class Value>
void packRow(const uchar* from, uchar* to, int width, int channels, const std::array<int, 4>& places) {
  const auto* pixel = reinterpret_cast<const Value*>(from);
  auto* packed = reinterpret_cast<Value*>(to);
  for (int x = 0; x < width; ++x, pixel += 4)
    for (int c = 0; c < channels; ++c) *packed++ = pixel[places[c]];
}

}  // namespace

std::string formatOf(QIODevice& device) {
  // Qt can also open drawings and icons, some with decoders that accept almost any bytes.
  static const QByteArrayList kFormats{"png", "jpeg", "tiff", "webp", "bmp", "gif", "ppm", "pgm", "pbm"};
  // Videos have the same container, under other brands.
  static const QByteArrayList kBrands{"heic", "heix", "heim", "heis", "hevc",
                                      "hevx", "mif1", "msf1", "avif", "avis"};
  using namespace std::string_view_literals;
  struct Signature {
    size_t offset;
    std::string_view bytes;
    const char* format;
  };
  // Other raw files start as a TIFF does; see isRawTiff().
  static constexpr auto kSignatures = std::to_array<Signature>({{0, "\xff\x0a", "jxl"},
                                                                {0, "\0\0\0\x0cJXL "sv, "jxl"},
                                                                {0, "\0\0\0\x0cjP  "sv, "jp2"},
                                                                {0, "\xff\x4f\xff\x51", "jp2"},
                                                                {0, "II*\0\x10\0\0\0CR"sv, "raw"},
                                                                {4, "ftypcrx ", "raw"},
                                                                {6, "HEAPCCDR", "raw"},
                                                                {0, "FUJIFILMCCD-RAW", "raw"},
                                                                {0, "IIU\0"sv, "raw"},
                                                                {0, "IIRO\x08", "raw"},
                                                                {0, "IIRS\x08", "raw"},
                                                                {0, "MMOR\0"sv, "raw"},
                                                                {0, "\0MRM"sv, "raw"}});
  const QByteArray header = device.peek(256);
  for (const auto& [offset, bytes, format] : kSignatures)
    if (sliceClamped(header, offset).startsWith(QByteArrayView(bytes))) return format;
  if (header.mid(4, 4) == "ftyp" && kBrands.contains(header.mid(8, 4))) return "heif";
  QBuffer start;
  start.setData(header);
  start.open(QBuffer::ReadOnly);
  const QByteArray format = QImageReader::imageFormat(&start);
  return kFormats.contains(format) ? format.toStdString() : "";
}

QByteArray getExifInBox(const QByteArray& payload) {
  const QByteArrayView exif = sliceClamped(payload, 4 + readUnsigned(payload, 0, 4));
  return sliceClamped(exif, exif.startsWith("Exif") ? 6 : 0).toByteArray();
}

double dpiOf(double dotsPerMetre) {
  const double dpi = dotsPerMetre * kMetresPerInch;
  return std::abs(dpi - std::round(dpi)) < kMetresPerInch ? std::round(dpi) : dpi;
}

int dotsPerMetre(double dpi) {
  return int(std::lround(std::min(dpi / kMetresPerInch, 1e9)));
}

QImage allocate(QSize size, QImage::Format format) {
  if (size.isEmpty()) throw Error(kDamaged);
  requireImageSize(size);
  QImage image(size, format);
  if (image.isNull()) throw Error(kOutOfMemory);
  return image;
}

PackedRows::PackedRows(const PhotoFile& photo)
    : pixels_(photo.pixels),
      gray_(photo.facts.gray),
      row_(size_t(pixels_.width()) * channels() * bits() / 8) {}

uchar* PackedRows::row(int y) {
  static_assert(QSysInfo::ByteOrder == QSysInfo::LittleEndian,
                "A QRgb is taken to lie as blue, green, red, alpha.");
  const uchar* from = pixels_.constScanLine(y);
  const int second = gray_ ? 3 : 1;
  if (channels() == 1)
    std::copy_n(from, row_.size(), row_.data());
  else if (bits() == 16)
    packRow<quint16>(from, row_.data(), pixels_.width(), channels(), {0, second, 2, 3});
  else
    packRow<quint8>(from, row_.data(), pixels_.width(), channels(), {2, second, 0, 3});
  return row_.data();
}

}  // namespace dcts
