#include <QBuffer>
#include <QCryptographicHash>
#include <QImageReader>
#include <QScopeGuard>
#include <cstdio>
#include <span>

#include "io/codecs/codecs.h"
#include "io/codecs/containers.h"

// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

// Qt's JPEG plugin halves the colours' resolution at any quality, mixes inks before their profile can be
// applied, and fills in what a damaged file lacks.

namespace dcts {
namespace {

constexpr int kJpegQuality = 97;
constexpr int kMostScans = 100;  // a progressive file has about ten, and each may pass over the whole picture
constexpr const char* kPlainComment = "Description";
constexpr QByteArrayView kXmpHeader("http://ns.adobe.com/xap/1.0/\0", 29);
constexpr QByteArrayView kExtendedXmpHeader("http://ns.adobe.com/xmp/extension/\0", 35);

/// Comments are "key: text", as Qt writes them. Any other is the description.
void addComment(Notes& notes, const std::string& comment) {
  const size_t colon = comment.find(": ");
  const bool keyed = colon != std::string::npos && comment.find(' ') == colon + 1;
  std::string& note = notes[keyed ? comment.substr(0, colon) : kPlainComment];
  note += (note.empty() ? "" : "\n") + comment.substr(keyed ? colon + 2 : 0);
}

struct JpegTruncation {
  bool reachedEof = false;
  int missingRowCount = 0;
};

bool isInFinalScan(const jpeg_decompress_struct& jpeg) {
  if (jpeg.progressive_mode == 0) return jpeg.comps_in_scan > 0 && jpeg.comps_in_scan == jpeg.num_components;
  return jpeg.coef_bits != nullptr &&
         std::ranges::all_of(std::span(jpeg.coef_bits, jpeg.num_components), [](const auto& missingBits) {
           return std::ranges::count(missingBits, 0) == DCTSIZE2;
         });
}

/// Throws on libjpeg's warnings of lost data, unless the file ends within the last rows of its final scan.
void handleJpegWarning(j_common_ptr common, int level) {
  if (level >= 0) return;
  const auto& jpeg = *reinterpret_cast<j_decompress_ptr>(common);
  auto& truncation = *static_cast<JpegTruncation*>(common->client_data);
  const int code = common->err->msg_code;
  if (code == JWRN_JPEG_EOF) {
    if (!isInFinalScan(jpeg)) throw Error(kDamaged);
    truncation.reachedEof = true;
    if (jpeg.arith_code == 0)
      return;  // the Huffman decoder warns again if more than the end marker is missing
  } else if (code != JWRN_HIT_MARKER && code != JWRN_HUFF_BAD_CODE && code != JWRN_ARITH_BAD_CODE &&
             code != JWRN_MUST_RESYNC) {
    return;
  }
  const unsigned mcuRowCount = jpeg.total_iMCU_rows;
  const unsigned maxMissingMcuRows = mcuRowCount < 4 ? 0 : std::max(1U, mcuRowCount / 20);
  if (!truncation.reachedEof || mcuRowCount - jpeg.input_iMCU_row > maxMissingMcuRows) throw Error(kDamaged);
  truncation.missingRowCount =
      std::max(truncation.missingRowCount,
               int(jpeg.image_height) - int(jpeg.input_iMCU_row) * jpeg.max_v_samp_factor * DCTSIZE);
}

/// Whether the multi-picture index lists an image that is neither the primary one nor its preview.
bool hasExtraMpfImage(QByteArrayView index) {
  constexpr uint16_t kEntriesTag = 0xb002;
  constexpr int kEntrySize = 16, kPreviewClass = 1;
  const TiffDirectory directory(index);
  const QByteArrayView entries = directory.getData(kEntriesTag);
  for (qsizetype offset = kEntrySize; offset < entries.size(); offset += kEntrySize)
    if ((readUnsigned(entries, offset, 4, directory.bigEndian) >> 16 & 0xff) != kPreviewClass) return true;
  return false;
}

/// `trailer` is what follows the end-of-image marker.
void readJpegSegments(const jpeg_decompress_struct& jpeg, const QByteArray& trailer, Decoded& decoded) {
  std::vector<std::string>& losses = decoded.facts.losses;
  std::map<QByteArray, std::map<uint64_t, QByteArrayView>> extendedXmp;  // by digest and offset
  bool hasMpf = false;
  for (const auto* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const QByteArrayView data(marker->data, marker->data_length);
    if (marker->marker == JPEG_COM) {
      addComment(decoded.facts.notes, std::string(data.data(), qstrnlen(data.data(), data.size())));
    } else if (data.startsWith(kExtendedXmpHeader)) {
      const QByteArrayView part = data.sliced(kExtendedXmpHeader.size());
      extendedXmp[sliceClamped(part, 0, 32).toByteArray()][readUnsigned(part, 36, 4)] =
          sliceClamped(part, 40);
    } else if (data.startsWith("MPF")) {
      hasMpf = true;
      if (hasExtraMpfImage(sliceClamped(data, 4)))
        losses.emplace_back("Its further images (a stereo view, depth map or HDR gain map) are not kept.");
    } else if (marker->marker == JPEG_APP0 + 11 && data.startsWith("JP")) {
      losses.emplace_back(kCredentialsLoss);
    }
  }
  for (const auto& [digest, parts] : extendedXmp) {
    QByteArray& packet = decoded.xmpPackets.emplace_back();
    for (const auto& [offset, part] : parts) packet += part;
  }
  if (trailer.contains("ftyp") && trailer.contains("mdat"))
    losses.emplace_back(kVideoLoss);
  else if (!hasMpf && trailer.count('\0') + trailer.count('\xff') < trailer.size())
    losses.push_back(text("The ", trailer.size(), " bytes of data after its image are not kept."));
}

QByteArray encodeApp1Segment(const QByteArray& payload) {
  return "\xff\xe1" + encodeBigEndian(2 + payload.size(), 2) + payload;
}

/// As EXIF numbers it. Qt finds it also in tags that are too damaged for Exiv2.
int orientationOf(const QByteArray& bytes) {
  QBuffer device;
  device.setData(bytes);
  return std::array{1, 2, 4, 3, 6, 7, 5, 8}.at(QImageReader(&device, "jpeg").transformation().toInt());
}

}  // namespace

Decoded decodeJpeg(const QByteArray& bytes) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  errors.error_exit = [](j_common_ptr) { throw Error(kDamaged); };
  errors.emit_message = handleJpegWarning;
  JpegTruncation truncation;
  jpeg.client_data = &truncation;
  jpeg_create_decompress(&jpeg);
  const auto release = qScopeGuard([&] { jpeg_destroy_decompress(&jpeg); });
  jpeg_progress_mgr progress{};
  progress.progress_monitor = [](j_common_ptr common) {
    if (reinterpret_cast<j_decompress_ptr>(common)->input_scan_number > kMostScans) throw Error(kDamaged);
  };
  jpeg.progress = &progress;
  jpeg_mem_src(&jpeg, reinterpret_cast<const uchar*>(bytes.data()), bytes.size());
  for (const int marker : {JPEG_COM, JPEG_APP0 + 1, JPEG_APP0 + 2, JPEG_APP0 + 11})
    jpeg_save_markers(&jpeg, marker, 0xffff);
  jpeg_read_header(&jpeg, TRUE);

  const bool gray = jpeg.num_components == 1;
  Decoded decoded{.pixels = {}, .inks = jpeg.num_components == 4};
  jpeg.out_color_space = gray ? JCS_GRAYSCALE : decoded.inks ? JCS_CMYK : JCS_EXT_BGRA;
  QImage& pixels = decoded.pixels =
      allocate(QSize(int(jpeg.image_width), int(jpeg.image_height)), gray ? QImage::Format_Grayscale8
                                                                     : decoded.inks ? QImage::Format_RGBA8888
                                                                                    : QImage::Format_RGB32);
  jpeg_start_decompress(&jpeg);
  while (jpeg.output_scanline < jpeg.output_height) {
    uchar* row = pixels.scanLine(int(jpeg.output_scanline));
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  if (decoded.inks)
    pixels.invertPixels(QImage::InvertRgba);  // programs follow Adobe, and store 255 for no ink

  PhotoFacts& facts = decoded.facts;
  decoded.orientation = orientationOf(bytes);
  if (jpeg.density_unit != 0 && jpeg.X_density > 0 && jpeg.Y_density > 0)
    facts.dpi = QSizeF(jpeg.X_density, jpeg.Y_density) * (jpeg.density_unit == 2 ? 2.54 : 1);
  if (truncation.missingRowCount > 0)
    facts.warnings.push_back(text("The file is truncated: its last ", truncation.missingRowCount, " of ",
                                  jpeg.image_height, " pixel rows are incomplete."));
  const qsizetype position = bytes.size() - qsizetype(jpeg.src->bytes_in_buffer);
  const qsizetype endMarker = truncation.reachedEof ? -1 : bytes.indexOf("\xff\xd9", position - 2);
  readJpegSegments(jpeg, endMarker < 0 ? QByteArray() : bytes.mid(endMarker + 2), decoded);
  unsigned length = 0;
  if (uchar* profile = nullptr; jpeg_read_icc_profile(&jpeg, &profile, &length) != 0) {
    facts.profile = QByteArray(reinterpret_cast<char*>(profile), length);
    std::free(profile);
  }
  return decoded;
}

QByteArray computeXmpDigest(const QByteArray& extension) {
  return QCryptographicHash::hash(extension, QCryptographicHash::Md5).toHex().toUpper();
}

void setJpegXmp(QByteArray& file, const QByteArray& packet, const QByteArray& extension) {
  constexpr qsizetype kPartSize = 65400;
  QByteArray segments = encodeApp1Segment(kXmpHeader.toByteArray() + packet);
  const QByteArray partHeader =
      kExtendedXmpHeader.toByteArray() + computeXmpDigest(extension) + encodeBigEndian(extension.size(), 4);
  for (qsizetype offset = 0; offset < extension.size(); offset += kPartSize)
    segments += encodeApp1Segment(partHeader + encodeBigEndian(offset, 4) + extension.mid(offset, kPartSize));
  // XMP follows the leading JFIF and EXIF segments.
  qsizetype insertPosition = 2;
  for (qsizetype position = 2; readUnsigned(file, position, 2) >= 0xffe0;) {
    const qsizetype size = 2 + qsizetype(readUnsigned(file, position + 2, 2));
    const QByteArrayView data = sliceClamped(file, position + 4);
    if (data.startsWith(kXmpHeader) || data.startsWith(kExtendedXmpHeader)) {
      file.remove(position, size);
      continue;
    }
    if (insertPosition == position && readUnsigned(file, position, 2) <= 0xffe1) insertPosition += size;
    position += size;
  }
  file.insert(std::min(insertPosition, file.size()), segments);
}

QByteArray encodeJpeg(const PhotoFile& photo) {
  constexpr size_t kMaxComment = 65533;
  const PhotoFacts& facts = photo.facts;
  if (std::max(photo.pixels.width(), photo.pixels.height()) > JPEG_MAX_DIMENSION)
    throw Error(text("JPEG holds ", JPEG_MAX_DIMENSION, " pixels a side. Save it as PNG or TIFF."));
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  errors.error_exit = [](j_common_ptr) { throw Error(kOutOfMemory); };
  jpeg_create_compress(&jpeg);
  const auto release = qScopeGuard([&] { jpeg_destroy_compress(&jpeg); });
  uchar* memory = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &memory, &size);

  PackedRows rows(photo);
  jpeg.image_width = photo.pixels.width();
  jpeg.image_height = photo.pixels.height();
  jpeg.input_components = rows.channels();
  jpeg.in_color_space = facts.gray ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, kJpegQuality, TRUE);
  jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;  // colour at full resolution
  if (facts.dpi.isValid()) {
    jpeg.density_unit = 1;
    jpeg.X_density = std::clamp(std::lround(facts.dpi.width()), 1L, 65535L);
    jpeg.Y_density = std::clamp(std::lround(facts.dpi.height()), 1L, 65535L);
  }
  jpeg_start_compress(&jpeg, TRUE);
  if (!facts.profile.isEmpty())
    jpeg_write_icc_profile(&jpeg, reinterpret_cast<const uchar*>(facts.profile.data()), facts.profile.size());
  for (const auto& [key, words] : facts.notes) {
    const std::string comment = key == kPlainComment ? words : text(key, ": ", words);
    jpeg_write_marker(&jpeg, JPEG_COM, reinterpret_cast<const uchar*>(comment.data()),
                      std::min(comment.size(), kMaxComment));
  }
  for (int y = 0; y < photo.pixels.height(); ++y) {
    uchar* row = rows.row(y);
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  const std::shared_ptr<uchar> owner(memory, std::free);
  return {reinterpret_cast<const char*>(memory), qsizetype(size)};
}

}  // namespace dcts
