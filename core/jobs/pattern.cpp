#include "jobs/pattern.h"

#include <algorithm>

#include "io/array_image.h"
#include "io/file.h"
#include "io/image_file.h"

namespace dcts {
namespace {

/// Between a point-spread function and the kernel that is correlated.
Image turnedIfKernel(const Parameter& parameter, Image pattern) {
  if (parameter.kind == Parameter::Kind::Kernel) std::ranges::reverse(pattern.values);
  return pattern;
}

}  // namespace

Image loadPattern(const Parameter& parameter, const std::filesystem::path& file, KernelUse use) {
  if (parameter.kind == Parameter::Kind::Kernel) return loadKernel(file, use);
  return namingFile(file, [&] {
    if (const QSize size = isImageFile(file) ? imageSize(file) : QSize();
        std::max(size.width(), size.height()) > kFaceSide)
      throw Error(text("The picture is ", size.width(), "×", size.height(), ", but a face's mask is ",
                       kFaceSide, "×", kFaceSide, "."));
    Image mask = loadMask(file, MaskUse::Inpainting);
    validateMask(mask);
    return mask;
  });
}

Array patternArray(const Parameter& parameter, const Image& pattern) {
  return {{pattern.height, pattern.width}, turnedIfKernel(parameter, pattern).values};
}

Image patternFrom(const Parameter& parameter, const Array& array) {
  return turnedIfKernel(parameter, toImage(array));
}

std::string packPattern(const Parameter& parameter, const Image& pattern) {
  if (parameter.kind == Parameter::Kind::Kernel) return encodeNpy(patternArray(parameter, pattern));
  std::string bytes(pattern.values.size() / 8, 0);
  for (size_t i = 0; i < pattern.values.size(); ++i)
    if (pattern.values[i] != 0) bytes[i / 8] = char(bytes[i / 8] | (0x80 >> i % 8));
  return bytes;
}

Image unpackPattern(const Parameter& parameter, const std::string& bytes) {
  if (parameter.kind == Parameter::Kind::Kernel) return patternFrom(parameter, decodeNpy(bytes));
  Image mask(1, kFaceSide, kFaceSide);
  if (8 * bytes.size() != mask.values.size()) throw Error("The picture's mask is damaged.");
  for (size_t i = 0; i < mask.values.size(); ++i)
    mask.values[i] = (bytes[i / 8] & (0x80 >> i % 8)) != 0 ? 1 : 0;
  return mask;
}

}  // namespace dcts
