#pragma once

#include "engine/backends/backend.h"
#include "engine/checks.h"

namespace dcts {

/// Checks that CUDA graphs are independent of each other, and that a failed capture reports its own error.
std::vector<Check> checkGraphRuntime(const Backend& backend);

}  // namespace dcts
