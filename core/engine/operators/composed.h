#pragma once

#include "engine/operators/operator.h"

namespace dcts {

/// The operator of a face in a real photo, at kFaceSide.
std::unique_ptr<Operator> makeComposed(const ComposedSpec& spec, SignalOps& ops);

}  // namespace dcts
