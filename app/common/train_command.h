#pragma once

#include <filesystem>

#include "common/command_line.h"

namespace dcts {

/// Decodes one training face as 256×256, except that with `allowLargeFace` a 512×512 image keeps its size.
/// Called from several threads; throws Error.
using ReadFace = std::function<Picture(const std::filesystem::path&, bool allowLargeFace)>;

void addTrainCommand(CLI::App& app, const ReadFace& readFace);

}  // namespace dcts
