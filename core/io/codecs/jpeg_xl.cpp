#include <jxl/decode_cxx.h>
#include <jxl/version.h>

#include "io/codecs/containers.h"
#include "io/codecs/sample_conversion.h"

namespace dcts {
namespace {

void checkJxl(JxlDecoderStatus status) {
  if (status != JXL_DEC_SUCCESS) throw Error(kDamaged);
}

/// Calls one of libjxl's color queries, which took a pixel format before version 0.9.
template <class Function, class... Arguments>
JxlDecoderStatus queryJxlColor(Function* function, const JxlDecoder* decoder, Arguments... arguments) {
#if JPEGXL_NUMERIC_VERSION < JPEGXL_COMPUTE_NUMERIC_VERSION(0, 9, 0)
  return function(decoder, nullptr, JXL_COLOR_PROFILE_TARGET_DATA, arguments...);
#else
  return function(decoder, JXL_COLOR_PROFILE_TARGET_DATA, arguments...);
#endif
}

/// Sets `profile` unless the pixels are sRGB. libjxl's enumerations have the values of CICP.
Cicp readJxlColor(const JxlDecoder* decoder, QByteArray& profile) {
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): libjxl fills it
  JxlColorEncoding encoding{};
  if (queryJxlColor(JxlDecoderGetColorAsEncodedProfile, decoder, &encoding) == JXL_DEC_SUCCESS) {
    const Cicp cicp{encoding.color_space == JXL_COLOR_SPACE_GRAY ? 1
                    : encoding.primaries == JXL_PRIMARIES_P3     ? 12
                                                                 : int(encoding.primaries),
                    int(encoding.transfer_function)};
    if (cicp.isHdr() || (cicp.primaries == 1 && encoding.transfer_function == JXL_TRANSFER_FUNCTION_SRGB))
      return cicp;
  }
  size_t size = 0;
  checkJxl(queryJxlColor(JxlDecoderGetICCProfileSize, decoder, &size));
  profile.resize(qsizetype(size));
  checkJxl(queryJxlColor(JxlDecoderGetColorAsICCProfile, decoder, reinterpret_cast<uint8_t*>(profile.data()),
                         size));
  return {};
}

JxlDecoderPtr openJxl(const QByteArray& bytes, int events) {
  JxlDecoderPtr decoder = JxlDecoderMake(nullptr);
  checkJxl(JxlDecoderSubscribeEvents(decoder.get(), events));
  checkJxl(JxlDecoderSetUnpremultiplyAlpha(decoder.get(), JXL_TRUE));
  checkJxl(JxlDecoderSetDecompressBoxes(decoder.get(), JXL_TRUE));
  checkJxl(JxlDecoderSetInput(decoder.get(), reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()));
  JxlDecoderCloseInput(decoder.get());
  return decoder;
}

/// Reads the EXIF and XMP boxes, which may be compressed with Brotli.
void readJxlBoxes(const QByteArray& bytes, Decoded& decoded) {
  constexpr qsizetype kMaxBoxBytes = 64 << 20;
  const JxlDecoderPtr decoder = openJxl(bytes, JXL_DEC_BOX);
  for (JxlDecoderStatus status = JxlDecoderProcessInput(decoder.get()); status == JXL_DEC_BOX;) {
    QByteArray type(4, 0);
    checkJxl(JxlDecoderGetBoxType(decoder.get(), type.data(), JXL_TRUE));
    if (type == "jumb" || type == "jhgm")
      decoded.facts.losses.emplace_back(type == "jumb" ? kCredentialsLoss : kAuxiliaryImageLoss);
    if (type != "Exif" && type != "xml ") {
      status = JxlDecoderProcessInput(decoder.get());
      continue;
    }
    QByteArray content(kMaxBoxBytes, Qt::Uninitialized);  // untouched pages take no memory
    checkJxl(JxlDecoderSetBoxBuffer(decoder.get(), reinterpret_cast<uint8_t*>(content.data()), kMaxBoxBytes));
    status = JxlDecoderProcessInput(decoder.get());
    content.chop(qsizetype(JxlDecoderReleaseBoxBuffer(decoder.get())));
    content.squeeze();
    if (type == "Exif")
      decoded.exif = getExifInBox(content);
    else
      decoded.xmpPackets << content;
  }
}

}  // namespace

Decoded decodeJpegXl(const QByteArray& bytes) {
  const JxlDecoderPtr owner =
      openJxl(bytes, JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_FULL_IMAGE);
  JxlDecoder* decoder = owner.get();
  const auto expectEvent = [&](JxlDecoderStatus expected) {
    if (JxlDecoderProcessInput(decoder) != expected) throw Error(kDamaged);
  };
  expectEvent(JXL_DEC_BASIC_INFO);
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): libjxl fills it
  JxlBasicInfo info{};
  checkJxl(JxlDecoderGetBasicInfo(decoder, &info));
  const bool floats = info.exponent_bits_per_sample > 0;
  const bool deep = info.bits_per_sample > 8;
  const bool alpha = info.alpha_bits > 0;
  const bool gray = info.num_color_channels == 1;
  const auto formats =
      floats ? std::pair{QImage::Format_RGBX32FPx4, QImage::Format_RGBA32FPx4}
      : gray && !alpha
          ? std::pair{deep ? QImage::Format_Grayscale16 : QImage::Format_Grayscale8, QImage::Format_Invalid}
      : deep ? std::pair{QImage::Format_RGBX64, QImage::Format_RGBA64}
             : std::pair{QImage::Format_RGBX8888, QImage::Format_RGBA8888};
  Decoded decoded{allocate({int(info.xsize), int(info.ysize)}, alpha ? formats.second : formats.first),
                  {.gray = gray}};
  decoded.isUpright = true;
  QImage& pixels = decoded.pixels;

  expectEvent(JXL_DEC_COLOR_ENCODING);
  const Cicp cicp = readJxlColor(decoder, decoded.facts.profile);
  expectEvent(JXL_DEC_NEED_IMAGE_OUT_BUFFER);
  const JxlPixelFormat format{pixels.depth() < 32 ? 1U : 4U,
                              floats ? JXL_TYPE_FLOAT
                              : deep ? JXL_TYPE_UINT16
                                     : JXL_TYPE_UINT8,
                              JXL_NATIVE_ENDIAN, 4};
  checkJxl(JxlDecoderSetImageOutBuffer(decoder, &format, pixels.bits(), pixels.sizeInBytes()));
  expectEvent(JXL_DEC_FULL_IMAGE);

  if (cicp.isHdr())
    applyCicp(decoded, cicp);
  else if (floats)
    convertFloats(decoded);
  if (info.have_animation != 0) decoded.facts.losses.emplace_back(kAnimationLoss);
  if (info.num_extra_channels > uint32_t(alpha)) decoded.facts.losses.emplace_back(kExtraChannelLoss);
  if (info.have_container != 0) readJxlBoxes(bytes, decoded);
  return decoded;
}

}  // namespace dcts
