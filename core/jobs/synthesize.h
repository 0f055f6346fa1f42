#pragma once

#include <filesystem>

#include "engine/tasks.h"

namespace dcts {

/// y = A(z) + σ_y·n, with z as its truth. The seed also draws a pattern where none is given.
/// Safe on any thread; takes milliseconds. Throws Error.
Measurement synthesize(const Image& z, const OperatorSpec& op, double noise, int seed);

/// Throws UsageError unless a measurement of `task` can be saved under this name.
void requireMeasurementSuffix(const std::filesystem::path& file, Task task);
/// By its ending: .npz holds everything, .npy holds y alone, and a picture holds y clipped. Throws Error.
void saveMeasurement(const std::filesystem::path& file, const Measurement& measurement);

}  // namespace dcts
