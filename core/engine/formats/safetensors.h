#pragma once

#include <filesystem>

#include "engine/formats/weights.h"

namespace dcts {

/// Throws Error with the cause.
Weights parseSafetensors(std::istream& in, uint64_t fileBytes, Reading reading);
/// Throws Error, naming the cause, for a file that is cut or is something else.
Weights readSafetensors(const std::filesystem::path& file);
/// Writes atomically.
void writeSafetensors(const std::filesystem::path& file, const Weights& weights);

}  // namespace dcts
