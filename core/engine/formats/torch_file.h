#pragma once

#include <istream>

#include "engine/formats/weights.h"

namespace dcts {

// What torch.save writes. Tensors in nested dictionaries get dotted names, such as "ema.stem.weight", and
// a file that is one tensor gives it the empty name. Both throw Error with the cause.

/// From PyTorch 1.6 on: a zip of one pickle and its storages.
Weights parseTorchZip(std::istream& in, uint64_t fileBytes, Reading reading);
/// Before that: five pickles in a row, then the storages.
Weights parseLegacyTorch(std::istream& in, uint64_t fileBytes, Reading reading);

}  // namespace dcts
