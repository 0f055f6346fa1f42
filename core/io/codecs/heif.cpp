#include <libheif/heif.h>

#include "io/codecs/containers.h"
#include "io/codecs/sample_conversion.h"

namespace dcts {
namespace {

void checkHeif(const heif_error& error) {
  if (error.code != heif_error_Ok)
    throw Error(text("The picture is cut short or damaged (", error.message, ")."));
}

/// Returns the payload of an iref box with its references reduced to the primary item, except those that
/// assemble derived images.
QByteArray filterItemReferences(QByteArrayView iref, uint64_t primaryId) {
  const int idSize = readUnsigned(iref, 0, 1) == 0 ? 2 : 4;
  QByteArray filtered = sliceClamped(iref, 0, 4).toByteArray();
  for (const auto& [type, payload] : parseBoxes(sliceClamped(iref, 4))) {
    if (type == "dimg" || type == "prem") {
      filtered += encodeBox(type, payload.toByteArray());
      continue;
    }
    for (qsizetype offset = idSize + 2; offset + idSize <= payload.size(); offset += idSize)
      if (readUnsigned(payload, offset, idSize) == primaryId) {
        filtered += encodeBox(type, payload.first(idSize).toByteArray() + encodeBigEndian(1, 2) +
                                        encodeBigEndian(primaryId, idSize));
        break;
      }
  }
  return filtered;
}

/// Since iOS 18, auxiliary images and metadata refer both to the primary image and to a tone-map item, which
/// libheif before 1.18 rejects. Removes the second reference, and pads the hdlr box to keep all file offsets.
QByteArray removeToneMapReferences(const QByteArray& bytes) {
  const QByteArrayView meta = findBox(bytes, {"meta"});
  const QByteArrayView pitm = findBox(meta, {"pitm"});
  const uint64_t primaryId = readUnsigned(pitm, 4, readUnsigned(pitm, 0, 1) == 0 ? 2 : 4);
  QByteArray handler, otherBoxes;
  for (const auto& [type, payload] : parseBoxes(meta))
    if (type == "hdlr")
      handler = payload.toByteArray();
    else
      otherBoxes +=
          encodeBox(type, type == "iref" ? filterItemReferences(payload, primaryId) : payload.toByteArray());
  const qsizetype paddedSize = meta.size() - otherBoxes.size() - 8;
  if (handler.isEmpty() || paddedSize < handler.size()) return bytes;
  return QByteArray(bytes).replace(meta.data() - bytes.constData(), meta.size(),
                                   encodeBox("hdlr", handler.leftJustified(paddedSize, 0)) + otherBoxes);
}

std::shared_ptr<heif_context> openHeif(const QByteArray& bytes) {
  std::shared_ptr<heif_context> context(heif_context_alloc(), heif_context_free);
  if (heif_context_read_from_memory_without_copy(context.get(), bytes.data(), bytes.size(), nullptr).code ==
      heif_error_Ok)
    return context;
  context = {heif_context_alloc(), heif_context_free};
  const QByteArray patched = removeToneMapReferences(bytes);
  const heif_error error =
      heif_context_read_from_memory(context.get(), patched.data(), patched.size(), nullptr);
  if (error.code != heif_error_Ok && findBox(bytes, {"ftyp"}).toByteArray().contains("tmap"))
    throw Error(text("libheif ", heif_get_version(), " cannot read this HDR photo (", error.message,
                     "). Export it as JPEG, or install libheif 1.18 or later."));
  checkHeif(error);
  return context;
}

void readHeifColor(const heif_image_handle* handle, Decoded& decoded) {
  QByteArray& profile = decoded.facts.profile;
  profile.resize(qsizetype(heif_image_handle_get_raw_color_profile_size(handle)));
  if (!profile.isEmpty()) checkHeif(heif_image_handle_get_raw_color_profile(handle, profile.data()));
  heif_color_profile_nclx* nclx = nullptr;
  if (heif_image_handle_get_nclx_color_profile(handle, &nclx).code != heif_error_Ok) return;
  const Cicp cicp{nclx->color_primaries, nclx->transfer_characteristics};
  heif_nclx_color_profile_free(nclx);
  if (profile.isEmpty() || cicp.isHdr()) applyCicp(decoded, cicp);
}

void readHeifMetadata(const heif_image_handle* handle, Decoded& decoded) {
  std::vector<heif_item_id> ids(heif_image_handle_get_number_of_metadata_blocks(handle, nullptr));
  heif_image_handle_get_list_of_metadata_block_IDs(handle, nullptr, ids.data(), int(ids.size()));
  for (const heif_item_id id : ids) {
    QByteArray block(qsizetype(heif_image_handle_get_metadata_size(handle, id)), 0);
    if (block.isEmpty()) continue;
    checkHeif(heif_image_handle_get_metadata(handle, id, block.data()));
    if (qstrcmp(heif_image_handle_get_metadata_type(handle, id), "Exif") == 0)
      decoded.exif = getExifInBox(block);
    else if (qstrcmp(heif_image_handle_get_metadata_content_type(handle, id), "application/rdf+xml") == 0)
      decoded.xmpPackets << block;
    else
      decoded.facts.losses.emplace_back("A vendor's metadata item is not kept.");
  }
}

/// Whether the file has a rotation or mirror property, which libheif applies and which overrides EXIF.
bool hasHeifTransform(const QByteArray& bytes) {
  const QByteArrayView properties = findBox(bytes, {"meta", "iprp", "ipco"});
  return !findBox(properties, {"irot"}).empty() || !findBox(properties, {"imir"}).empty();
}

}  // namespace

Decoded decodeHeif(const QByteArray& bytes) {
  const std::shared_ptr<heif_context> context = openHeif(bytes);
  heif_image_handle* handle = nullptr;
  checkHeif(heif_context_get_primary_image_handle(context.get(), &handle));
  const std::shared_ptr<heif_image_handle> handleOwner(handle, heif_image_handle_release);
  requireImageSize({heif_image_handle_get_width(handle), heif_image_handle_get_height(handle)});

  const bool deep = heif_image_handle_get_luma_bits_per_pixel(handle) > 8;
  const bool alpha = heif_image_handle_has_alpha_channel(handle) != 0;
  heif_image* decoded = nullptr;
  checkHeif(heif_decode_image(handle, &decoded, heif_colorspace_RGB,
                              !deep   ? heif_chroma_interleaved_RGBA
                              : alpha ? heif_chroma_interleaved_RRGGBBAA_BE
                                      : heif_chroma_interleaved_RRGGBB_BE,
                              nullptr));
  const std::shared_ptr<heif_image> decodedOwner(decoded, heif_image_release);
  QImage image = allocate({heif_image_get_width(decoded, heif_channel_interleaved),
                           heif_image_get_height(decoded, heif_channel_interleaved)},
                          deep ? (alpha ? QImage::Format_RGBA64 : QImage::Format_RGBX64)
                               : (alpha ? QImage::Format_RGBA8888 : QImage::Format_RGBX8888));
  int stride = 0;
  const uint8_t* plane = heif_image_get_plane_readonly(decoded, heif_channel_interleaved, &stride);
  const uint32_t white = (1U << heif_image_get_bits_per_pixel_range(decoded, heif_channel_interleaved)) - 1;
  for (int y = 0; y < image.height(); ++y) {
    const uint8_t* from = plane + ptrdiff_t(y) * stride;
    if (!deep) {
      std::copy_n(from, 4 * image.width(), image.scanLine(y));
      continue;
    }
    auto* to = reinterpret_cast<quint16*>(image.scanLine(y));
    for (int place = 0; place < 4 * image.width(); ++place) {
      const bool stored = alpha || place % 4 != 3;
      to[place] =
          stored ? (std::min<uint32_t>(from[0] << 8 | from[1], white) * 65535 + white / 2) / white : 65535;
      if (stored) from += 2;
    }
  }
  Decoded result{std::move(image)};
  result.isUpright = hasHeifTransform(bytes);
  readHeifColor(handle, result);
  readHeifMetadata(handle, result);
  std::vector<std::string>& losses = result.facts.losses;
  if (heif_context_get_number_of_top_level_images(context.get()) > 1) losses.emplace_back(kExtraImageLoss);
  if (heif_image_handle_get_number_of_auxiliary_images(handle, LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA) > 0 ||
      heif_image_handle_get_number_of_depth_images(handle) > 0)
    losses.emplace_back(kAuxiliaryImageLoss);
  if (!findBox(bytes, {"moov"}).empty()) losses.emplace_back(kAnimationLoss);
  if (!findBox(bytes, {"mpvd"}).empty()) losses.emplace_back(kVideoLoss);
  return result;
}

}  // namespace dcts
