#pragma once

#include <filesystem>

#include "engine/formats/weights.h"

namespace dcts {

/// Reads safetensors, or what torch.save wrote, whatever the file's name. It runs no code, and answers to
/// StopScope. Throws Error, naming the cause, for a file that is cut or is something else.
Weights readCheckpoint(const std::filesystem::path& file, Reading reading = Reading::Whole);

}  // namespace dcts
