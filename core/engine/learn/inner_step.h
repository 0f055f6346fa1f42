#pragma once

// A run of DCTS, one inner step at a time. No LibTorch types.

#include <memory>
#include <vector>

#include "base/image.h"

namespace dcts {

/// All that a run needs to go on from before inner step `step`, which is k·M + j. The noise is
/// counter-based, so it needs no saving. The default is the start of a run.
struct Waypoint {
  int step = 0;
  std::shared_ptr<const Image> x = {};  ///< x_t, shared within an outer step
  Image r = {};                         ///< empty at j = 0, where it is fresh noise
  std::vector<Image> memory = {};       ///< the solver's, if it has any
};

/// What one inner step made. Noisy pictures are scaled by their spread, so that they can be read.
struct InnerStep {
  int step = 0;
  Picture x, r, xTilde, m, mY, velocity, next;
  double misfitBefore = 0;  ///< the RMS of y - A(m)
  double misfitAfter = 0;   ///< the RMS of y - A(m_y)

  bool operator==(const InnerStep&) const = default;
};

}  // namespace dcts
