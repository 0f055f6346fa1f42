#pragma once

#include "engine/formats/weights.h"

namespace dcts {

/// Overwrites the tensors of the untrained network `conditional` with those of a compact prior, wherever the
/// resolution and the shape match.
void warmStartFromCompact(const Weights& compact, Weights& conditional);

}  // namespace dcts
