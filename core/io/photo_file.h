#pragma once

// A picture with everything else that its file holds, so that it can be written again with nothing lost.

#include <QImage>
#include <QSizeF>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "io/image_file.h"

namespace dcts {

struct Tags;

/// All but the pixels. Cheap to copy.
struct PhotoFacts {
  std::string format = {};  ///< what it was read from: "jpeg", "png", "tiff", "webp", "bmp", "heif" and so on
  bool gray = false;        ///< it was stored without colour, even if its alpha needs four channels here
  QByteArray profile = {};  ///< ICC, for RGB or for gray; empty for sRGB
  QSizeF dpi = {};          ///< not valid where the file states none
  Notes notes = {};         ///< a PNG's texts, or a JPEG's comments
  std::shared_ptr<const Tags> tags = {};   ///< EXIF, XMP and IPTC
  std::string recipe = {};                 ///< set in the XMP of every photo that this program has restored
  std::vector<std::string> losses = {};    ///< a sentence for each thing that encoding `pixels` again loses
  std::vector<std::string> warnings = {};  ///< defects of the input, which also concern a verbatim copy
  std::map<QByteArray, QByteArray> colorChunks = {};  ///< a PNG's cICP, sRGB, gAMA and cHRM, by type
  QByteArray sidecar = {};                            ///< the XMP sidecar that is merged into `tags`
};

struct PhotoFile {
  /// Upright, with the values as stored. Grayscale8, RGB32 or ARGB32; or Grayscale16, RGBX64 or RGBA64.
  /// CMYK becomes sRGB. Its colour space is the profile, where Qt can express that.
  QImage pixels;
  PhotoFacts facts = {};
  QByteArray original = {};                ///< the file that it was read from
  std::vector<PhotoFile> extraPages = {};  ///< of a TIFF
};

/// Also reads the XMP sidecar of `file`. Throws Error, also for a file that is cut short.
PhotoFile readPhoto(const std::filesystem::path& file);
PhotoFile decodePhoto(const QByteArray& bytes, const QByteArray& sidecar = {});
/// Returns `photo.original`, which is a JPEG, with the sidecar merged into its XMP. Nothing else changes.
QByteArray copyOriginalJpeg(const PhotoFile& photo);
/// Writes atomically, in the format that the ending names. Returns a sentence for each thing that this format
/// cannot hold. Throws Error.
std::vector<std::string> writePhoto(const std::filesystem::path& file, const PhotoFile& photo);
/// As a PNG.
QByteArray encodePhoto(const PhotoFile& photo);
/// The ending, such as "jpg", of the photo's own format, or else of the nearest one that can be written.
std::string fittingSuffix(const PhotoFile& photo);

/// In one of the formats of PhotoFile::pixels, with every value kept.
QImage inPhotoFormat(QImage image);
/// A picture that came from no file, such as a pasted one.
PhotoFile photoOf(const QImage& image);
bool isDeep(const QImage& image);
/// Without alpha, as it looks over `backdrop`.
QImage flattened(QImage image, Qt::GlobalColor backdrop = Qt::white);

}  // namespace dcts
