#pragma once

#include <optional>
#include <string>

#include "base/measurement.h"
#include "jobs/import.h"

namespace dcts {

/// y at its own size. Fourier magnitudes are shown on a logarithmic scale.
Picture pictureOf(const Measurement& measurement);
/// What was read, also while questions are open.
Picture pictureOf(const MeasurementFile& file, const ImportChoices& settled);
/// The point-spread function of a kernel, white on black, cut to a square around its path.
Picture pictureOfKernel(const Image& kernel);
/// Its kernel or its mask; empty if it has neither.
Picture pictureOfPattern(const OperatorSpec& op);

/// For the person, where Result::doubtful.
inline constexpr std::string_view kDoubtfulWarning =
    "Phase retrieval found no face, so this result is probably wrong. Try another seed, or the preset best.";

/// A sentence for the person, if a run's final residual is far from σ_y.
std::optional<std::string> residualWarning(double residual, double noise);

}  // namespace dcts
