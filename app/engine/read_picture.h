#pragma once

#include <filesystem>

#include "base/image.h"

namespace dcts {

/// Decodes a JPEG, PNG or BMP without Qt. Throws Error unless it is 256×256 or, with `allowLargeFace`,
/// 512×512.
Picture readTrainingFace(const std::filesystem::path& file, bool allowLargeFace);

}  // namespace dcts
