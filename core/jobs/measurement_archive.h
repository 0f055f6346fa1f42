#pragma once

// The .npz that holds a whole measurement (docs/files.md).

#include "engine/tasks.h"
#include "io/npy.h"

namespace dcts {

Arrays toArchive(const Measurement& measurement);
/// Whether toArchive() made these arrays.
bool isMeasurementArchive(const Arrays& arrays);
/// A valid measurement. Throws Error.
Measurement fromArchive(const Arrays& arrays);

}  // namespace dcts
