#pragma once

#include <filesystem>

#include "base/image.h"

namespace dcts {

enum class MaskUse {
  Scratches,   ///< marks a small part of a photo
  Inpainting,  ///< marks the missing pixels of a measurement, which may be most of them
};

/// Reads an image or array at its own size, and returns 1 for the marked pixels. Recognizes alpha, inverted
/// and 0/1 masks. Throws Error if it marks nothing or is ambiguous.
Image loadMask(const std::filesystem::path& file, MaskUse use = MaskUse::Scratches);

}  // namespace dcts
