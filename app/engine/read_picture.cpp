#include "read_picture.h"

#include <format>
#include <memory>

#include "base/error.h"
#include "engine/training.h"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_BMP
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#include <stb/stb_image.h>

namespace dcts {

Picture readTrainingFace(const std::filesystem::path& file, bool allowLargeFace) {
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<uint8_t, void (*)(void*)> rgb(stbi_load(file.c_str(), &width, &height, &channels, 3),
                                                      stbi_image_free);
  if (!rgb) throw Error(text("Cannot read ", file.string(), ": ", stbi_failure_reason(), "."));
  if (const auto error = checkTrainingFaceSize(width, height, allowLargeFace))
    throw Error(std::format("{}: {}", file.string(), *error));
  return {height, width, {rgb.get(), rgb.get() + 3 * height * width}};
}

}  // namespace dcts
