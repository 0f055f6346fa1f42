#include <tiffio.h>

#include <QBuffer>
#include <QFloat16>
#include <bit>

#include "io/codecs/containers.h"
#include "io/codecs/sample_conversion.h"
#include "io/colour_profile.h"

// Qt's TIFF plugin rounds translucent colours, mixes inks before their profile can be applied, and passes
// over damaged strips.

namespace dcts {
namespace {

using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

Tiff openTiff(QBuffer& buffer, const char* mode) {
  // Return values tell of every failure.
  [[maybe_unused]] static const bool kMuted =
      (TIFFSetErrorHandler(nullptr), TIFFSetWarningHandler(nullptr), true);
  buffer.open(*mode == 'r' ? QBuffer::ReadOnly : QBuffer::ReadWrite);
  return {TIFFClientOpen(
              "", mode, &buffer,
              [](void* file, void* data, tmsize_t count) -> tmsize_t {
                return static_cast<QBuffer*>(file)->read(static_cast<char*>(data), count);
              },
              [](void* file, void* data, tmsize_t count) -> tmsize_t {
                return static_cast<QBuffer*>(file)->write(static_cast<char*>(data), count);
              },
              [](void* file, toff_t offset, int whence) -> toff_t {
                auto& device = *static_cast<QBuffer*>(file);
                const qint64 to = qint64(offset) + (whence == SEEK_CUR   ? device.pos()
                                                    : whence == SEEK_END ? device.size()
                                                                         : 0);
                return to >= 0 && (device.isWritable() || to <= device.size()) && device.seek(to) ? to : -1;
              },
              [](void*) { return 0; },
              [](void* file) -> toff_t { return static_cast<QBuffer*>(file)->size(); }, nullptr, nullptr),
          TIFFClose};
}

template <class Value>
Value fieldOf(TIFF* tiff, uint32_t tag) {
  Value value = 0;
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

/// Whether a strip or tile starts past the end of the file.
bool isCut(TIFF* tiff, uint64_t fileBytes) {
  const uint32_t count = TIFFIsTiled(tiff) != 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  for (uint32_t i = 0; i < std::min<uint64_t>(count, fileBytes); ++i)
    if (TIFFGetStrileOffset(tiff, i) >= fileBytes) return true;
  return false;
}

/// Returns sample `index` of a row of `bits`-bit samples. libtiff has swapped whole bytes to the host's
/// order.
uint64_t unpackSample(const uchar* row, int64_t index, int bits) {
  uint64_t value = 0;
  if (bits % 8 == 0) {
    std::memcpy(&value, row + index * (bits / 8), bits / 8);
    return value;
  }
  const int64_t end = (index + 1) * bits;
  for (int64_t byte = index * bits / 8; 8 * byte < end; ++byte) value = value << 8 | row[byte];
  return value >> (-end & 7) & ((uint64_t(1) << bits) - 1);
}

int64_t extendSign(uint64_t value, int bits) {
  return int64_t(value << (64 - bits)) >> (64 - bits);
}

/// The sample layout of the current page.
struct TiffLayout {
  explicit TiffLayout(TIFF* tiff)
      : size(int(fieldOf<uint32_t>(tiff, TIFFTAG_IMAGEWIDTH)),
             int(fieldOf<uint32_t>(tiff, TIFFTAG_IMAGELENGTH))),
        bits(fieldOf<uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE)),
        sampleFormat(fieldOf<uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT)),
        sampleCount(fieldOf<uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL)),
        photometric(fieldOf<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC)) {
    const bool gray = photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_MINISWHITE;
    colorCount = gray                                        ? 1
                 : photometric == PHOTOMETRIC_RGB || isLab() ? 3
                 : photometric == PHOTOMETRIC_SEPARATED      ? 4
                                                             : 0;
    uint16_t extraCount = 0;
    const uint16_t* extraTypes = nullptr;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &extraCount, &extraTypes);
    // A scanner's infrared channel is an extra sample of unspecified type.
    alpha = colorCount % 4 != 0 && sampleCount > colorCount && extraCount > 0 &&
            extraTypes[0] != EXTRASAMPLE_UNSPECIFIED;
    premultiplied = alpha && extraTypes[0] == EXTRASAMPLE_ASSOCALPHA;
    hasExtraChannel = extraCount > int(alpha);
  }

  bool isLab() const { return photometric == PHOTOMETRIC_CIELAB || photometric == PHOTOMETRIC_ICCLAB; }
  bool isFloat() const { return sampleFormat == SAMPLEFORMAT_IEEEFP; }
  bool isUnsigned() const { return sampleFormat == SAMPLEFORMAT_UINT || sampleFormat == SAMPLEFORMAT_VOID; }
  /// Otherwise it takes libtiff's conversion to 8-bit RGB, as palettes and YCbCr do.
  bool isDirect() const {
    return colorCount > 0 && sampleCount >= colorCount && bits > 0 && (bits <= 32 || bits == 64) &&
           (isUnsigned() ||
            (colorCount < 4 && (sampleFormat == SAMPLEFORMAT_INT || (isFloat() && bits % 16 == 0))));
  }

  QSize size;
  int bits, sampleFormat, sampleCount, photometric;
  int colorCount;
  bool alpha, premultiplied, hasExtraChannel;
};

/// Fills `image`, which has one channel or four, with `load(row, sampleIndex, channel)` from every strip or
/// tile. A fourth channel that the file lacks is set to `opaque`.
template <class Value, class Load>
void readSamples(TIFF* tiff, const TiffLayout& layout, QImage& image, Value opaque, const Load& load) {
  const bool tiled = TIFFIsTiled(tiff) != 0;
  const bool planar = fieldOf<uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  const int64_t stride = planar ? 1 : layout.sampleCount;
  const int64_t width = tiled ? fieldOf<uint32_t>(tiff, TIFFTAG_TILEWIDTH) : image.width();
  const int64_t height =
      tiled ? fieldOf<uint32_t>(tiff, TIFFTAG_TILELENGTH)
            : std::min<int64_t>(fieldOf<uint32_t>(tiff, TIFFTAG_ROWSPERSTRIP), image.height());
  if (width == 0 || height == 0 || double(width) * double(height) * double(stride) > 5e6 * kMaxMegapixels)
    throw Error(kDamaged);
  const int64_t rowBytes = (width * stride * layout.bits + 7) / 8;
  // Not zeroed: a header may claim far more than the file holds.
  const auto block = std::make_unique_for_overwrite<uchar[]>(rowBytes * height);
  const int channelCount = image.depth() / 8 / sizeof(Value);
  const int storedCount = layout.alpha || layout.colorCount == 4 ? 4 : std::min(channelCount, 3);
  for (int64_t top = 0; top < image.height(); top += height)
    for (int64_t left = 0; left < image.width(); left += width)
      for (int channel = 0; channel < storedCount; ++channel) {
        const int64_t rowCount = std::min(height, image.height() - top);
        const int64_t columnCount = std::min(width, image.width() - left);
        const tmsize_t size = rowCount * rowBytes;
        const int sample = layout.colorCount == 1 ? channel / 3 : channel;
        const int plane = planar ? sample : 0;
        if ((planar || channel == 0) &&
            (tiled
                 ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), block.get(), size)
                 : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), block.get(), size)) != size)
          throw Error(kDamaged);
        for (int64_t y = 0; y < rowCount; ++y) {
          const uchar* row = &block[y * rowBytes];
          Value* target =
              reinterpret_cast<Value*>(image.scanLine(int(top + y))) + left * channelCount + channel;
          for (int64_t x = 0; x < columnCount; ++x)
            target[x * channelCount] = load(row, x * stride + sample - plane, channel);
          if (channel == 0 && channelCount > storedCount)
            for (int64_t x = 0; x < columnCount; ++x) target[x * channelCount + 3] = opaque;
        }
      }
}

/// Reads unsigned gray, RGB or CMYK samples, scaled to 8 or 16 bits.
QImage readUnsignedSamples(TIFF* tiff, const TiffLayout& layout) {
  using enum QImage::Format;
  const auto formats = layout.premultiplied
                           ? std::pair{Format_RGBA8888_Premultiplied, Format_RGBA64_Premultiplied}
                       : layout.alpha || layout.colorCount == 4 ? std::pair{Format_RGBA8888, Format_RGBA64}
                       : layout.colorCount == 1 ? std::pair{Format_Grayscale8, Format_Grayscale16}
                                                : std::pair{Format_RGBX8888, Format_RGBX64};
  QImage image = allocate(layout.size, layout.bits > 8 ? formats.second : formats.first);
  const auto read = [&]<class Value>(Value max) {
    const double scale = max / (std::exp2(layout.bits) - 1);
    if (layout.bits == 8 * sizeof(Value))
      readSamples(tiff, layout, image, max, [](const uchar* row, int64_t index, int) {
        return reinterpret_cast<const Value*>(row)[index];
      });
    else
      readSamples(tiff, layout, image, max, [&](const uchar* row, int64_t index, int) {
        return Value(std::lrint(scale * double(unpackSample(row, index, layout.bits))));
      });
  };
  layout.bits > 8 ? read(quint16(65535)) : read(quint8(255));
  return image;
}

/// Converts a float sample unscaled, a Lab sample to L*, a* or b*, and any other to a fraction of its
/// maximum.
float convertSample(uint64_t sample, int channel, const TiffLayout& layout) {
  const int bits = layout.bits;
  if (layout.isFloat())
    return bits == 16   ? float(std::bit_cast<qfloat16>(uint16_t(sample)))
           : bits == 32 ? std::bit_cast<float>(uint32_t(sample))
                        : float(std::bit_cast<double>(sample));
  const float levelCount = std::ldexp(1.F, bits);
  const auto signedSample = float(extendSign(sample, bits));
  if (!layout.isLab() || channel == 3)
    return layout.isUnsigned() ? float(sample) / (levelCount - 1) : signedSample / (levelCount / 2 - 1);
  const bool icc = layout.photometric == PHOTOMETRIC_ICCLAB;
  if (channel == 0) return 100 * float(sample) / (icc ? levelCount * 255 / 256 : levelCount - 1);
  return (icc ? float(sample) - levelCount / 2 : signedSample) * 256 / levelCount;
}

QImage readFloatSamples(TIFF* tiff, const TiffLayout& layout) {
  QImage image = allocate(layout.size, layout.alpha ? QImage::Format_RGBA32FPx4 : QImage::Format_RGBX32FPx4);
  readSamples(tiff, layout, image, 1.F, [&](const uchar* row, int64_t index, int channel) {
    return convertSample(unpackSample(row, index, layout.bits), channel, layout);
  });
  if (layout.premultiplied)
    for (FloatPixel& pixel : getFloatPixels(image))
      for (int c = 0; c < 3 && pixel[3] > 0; ++c) pixel[c] /= pixel[3];
  return image;
}

/// Maps the range from the lowest negative sample to 1 onto [0, 1].
void removeNegativeOffset(std::span<FloatPixel> pixels) {
  float min = 0;
  for (const FloatPixel& pixel : pixels) min = std::min({min, pixel[0], pixel[1], pixel[2]});
  for (FloatPixel& pixel : pixels)
    for (int c = 0; c < 3; ++c) pixel[c] = (pixel[c] - min) / (1 - min);
}

QImage readConvertedRgb(TIFF* tiff, QSize size, int orientation) {
  QImage image = allocate(size, QImage::Format_RGBX8888);
  if (std::array<char, 1024> cause{}; TIFFRGBAImageOK(tiff, cause.data()) == 0)
    throw Error(text("This kind of TIFF cannot be read (", cause.data(), ")."));
  if (TIFFReadRGBAImageOriented(tiff, size.width(), size.height(), reinterpret_cast<uint32_t*>(image.bits()),
                                orientation, 1) == 0)
    throw Error(kDamaged);
  return image;
}

Decoded decodeTiffPage(TIFF* tiff, const QByteArray& bytes) {
  if (isCut(tiff, bytes.size())) throw Error(kDamaged);
  const TiffLayout layout(tiff);
  Decoded decoded;
  PhotoFacts& facts = decoded.facts;
  decoded.orientation = fieldOf<uint16_t>(tiff, TIFFTAG_ORIENTATION);
  facts.gray = layout.colorCount == 1;
  const TiffDirectory directory(bytes, TIFFCurrentDirOffset(tiff));
  facts.profile = directory.getData(TIFFTAG_ICCPROFILE).toByteArray();
  if (!layout.isDirect()) {
    decoded.pixels = readConvertedRgb(tiff, layout.size, decoded.orientation);
  } else if (layout.isUnsigned() && !layout.isLab()) {
    decoded.pixels = readUnsignedSamples(tiff, layout);
    decoded.inks = layout.colorCount == 4;
  } else {
    decoded.pixels = readFloatSamples(tiff, layout);
    if (layout.isLab())
      facts.profile = convertLabToRgb(getFloatPixels(decoded.pixels));
    else if (!layout.isFloat())
      removeNegativeOffset(getFloatPixels(decoded.pixels));
    if (layout.isFloat() && !layout.isLab())
      convertFloats(decoded);
    else
      decoded.pixels = quantizeFloats(std::move(decoded.pixels), facts.gray);
  }
  if (layout.isDirect() && layout.photometric == PHOTOMETRIC_MINISWHITE) decoded.pixels.invertPixels();
  if (layout.bits > 16 && !layout.isFloat())
    facts.losses.push_back(text("Its ", layout.bits, "-bit samples were reduced to 16 bits."));
  if (layout.hasExtraChannel) facts.losses.emplace_back(kExtraChannelLoss);
  if (!directory.getData(TIFFTAG_IMAGESOURCEDATA).empty())
    facts.losses.emplace_back("Its Photoshop layers are not kept.");
  if (directory.bigTiff || TIFFCurrentDirectory(tiff) > 0) decoded.exifOffset = TIFFCurrentDirOffset(tiff);
  return decoded;
}

Tiff openTiffForReading(QBuffer& buffer, const QByteArray& bytes) {
  buffer.setData(bytes);
  Tiff tiff = openTiff(buffer, "r");
  if (!tiff) throw Error(kDamaged);
  return tiff;
}

void writeTiffPage(TIFF* tiff, const PhotoFile& photo) {
  const PhotoFacts& facts = photo.facts;
  PackedRows rows(photo);
  for (const auto& [tag, value] : std::initializer_list<std::pair<uint32_t, int>>{
           {TIFFTAG_IMAGEWIDTH, photo.pixels.width()},
           {TIFFTAG_IMAGELENGTH, photo.pixels.height()},
           {TIFFTAG_BITSPERSAMPLE, rows.bits()},
           {TIFFTAG_SAMPLESPERPIXEL, rows.channels()},
           {TIFFTAG_PHOTOMETRIC, facts.gray ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB},
           {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
           {TIFFTAG_ROWSPERSTRIP, 64},
           {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE},
           {TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL},
           {TIFFTAG_ZIPQUALITY, 1}})
    TIFFSetField(tiff, tag, value);
  if (const uint16_t kind = EXTRASAMPLE_UNASSALPHA; photo.pixels.hasAlphaChannel())
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &kind);
  if (!facts.profile.isEmpty())
    TIFFSetField(tiff, TIFFTAG_ICCPROFILE, uint32_t(facts.profile.size()), facts.profile.data());
  if (facts.dpi.isValid()) {
    TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, facts.dpi.width());
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, facts.dpi.height());
  }
  // Whole strips take libtiff's faster compressor.
  std::vector<uchar> strip;
  for (int y = 0; y < photo.pixels.height(); ++y) {
    const uchar* row = rows.row(y);
    strip.insert(strip.end(), row, row + TIFFScanlineSize(tiff));
    if (y + 1 < photo.pixels.height() && tmsize_t(strip.size()) < TIFFStripSize(tiff)) continue;
    if (TIFFWriteEncodedStrip(tiff, TIFFComputeStrip(tiff, y, 0), strip.data(), tmsize_t(strip.size())) < 0)
      throw Error(kOutOfMemory);
    strip.clear();
  }
  if (TIFFFlush(tiff) == 0) throw Error(kOutOfMemory);
}

}  // namespace

std::vector<Decoded> decodeTiff(const QByteArray& bytes) {
  constexpr int kMaxDirectoryCount = 1000;
  QBuffer buffer;
  const Tiff owner = openTiffForReading(buffer, bytes);
  TIFF* tiff = owner.get();
  std::vector<Decoded> pages;
  std::vector<std::string> losses;
  double pixelCount = 0;
  int pageNumber = 0;
  bool hasNext = true;
  for (int index = 0; hasNext && index < kMaxDirectoryCount; ++index) {
    if (index > 0 && TIFFReadDirectory(tiff) == 0) break;
    hasNext = TIFFLastDirectory(tiff) == 0;
    const auto type = fieldOf<uint32_t>(tiff, TIFFTAG_SUBFILETYPE);
    const bool onlyImage = pages.empty() && !hasNext;
    if ((type & FILETYPE_MASK) != 0 && !onlyImage) losses.emplace_back(kExtraChannelLoss);
    if ((type & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0 && !onlyImage) continue;
    const QSize size = TiffLayout(tiff).size;
    pixelCount += double(size.width()) * size.height();
    if (pageNumber > 0 && pixelCount > kMaxMegapixels * 1e6) {
      hasNext = true;
      break;
    }
    ++pageNumber;
    try {
      pages.push_back(decodeTiffPage(tiff, bytes));
    } catch (const Error& error) {
      if (pages.empty()) throw;
      losses.push_back(text("Page ", pageNumber, " is not kept. ", error.what()));
    }
  }
  if (pages.empty()) throw Error(kDamaged);
  if (hasNext)
    losses.push_back(text("The pages after page ", pageNumber, " are corrupt or exceed the total limit of ",
                          kMaxMegapixels, " megapixels, and are not kept."));
  pages.front().facts.losses.append_range(losses);
  return pages;
}

QImage decodeTiffFloats(const QByteArray& bytes) {
  QBuffer buffer;
  const Tiff tiff = openTiffForReading(buffer, bytes);
  const TiffLayout layout(tiff.get());
  return layout.isFloat() && layout.isDirect() ? readFloatSamples(tiff.get(), layout) : QImage();
}

QByteArray encodeTiff(const PhotoFile& photo) {
  QBuffer buffer;
  writeTiffPage(openTiff(buffer, "w").get(), photo);
  return buffer.data();
}

void appendTiffPage(QByteArray& file, const PhotoFile& page, const QByteArray& xmpPacket) {
  QBuffer buffer(&file);
  const Tiff tiff = openTiff(buffer, "a");
  if (!tiff) throw Error(kOutOfMemory);
  if (!xmpPacket.isEmpty())
    TIFFSetField(tiff.get(), TIFFTAG_XMLPACKET, uint32_t(xmpPacket.size()), xmpPacket.data());
  writeTiffPage(tiff.get(), page);
}

}  // namespace dcts
