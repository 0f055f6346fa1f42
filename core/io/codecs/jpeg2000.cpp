#include <openjpeg.h>

#include <QBuffer>
#include <span>

#include "io/codecs/codecs.h"
#include "io/codecs/containers.h"

namespace dcts {
namespace {

std::shared_ptr<opj_stream_t> openJp2Stream(QBuffer& buffer) {
  std::shared_ptr<opj_stream_t> stream(opj_stream_default_create(OPJ_TRUE), opj_stream_destroy);
  opj_stream_set_user_data(stream.get(), &buffer, nullptr);
  opj_stream_set_user_data_length(stream.get(), buffer.size());
  opj_stream_set_read_function(stream.get(), [](void* data, OPJ_SIZE_T count, void* device) {
    const qint64 readCount = static_cast<QBuffer*>(device)->read(static_cast<char*>(data), qint64(count));
    return OPJ_SIZE_T(readCount > 0 ? readCount : -1);
  });
  opj_stream_set_skip_function(stream.get(), [](OPJ_OFF_T count, void* device) -> OPJ_OFF_T {
    const qint64 skippedCount = static_cast<QBuffer*>(device)->skip(count);
    return skippedCount > 0 ? skippedCount : -1;
  });
  opj_stream_set_seek_function(stream.get(), [](OPJ_OFF_T position, void* device) -> OPJ_BOOL {
    auto& source = *static_cast<QBuffer*>(device);
    return position <= source.size() && source.seek(position);
  });
  return stream;
}

/// Returns the component's value in [0, 1] at pixel (x, y) of an image of `size`. It may be subsampled.
double getComponentValue(const opj_image_comp_t& component, QSize size, int64_t x, int64_t y) {
  const int64_t index = y * component.h / size.height() * component.w + x * component.w / size.width();
  const auto levelCount = double(int64_t(1) << component.prec);
  return (component.data[index] + (component.sgnd != 0 ? levelCount / 2 : 0)) / (levelCount - 1);
}

void readJp2Boxes(const QByteArray& bytes, Decoded& decoded) {
  for (const char* type : {"resd", "resc"}) {  // the capture resolution takes precedence
    const QByteArrayView box = findBox(bytes, {"jp2h", "res ", type});
    if (box.size() < 10) continue;
    const auto getDpi = [&](int axis) {
      return dpiOf(double(readUnsigned(box, 4 * axis, 2)) /
                   double(std::max<uint64_t>(readUnsigned(box, 4 * axis + 2, 2), 1)) *
                   std::pow(10, int8_t(box[8 + axis])));
    };
    if (const QSizeF dpi(getDpi(1), getDpi(0)); !dpi.isEmpty()) decoded.facts.dpi = dpi;
  }
  for (const auto& [type, payload] : parseBoxes(bytes)) {
    if (type == "xml ") decoded.facts.losses.emplace_back("An XML metadata box is not kept.");
    if (type != "uuid") continue;
    const QByteArray content = sliceClamped(payload, 16).toByteArray();
    if (payload.startsWith("JpgTiffExif->JP2"))
      decoded.exif = content.mid(content.startsWith("Exif") ? 6 : 0);
    else if (payload.startsWith(QByteArray::fromHex("be7acfcb97a942e89c71999491e3afac")))
      decoded.xmpPackets << content;
    else if (payload.startsWith(QByteArray::fromHex("33c7a4d2b81d4723a0baf1a3e097ad38")))
      decoded.iptc = content;
    else
      decoded.facts.losses.emplace_back("A vendor's metadata box is not kept.");
  }
}

}  // namespace

Decoded decodeJpeg2000(const QByteArray& bytes) {
  QBuffer buffer;
  buffer.setData(bytes);
  buffer.open(QBuffer::ReadOnly);
  const auto stream = openJp2Stream(buffer);
  const bool boxed = bytes.startsWith('\0');
  const std::shared_ptr<opj_codec_t> codec(opj_create_decompress(boxed ? OPJ_CODEC_JP2 : OPJ_CODEC_J2K),
                                           opj_destroy_codec);
  opj_dparameters_t parameters;
  opj_set_default_decoder_parameters(&parameters);
  opj_image_t* image = nullptr;
  const bool hasHeader = opj_setup_decoder(codec.get(), &parameters) != 0 &&
                         opj_read_header(stream.get(), codec.get(), &image) != 0;
  const std::shared_ptr<opj_image_t> imageOwner(image, opj_image_destroy);
  if (!hasHeader) throw Error(kDamaged);
  const QSize size(int(image->x1 - image->x0), int(image->y1 - image->y0));
  if (size.isEmpty()) throw Error(kDamaged);
  requireImageSize(size);
  if (opj_decode(codec.get(), stream.get(), image) == 0 || opj_end_decompress(codec.get(), stream.get()) == 0)
    throw Error(kDamaged);

  const std::span components(image->comps, image->numcomps);
  if (std::ranges::any_of(components, [](const auto& component) { return component.data == nullptr; }))
    throw Error(kDamaged);
  const QByteArray profile(reinterpret_cast<const char*>(image->icc_profile_buf), image->icc_profile_len);
  const bool gray = components.size() < 3;
  const bool inks =
      components.size() >= 4 && (image->color_space == OPJ_CLRSPC_CMYK || profile.mid(16, 4) == "CMYK");
  const size_t colorCount = gray ? 1 : inks ? 4 : 3;
  const bool alpha = !inks && components.size() > colorCount && (!boxed || components[colorCount].alpha != 0);
  const bool ycc = !gray && (image->color_space == OPJ_CLRSPC_SYCC || components[1].dx > components[0].dx);
  const bool deep = components[0].prec > 8;
  const auto getSample = [&](int x, int y, int channel) {
    static constexpr std::array<std::array<double, 2>, 3> kChromaWeights{
        {{0, 1.402}, {-0.344136, -0.714136}, {1.772, 0}}};
    const auto getValue = [&](int index) { return getComponentValue(components[index], size, x, y); };
    const double value = ycc && channel < 3 ? getValue(0) + kChromaWeights[channel][0] * (getValue(1) - 0.5) +
                                                  kChromaWeights[channel][1] * (getValue(2) - 0.5)
                                            : getValue(channel);
    return std::lrint(std::clamp(value, 0.0, 1.0) * (deep ? 65535 : 255));
  };
  Decoded decoded{interleaveSamples(size, gray, alpha || inks, deep, getSample),
                  {.gray = gray, .profile = profile}};
  decoded.inks = inks;
  if (components.size() > colorCount + int(alpha)) decoded.facts.losses.emplace_back(kExtraChannelLoss);
  if (boxed) readJp2Boxes(bytes, decoded);
  return decoded;
}

}  // namespace dcts
