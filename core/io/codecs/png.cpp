#include <png.h>
#include <zlib.h>

#include <QColorSpace>
#include <QScopeGuard>
#include <span>

#include "io/codecs/containers.h"
#include "io/codecs/sample_conversion.h"

// Qt's PNG plugin misreads 16-bit colour with a transparent key, and cannot write gray with alpha.

namespace dcts {
namespace {

PhotoFacts pngFacts(png_structp png, png_infop info) {
  PhotoFacts facts;
  png_uint_32 across = 0;
  png_uint_32 down = 0;
  if (int unit = 0; png_get_pHYs(png, info, &across, &down, &unit) != 0 && unit == PNG_RESOLUTION_METER &&
                    across > 0 && down > 0)
    facts.dpi = {dpiOf(across), dpiOf(down)};
  png_charp name = nullptr;
  png_bytep profile = nullptr;
  if (png_uint_32 length = 0; png_get_iCCP(png, info, &name, nullptr, &profile, &length) != 0)
    facts.profile = QByteArray(reinterpret_cast<char*>(profile), length);
  png_textp texts = nullptr;
  const int count = png_get_text(png, info, &texts, nullptr);
  for (const png_text& entry : std::span(texts, count)) {
    const QString key = QString::fromLatin1(entry.key);
    if (key.startsWith("Raw profile type") || key.startsWith("XML:") || key.startsWith("exif:"))
      continue;  // tags
    const bool utf8 = entry.compression >= PNG_ITXT_COMPRESSION_NONE;
    std::string& note = facts.notes[key.toStdString()];  // a keyword may repeat
    if (!note.empty()) note += '\n';
    note += utf8 ? entry.text : QString::fromLatin1(entry.text).toStdString();
  }
  return facts;
}

/// Reads the chunks that libpng does not report, or reports only after validating them against each other.
void readAncillaryChunks(const QByteArray& bytes, Decoded& decoded) {
  PhotoFacts& facts = decoded.facts;
  for (QByteArrayView rest = sliceClamped(bytes, 8); rest.size() >= 12;) {
    const uint64_t size = readUnsigned(rest, 0, 4);
    const QByteArray type = rest.sliced(4, 4).toByteArray();
    const QByteArrayView content = sliceClamped(rest, 8, size);
    if (type == "IEND") break;
    if (QByteArrayList{"cICP", "sRGB", "gAMA", "cHRM"}.contains(type))
      facts.colorChunks[type] = content.toByteArray();
    if (type == "acTL") facts.losses.emplace_back(kAnimationLoss);
    if (type == "caBX") facts.losses.emplace_back(kCredentialsLoss);
    rest = sliceClamped(rest, 12 + size);
  }
  if (const auto chunk = facts.colorChunks.find("cICP"); chunk != facts.colorChunks.end()) {
    const Cicp cicp{int(readUnsigned(chunk->second, 0, 1)), int(readUnsigned(chunk->second, 1, 1))};
    applyCicp(decoded, cicp);  // it takes precedence over iCCP
    if (cicp.isHdr()) facts.colorChunks.clear();
  }
}

struct PngSource {
  QByteArrayView unread;
  png_infop info;
};

void readPngBytes(png_structp png, png_bytep data, size_t count) {
  constexpr size_t kMostTextBytes = 64 << 20;
  auto& [unread, info] = *static_cast<PngSource*>(png_get_io_ptr(png));
  if (size_t(unread.size()) < count) throw Error(kDamaged);
  std::copy_n(unread.data(), count, data);
  unread = unread.sliced(qsizetype(count));
  // Compressed texts can unpack to a thousand times their size.
  png_textp texts = nullptr;
  const int textCount = png_get_text(png, info, &texts, nullptr);
  size_t textBytes = 0;
  for (const png_text& entry : std::span(texts, textCount))
    textBytes += entry.text_length + entry.itxt_length;
  if (textBytes > kMostTextBytes)
    throw Error(text("The picture's texts are over the limit of ", kMostTextBytes >> 20, " MB."));
}

}  // namespace

Decoded decodePng(const QByteArray& bytes) {
  png_structp png = png_create_read_struct(
      PNG_LIBPNG_VER_STRING, nullptr, [](png_structp, const char*) { throw Error(kDamaged); },
      [](png_structp, const char*) {});
  png_infop info = png_create_info_struct(png);
  const auto release = qScopeGuard([&] { png_destroy_read_struct(&png, &info, nullptr); });
  PngSource source{bytes, info};
  png_set_read_fn(png, &source, readPngBytes);
  png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
  png_read_info(png, info);

  const int type = png_get_color_type(png, info);
  const bool deep = png_get_bit_depth(png, info) == 16;
  const bool alpha = (type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png, info, PNG_INFO_tRNS) != 0;
  const bool gray = (type & PNG_COLOR_MASK_COLOR) == 0;
  const auto formats = alpha  ? std::pair{QImage::Format_RGBA8888, QImage::Format_RGBA64}
                       : gray ? std::pair{QImage::Format_Grayscale8, QImage::Format_Grayscale16}
                              : std::pair{QImage::Format_RGBX8888, QImage::Format_RGBX64};
  QImage pixels = allocate(QSize(int(png_get_image_width(png, info)), int(png_get_image_height(png, info))),
                           deep ? formats.second : formats.first);
  png_set_expand(png);
  png_set_swap(png);
  if (gray && alpha) png_set_gray_to_rgb(png);
  if (!gray && !alpha) png_set_filler(png, 0xffff, PNG_FILLER_AFTER);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  for (int pass = 0; pass < passes; ++pass)
    for (int y = 0; y < pixels.height(); ++y) png_read_row(png, pixels.scanLine(y), nullptr);
  png_read_end(png, info);

  PhotoFacts facts = pngFacts(png, info);
  facts.gray = gray || (type == PNG_COLOR_TYPE_PALETTE && pixels.allGray());
  Decoded decoded{std::move(pixels), facts};
  readAncillaryChunks(bytes, decoded);
  return decoded;
}

QByteArray buildPngChunkProfile(const std::map<QByteArray, QByteArray>& colorChunks) {
  if (!colorChunks.contains("gAMA") || colorChunks.contains("sRGB") || colorChunks.contains("cICP"))
    return {};
  const auto getValue = [&](const char* type, int index) {
    return double(readUnsigned(colorChunks.at(type), 4 * index, 4)) / 1e5;
  };
  const double gamma = 1 / std::max(getValue("gAMA", 0), 0.1);
  QColorSpace space(QColorSpace::Primaries::SRgb, float(gamma));
  if (colorChunks.contains("cHRM")) {
    const auto getPoint = [&](int index) {
      return QPointF(getValue("cHRM", 2 * index), getValue("cHRM", 2 * index + 1));
    };
    if ((getPoint(2) - QPointF(0.3, 0.6)).manhattanLength() > 0.01)  // green differs most between gamuts
      space.setPrimaries(getPoint(0), getPoint(1), getPoint(2), getPoint(3));
  }
  // Encoders label sRGB with a gamma of 2.2.
  const bool srgb = space.primaries() == QColorSpace::Primaries::SRgb && std::abs(gamma - 2.2) < 0.05;
  return srgb || !space.isValid() ? QByteArray() : space.iccProfile();
}

void addPngChunk(QByteArray& file, const char* type, const QByteArray& content) {
  constexpr int kAfterHeader = 33;
  const QByteArray body = type + content;
  file.insert(kAfterHeader,
              encodeBigEndian(content.size(), 4) + body +
                  encodeBigEndian(crc32(0, reinterpret_cast<const uchar*>(body.data()), body.size()), 4));
}

QByteArray encodePng(const PhotoFile& photo) {
  const PhotoFacts& facts = photo.facts;
  png_structp png = png_create_write_struct(
      PNG_LIBPNG_VER_STRING, nullptr, [](png_structp, const char* cause) { throw Error(text(cause, ".")); },
      [](png_structp, const char*) {});
  png_infop info = png_create_info_struct(png);
  const auto release = qScopeGuard([&] { png_destroy_write_struct(&png, &info); });
  QByteArray bytes;
  png_set_write_fn(
      png, &bytes,
      [](png_structp to, png_bytep data, size_t count) {
        static_cast<QByteArray*>(png_get_io_ptr(to))->append(reinterpret_cast<char*>(data), qsizetype(count));
      },
      [](png_structp) {});

  PackedRows rows(photo);
  const int type =
      (facts.gray ? 0 : PNG_COLOR_MASK_COLOR) | (photo.pixels.hasAlphaChannel() ? PNG_COLOR_MASK_ALPHA : 0);
  png_set_IHDR(png, info, photo.pixels.width(), photo.pixels.height(), rows.bits(), type, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  // Photos hardly repeat themselves: searching for matches costs seconds and saves next to nothing.
  png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
  png_set_compression_strategy(png, Z_RLE);
  if (facts.dpi.isValid())
    png_set_pHYs(png, info, dotsPerMetre(facts.dpi.width()), dotsPerMetre(facts.dpi.height()),
                 PNG_RESOLUTION_METER);
  for (auto [name, words] : facts.notes) {
    std::string key = QString::fromStdString(name).simplified().left(79).toLatin1().toStdString();
    if (key.empty()) continue;
    png_text entry{};
    const bool ascii = std::ranges::all_of(words, [](char letter) { return letter > 0; });
    entry.compression = ascii ? PNG_TEXT_COMPRESSION_NONE : PNG_ITXT_COMPRESSION_NONE;
    entry.key = key.data();
    entry.text = words.data();
    png_set_text(png, info, &entry, 1);
  }
  png_write_info(png, info);
  png_set_swap(png);
  for (int y = 0; y < photo.pixels.height(); ++y) png_write_row(png, rows.row(y));
  png_write_end(png, nullptr);
  for (const auto& [chunkType, content] : facts.colorChunks)
    if (chunkType != "sRGB" || facts.profile.isEmpty()) addPngChunk(bytes, chunkType, content);
  // As it is: libpng would refuse some of the profiles that cameras and scanners embed.
  if (!facts.profile.isEmpty())
    addPngChunk(bytes, "iCCP", "ICC profile" + QByteArray(2, 0) + qCompress(facts.profile).mid(4));
  return bytes;
}

}  // namespace dcts
