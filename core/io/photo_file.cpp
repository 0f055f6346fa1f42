#include "io/photo_file.h"

#include <QBuffer>
#include <QColorSpace>
#include <QTransform>
#include <set>

#include "base/atomic_file.h"
#include "io/codecs/codecs.h"
#include "io/colour_profile.h"
#include "io/file.h"
#include "io/tags.h"

namespace dcts {
namespace {

constexpr int64_t kMaxPictureBytes = int64_t(2) << 30;  // 250 megapixels of 16 bits with alpha, uncompressed

/// What a format that can be written holds.
struct Writer {
  std::string_view name;
  QByteArray (*encode)(const PhotoFile&);
  bool deep;
  bool alpha;
  bool gray;
  bool tags;
};

const Writer& writerFor(const std::filesystem::path& file) {
  static const Writer kPng{"PNG", encodePng, true, true, true, true};
  static const Writer kTiff{"TIFF", encodeTiff, true, true, true, true};
  static const Writer kJpeg{"JPEG", encodeJpeg, false, false, true, true};
  static const Writer kWebp{"WebP", encodeWebp, false, true, false, true};
  static const Writer kBmp{"BMP", encodeBmp, false, false, true, false};
  static const std::map<std::string, const Writer*> kBySuffix{
      {"png", &kPng},   {"tif", &kTiff},  {"tiff", &kTiff}, {"jpg", &kJpeg},
      {"jpeg", &kJpeg}, {"webp", &kWebp}, {"bmp", &kBmp}};
  const auto found = kBySuffix.find(suffixOf(file));
  if (found == kBySuffix.end())
    throw Error("Its name tells no format. End it in .png, .jpg, .tif, .webp or .bmp.");
  return *found->second;
}

bool isGrayFormat(const QImage& image) {
  return image.format() == QImage::Format_Grayscale8 || image.format() == QImage::Format_Grayscale16;
}

/// Of a picture whose channels are equal. Qt's own conversion would round through linear light.
QImage firstChannel(const QImage& image) {
  if (isGrayFormat(image)) return image;
  const bool deep = isDeep(image);
  QImage gray = allocate(image.size(), deep ? QImage::Format_Grayscale16 : QImage::Format_Grayscale8);
  for (int y = 0; y < image.height(); ++y) {
    const uchar* from = image.constScanLine(y);
    uchar* to = gray.scanLine(y);
    for (int x = 0; x < image.width(); ++x)
      if (deep)
        std::copy_n(from + 8 * x, 2, to + 2 * x);
      else
        to[x] = qRed(reinterpret_cast<const QRgb*>(from)[x]);
  }
  return gray;
}

/// QPainter's DestinationOver gives wrong colours at 16 bits.
template <class Value>
void layOver(QImage& image, const QColor& backdrop) {
  constexpr uint32_t kFull = std::numeric_limits<Value>::max();
  const std::array<uint32_t, 3> behind{backdrop.red() * kFull / 255, backdrop.green() * kFull / 255,
                                       backdrop.blue() * kFull / 255};
  for (int y = 0; y < image.height(); ++y) {
    auto* pixel = reinterpret_cast<Value*>(image.scanLine(y));
    for (int x = 0; x < image.width(); ++x, pixel += 4) {
      const uint32_t alpha = std::exchange(pixel[3], kFull);
      for (int c = 0; c < 3; ++c)
        pixel[c] = (pixel[c] * alpha + behind[c] * (kFull - alpha) + kFull / 2) / kFull;
    }
  }
}

/// `orientation` is EXIF's, from 1 to 8.
QImage upright(QImage image, int orientation) {
  if (orientation == 2 || orientation == 3 || orientation == 4)
    return std::move(image).mirrored(orientation != 4, orientation != 2);
  if (orientation < 5 || orientation > 8) return image;
  image = image.transformed(QTransform().rotate(orientation == 7 || orientation == 8 ? 270 : 90));
  if (image.isNull()) throw Error(kOutOfMemory);
  return std::move(image).mirrored(orientation == 5 || orientation == 7, false);
}

/// As `writer` can hold it, with a sentence for each loss.
PhotoFile fitted(PhotoFile photo, const Writer& writer, std::vector<std::string>& losses) {
  QImage& pixels = photo.pixels;
  PhotoFacts& facts = photo.facts;
  pixels = inPhotoFormat(std::move(pixels));
  pixels.setColorSpace({});
  if (writer.encode != encodePng && facts.profile.isEmpty())
    facts.profile = buildPngChunkProfile(facts.colorChunks);
  if (!writer.tags && !facts.profile.isEmpty()) pixels = toSrgb(pixels, std::exchange(facts.profile, {}));
  facts.gray = writer.gray && (isGrayFormat(pixels) || (facts.gray && pixels.allGray())) &&
               (facts.profile.isEmpty() || isGrayProfile(facts.profile));
  if (pixels.hasAlphaChannel() && !writer.alpha) {
    pixels = flattened(std::move(pixels));
    losses.push_back(text(writer.name, " holds no transparency, so the picture was laid over white."));
  }
  if (isDeep(pixels) && !writer.deep) {
    pixels.convertTo(pixels.hasAlphaChannel() ? QImage::Format_ARGB32 : QImage::Format_RGB32);
    losses.push_back(text(writer.name, " holds 8 bits a channel. PNG and TIFF keep all 16."));
  }
  if (facts.gray && !pixels.hasAlphaChannel()) pixels = firstChannel(pixels);
  if (!facts.gray) {
    if (isGrayFormat(pixels)) pixels.convertTo(isDeep(pixels) ? QImage::Format_RGBX64 : QImage::Format_RGB32);
    facts.profile = asRgbProfile(facts.profile);
  }
  if (pixels.isNull()) throw Error(kOutOfMemory);
  if (!writer.tags && (facts.tags || !facts.notes.empty()))
    losses.push_back(text(writer.name, " holds no dates, captions or other tags."));
  return photo;
}

QByteArray encodeAs(const Writer& writer, const PhotoFile& photo, std::vector<std::string>& losses) {
  const PhotoFile held = fitted(photo, writer, losses);
  QByteArray bytes = writer.encode(held);
  if (writer.tags) writeTags(bytes, held, losses);
  if (writer.encode == encodeTiff) {
    for (const PhotoFile& page : photo.extraPages) {
      const PhotoFile fittedPage = fitted(page, writer, losses);
      appendTiffPage(bytes, fittedPage, encodeTagsAsXmp(fittedPage, losses));
    }
  } else if (!photo.extraPages.empty()) {
    losses.push_back(text(writer.name, " holds only the first of its ", photo.extraPages.size() + 1,
                          " pages. TIFF keeps all."));
  }
  return bytes;
}

/// Returns the first existing of NAME.EXT.xmp (darktable, digiKam) and NAME.xmp (Adobe), or an empty path.
std::filesystem::path findSidecar(const std::filesystem::path& file) {
  for (const std::string& base : {file.string(), std::filesystem::path(file).replace_extension().string()})
    for (const char* extension : {".xmp", ".XMP"})
      if (std::error_code ignored; std::filesystem::is_regular_file(base + extension, ignored))
        return base + extension;
  return {};
}

std::vector<Decoded> decodePages(const QByteArray& bytes, const std::string& format) {
  static const std::map<std::string, Decoded (*)(const QByteArray&)> kDecoders{
      {"heif", decodeHeif},    {"png", decodePng}, {"jpeg", decodeJpeg}, {"jxl", decodeJpegXl},
      {"jp2", decodeJpeg2000}, {"raw", decodeRaw}, {"webp", decodeWebp}};
  if (format == "tiff") return decodeTiff(bytes);
  std::vector<Decoded> pages;
  pages.push_back(kDecoders.contains(format) ? kDecoders.at(format)(bytes) : decodeWithQt(bytes, format));
  return pages;
}

/// Reads the page's tags, and converts its pixels to an upright photo format.
PhotoFile finishPage(const QByteArray& bytes, Decoded decoded) {
  PhotoFacts& facts = decoded.facts;
  readTags(bytes, decoded);
  QImage pixels = std::move(decoded.pixels);
  if (decoded.inks) {
    pixels = inksToSrgb(std::move(pixels), std::exchange(facts.profile, {}));
    facts.losses.emplace_back("Its CMYK values were converted to sRGB.");
  }
  pixels = upright(inPhotoFormat(std::move(pixels)), decoded.orientation);
  if (decoded.orientation >= 5) facts.dpi.transpose();
  facts.gray |= isGrayFormat(pixels);
  if (!facts.profile.isEmpty() && !isUsableProfile(facts.profile)) {
    facts.profile.clear();
    facts.losses.emplace_back("Its colour profile does not describe it, so it is taken as sRGB.");
  }
  if (!facts.profile.isEmpty())
    if (const auto space = QColorSpace::fromIccProfile(asRgbProfile(facts.profile)); space.isValid())
      pixels.setColorSpace(space);
  std::set<std::string> seen;
  std::erase_if(facts.losses, [&](const std::string& loss) { return !seen.insert(loss).second; });
  return {pixels, facts};
}

}  // namespace

PhotoFile readPhoto(const std::filesystem::path& file) {
  return namingFile(file, [&] {
    QFile device;
    openForReading(device, file);
    // What is no picture, and may be huge, is refused by its start.
    if (formatOf(device).empty()) return decodePhoto({});
    if (device.size() > kMaxPictureBytes)
      throw Error(text("The file is over the limit of ", kMaxPictureBytes >> 20, " MB."));
    std::string sidecar, sidecarError;
    try {
      if (const auto sidecarFile = findSidecar(file); !sidecarFile.empty()) sidecar = readFile(sidecarFile);
    } catch (const Error& error) {
      sidecarError = error.what();
    }
    PhotoFile photo = decodePhoto(device.readAll(), QByteArray::fromStdString(sidecar));
    if (!sidecarError.empty()) photo.facts.warnings.push_back("Its sidecar cannot be read. " + sidecarError);
    return photo;
  });
}

PhotoFile decodePhoto(const QByteArray& bytes, const QByteArray& sidecar) {
  QBuffer device;
  device.setData(bytes);
  device.open(QBuffer::ReadOnly);
  std::string format = formatOf(device);
  if (format.empty())
    throw Error(
        "This is not a picture in a known format (PNG, JPEG, TIFF, WebP, HEIC, AVIF, JPEG XL, JPEG 2000, "
        "BMP, "
        "GIF, PNM, camera raw).");
  if (format == "tiff" && isRawTiff(bytes)) format = "raw";
  std::vector<Decoded> pages = decodePages(bytes, format);
  for (Decoded& page : pages) page.facts.format = format;
  pages.front().facts.sidecar = sidecar;
  PhotoFile photo = finishPage(bytes, std::move(pages.front()));
  photo.original = bytes;
  for (size_t i = 1; i < pages.size(); ++i)
    for (const std::string& loss :
         photo.extraPages.emplace_back(finishPage(bytes, std::move(pages[i]))).facts.losses)
      photo.facts.losses.push_back(text("Page ", i + 1, ": ", loss));
  return photo;
}

QByteArray copyOriginalJpeg(const PhotoFile& photo) {
  QByteArray bytes = photo.original;
  if (!photo.facts.sidecar.isEmpty() && photo.facts.tags) writeUnmodifiedXmp(bytes, *photo.facts.tags);
  return bytes;
}

std::vector<std::string> writePhoto(const std::filesystem::path& file, const PhotoFile& photo) {
  std::vector<std::string> losses;
  QByteArray bytes;
  try {
    bytes = encodeAs(writerFor(file), photo, losses);
  } catch (const Error& error) {
    throw Error(text("Cannot write ", file.string(), ": ", error.what()));
  }
  writeAtomically(file, std::string_view(bytes.constData(), bytes.size()));
  return losses;
}

QByteArray encodePhoto(const PhotoFile& photo) {
  std::vector<std::string> none;
  return encodeAs(writerFor("any.png"), photo, none);
}

std::string fittingSuffix(const PhotoFile& photo) {
  const std::string& format = photo.facts.format;
  const bool plain = !isDeep(photo.pixels) && !photo.pixels.hasAlphaChannel();
  if (format == "tiff") return "tif";
  if (format == "webp" || (format == "bmp" && plain)) return format;
  return (format == "jpeg" || format == "heif") && plain ? "jpg" : "png";
}

QImage inPhotoFormat(QImage image) {
  if (isGrayFormat(image)) return image;
  const bool alpha = image.hasAlphaChannel();
  const bool grayPalette = image.colorCount() > 0 && !alpha && image.allGray();
  image.convertTo(isDeep(image) ? (alpha ? QImage::Format_RGBA64 : QImage::Format_RGBX64)
                                : (alpha ? QImage::Format_ARGB32 : QImage::Format_RGB32));
  if (image.isNull()) throw Error(kOutOfMemory);
  return grayPalette ? firstChannel(image) : image;
}

PhotoFile photoOf(const QImage& image) {
  if (image.isNull()) throw Error("The picture is empty.");
  requireImageSize(image.size());
  PhotoFile photo{inPhotoFormat(image)};
  photo.facts.gray = isGrayFormat(photo.pixels);
  // A profile has a description. PNG's bare gamma chunk has none, and programs write it for plain sRGB.
  const QColorSpace space = image.colorSpace();
  if (!space.description().isEmpty() && space != QColorSpace::SRgb) photo.facts.profile = space.iccProfile();
  if (photo.facts.profile.isEmpty()) photo.pixels.setColorSpace({});
  return photo;
}

bool isDeep(const QImage& image) {
  return image.depth() > 32 || image.format() == QImage::Format_Grayscale16;
}

QImage flattened(QImage image, Qt::GlobalColor backdrop) {
  const bool deep = isDeep(image);
  if (image.hasAlphaChannel()) {
    image.convertTo(deep ? QImage::Format_RGBA64 : QImage::Format_RGBA8888);
    (deep ? layOver<quint16> : layOver<quint8>)(image, backdrop);
  }
  image.convertTo(deep ? QImage::Format_RGBX64 : QImage::Format_RGB32);
  return image;
}

}  // namespace dcts
