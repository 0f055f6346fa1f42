#pragma once

// Between a file's bytes and its pixels, a library for each format. Failures are thrown as Error.

#include <QIODevice>

#include "io/photo_file.h"

namespace dcts {

inline constexpr const char* kDamaged = "The picture is cut short or damaged.";
inline constexpr const char* kOutOfMemory = "There is not enough memory for this picture.";
inline constexpr const char* kAnimationLoss = "It is an animation, and only its first frame is kept.";
inline constexpr const char* kExtraChannelLoss = "Its extra channels, such as infrared, are not kept.";
inline constexpr const char* kAuxiliaryImageLoss =
    "Its depth map, HDR gain map or other auxiliary image is not kept.";
inline constexpr const char* kExtraImageLoss =
    "It contains several images, and only the primary one is kept.";
inline constexpr const char* kVideoLoss = "Its embedded video clip is not kept.";
inline constexpr const char* kCredentialsLoss = "Its content credentials (C2PA) are not kept.";

struct Decoded {
  QImage pixels;  ///< in any format, as stored
  PhotoFacts facts = {};
  int orientation = 1;     ///< EXIF's
  bool inks = false;       ///< the four channels are cyan, magenta, yellow and black
  bool isUpright = false;  ///< the decoder has applied the orientation, so EXIF's must not be applied again
  // Metadata that Exiv2 cannot find in the container.
  QByteArray exif = {};     ///< a TIFF structure
  uint64_t exifOffset = 0;  ///< of the IFD of a BigTIFF or of a later TIFF page
  QByteArrayList xmpPackets = {};
  QByteArray iptc = {};
};

/// As in PhotoFacts, by how `device` starts. Empty if it is no picture.
std::string formatOf(QIODevice& device);

Decoded decodeWithQt(const QByteArray& bytes, const std::string& format);
Decoded decodeJpeg(const QByteArray& bytes);
Decoded decodePng(const QByteArray& bytes);
/// Returns the pages, without reduced-resolution copies.
std::vector<Decoded> decodeTiff(const QByteArray& bytes);
Decoded decodeWebp(const QByteArray& bytes);
/// HEIC and AVIF.
Decoded decodeHeif(const QByteArray& bytes);
Decoded decodeJpegXl(const QByteArray& bytes);
Decoded decodeJpeg2000(const QByteArray& bytes);
Decoded decodeRaw(const QByteArray& bytes);
/// Whether a file with a TIFF header contains a camera's sensor data.
bool isRawTiff(const QByteArray& bytes);
/// Returns the unscaled samples of a floating-point TIFF's first page, or a null image for any other TIFF.
QImage decodeTiffFloats(const QByteArray& bytes);
/// Returns the TIFF structure in the Exif box of a HEIF or JPEG XL file.
QByteArray getExifInBox(const QByteArray& payload);

// Each takes a photo that its format can hold, and writes its profile and resolution, but no tags.
QByteArray encodeJpeg(const PhotoFile& photo);
QByteArray encodeBmp(const PhotoFile& photo);
QByteArray encodePng(const PhotoFile& photo);
QByteArray encodeTiff(const PhotoFile& photo);
QByteArray encodeWebp(const PhotoFile& photo);

void appendTiffPage(QByteArray& file, const PhotoFile& page, const QByteArray& xmpPacket);
void addPngChunk(QByteArray& file, const char* type, const QByteArray& content);
/// Returns the ICC profile equivalent to a PNG's gAMA and cHRM chunks, or an empty one for sRGB.
QByteArray buildPngChunkProfile(const std::map<QByteArray, QByteArray>& colorChunks);

inline constexpr qsizetype kMaxJpegXmpBytes = 65502;
/// Replaces the XMP segments of `file`. `packet` has at most kMaxJpegXmpBytes, and names `extension`, if
/// there is one, by its digest.
void setJpegXmp(QByteArray& file, const QByteArray& packet, const QByteArray& extension);
QByteArray computeXmpDigest(const QByteArray& extension);

/// PNG and BMP count whole dots per metre, in which 300 dpi is 299.999.
double dpiOf(double dotsPerMetre);
int dotsPerMetre(double dpi);

/// Refuses a size past the limit, or past the memory.
QImage allocate(QSize size, QImage::Format format);

/// Builds an image of 8 or 16 bits from `getSample(x, y, channel)`. Alpha is the channel after gray or RGB.
template <class GetSample>
QImage interleaveSamples(QSize size, bool gray, bool alpha, bool deep, const GetSample& getSample) {
  const auto formats = alpha  ? std::pair{QImage::Format_RGBA8888, QImage::Format_RGBA64}
                       : gray ? std::pair{QImage::Format_Grayscale8, QImage::Format_Grayscale16}
                              : std::pair{QImage::Format_RGBX8888, QImage::Format_RGBX64};
  QImage image = allocate(size, deep ? formats.second : formats.first);
  const int channelCount = gray && !alpha ? 1 : 4;
  for (int y = 0; y < size.height(); ++y) {
    uchar* row = image.scanLine(y);
    for (int x = 0, index = 0; x < size.width(); ++x)
      for (int c = 0; c < channelCount; ++c, ++index) {
        const auto value = quint16(c == 3 && !alpha ? 65535 : getSample(x, y, gray ? c / 3 : c));
        if (deep)
          reinterpret_cast<quint16*>(row)[index] = value;
        else
          row[index] = uchar(value);
      }
  }
  return image;
}

/// A photo's rows as PNG and TIFF store them: gray or red, green and blue, and then any alpha.
class PackedRows {
 public:
  explicit PackedRows(const PhotoFile& photo);

  int channels() const { return (gray_ ? 1 : 3) + int(pixels_.hasAlphaChannel()); }
  int bits() const { return isDeep(pixels_) ? 16 : 8; }
  /// In this machine's byte order. It lasts until the next call, and may be written over.
  uchar* row(int y);

 private:
  QImage pixels_;
  bool gray_;
  std::vector<uchar> row_;
};

}  // namespace dcts
