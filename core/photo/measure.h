#pragma once

#include "base/measurement.h"
#include "photo/face_grid.h"
#include "photo/grain.h"

namespace dcts {

/// The face as a measurement of the composed operator. `gray` leaves its colour unmeasured, but for `hints`,
/// and nothing is measured under the grid's scratches.
Measurement measureFace(const FaceGrid& grid, const Grain& grain, const FaceDegradation& degradation,
                        bool gray, std::span<const ColourHint> hints);

}  // namespace dcts
