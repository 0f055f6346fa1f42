#include <libraw.h>
#include <tiff.h>

#include "io/codecs/codecs.h"
#include "io/codecs/containers.h"

namespace dcts {
namespace {

void checkLibRaw(int status) {
  if (status == LIBRAW_FILE_UNSUPPORTED)
    throw Error(
        text("LibRaw ", LibRaw::version(),
             " does not support this raw file. Convert it to DNG, or export a TIFF from a raw editor."));
  if (status != LIBRAW_SUCCESS)
    throw Error(text("The raw file is cut short or corrupt (", libraw_strerror(status), ")."));
}

bool containsSensorData(const TiffDirectory& directory) {
  constexpr uint64_t kLinearRaw = 34892;
  return !directory.getData(TIFFTAG_CFAPATTERN).empty() ||
         std::ranges::any_of(directory.getIntegers(TIFFTAG_PHOTOMETRIC),
                             [](uint64_t value) { return value == PHOTOMETRIC_CFA || value == kLinearRaw; });
}

/// Whether a DNG has the identity as a placeholder for its color matrix, and no white balance.
bool isUncalibratedDng(const QByteArray& bytes) {
  const TiffDirectory directory(bytes);
  const QByteArrayView matrix = directory.getData(TIFFTAG_COLORMATRIX1);
  for (int i = 0; i < 9; ++i)
    if ((readUnsigned(matrix, 8 * i, 4) != 0) != (i % 4 == 0)) return false;
  return directory.getData(TIFFTAG_ASSHOTNEUTRAL).empty() && directory.getData(TIFFTAG_ASSHOTWHITEXY).empty();
}

}  // namespace

bool isRawTiff(const QByteArray& bytes) {
  const TiffDirectory first(bytes);
  return containsSensorData(first) ||
         std::ranges::any_of(first.getIntegers(TIFFTAG_SUBIFD), [&](uint64_t offset) {
           return containsSensorData(TiffDirectory(bytes, offset));
         });
}

Decoded decodeRaw(const QByteArray& bytes) {
  const auto raw = std::make_unique<LibRaw>();
  raw->set_dataerror_handler(nullptr, nullptr);  // the default prints to stderr
  libraw_output_params_t& parameters = raw->imgdata.params;
  if (isUncalibratedDng(bytes)) {
    parameters.output_color = 0;  // the sensor's RGB
    std::ranges::fill(parameters.user_mul, 1);
  } else {
    parameters.use_camera_wb = 1;
  }
  parameters.output_bps = 16;
  parameters.gamm[0] = 1 / 2.4;  // the sRGB curve
  parameters.gamm[1] = 12.92;
  parameters.auto_bright_thr = 1e-4;  // the fraction of pixels that may clip; the default is 1%
  checkLibRaw(raw->open_buffer(const_cast<char*>(bytes.constData()), bytes.size()));
  requireImageSize({raw->imgdata.sizes.raw_width, raw->imgdata.sizes.raw_height});
  checkLibRaw(raw->unpack());
  checkLibRaw(raw->dcraw_process());
  int status = LIBRAW_SUCCESS;
  const std::shared_ptr<libraw_processed_image_t> image(raw->dcraw_make_mem_image(&status),
                                                        LibRaw::dcraw_clear_mem);
  checkLibRaw(status);
  if (!image) throw Error(kOutOfMemory);

  const auto* samples = reinterpret_cast<const quint16*>(image->data);
  Decoded decoded{interleaveSamples(
      {image->width, image->height}, image->colors < 3, false, true, [&](int x, int y, int channel) {
        return samples[(size_t(y) * image->width + x) * image->colors + channel];
      })};
  decoded.isUpright = true;
  decoded.facts.losses.emplace_back("It was developed to 16-bit sRGB; its raw sensor data is not kept.");
  if (raw->error_count() > 0) decoded.facts.warnings.emplace_back("Some of its sensor data is corrupt.");
  return decoded;
}

}  // namespace dcts
