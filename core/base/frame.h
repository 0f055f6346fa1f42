#pragma once

#include <optional>

#include "base/image.h"

namespace dcts {

/// A snapshot for display, after `step` of `steps` outer steps. Step 0 is the starting noise.
struct Frame {
  int step = 0;
  int steps = 0;
  double sigma = 0;                ///< the noise level of `state`; 0 in the last frame
  Picture state;                   ///< x_t, scaled by its spread so that it can be read at any σ
  Picture estimate;                ///< the latest m_y; empty at step 0
  std::optional<double> residual;  ///< RMS of y - A(estimate): near σ_y for a good fit
  std::optional<double> psnr;      ///< of the estimate, where the original is known
};

/// A finished run.
struct Result {
  Image image;
  double residual = 0;
  std::optional<double> psnr;
  int denoiserCalls = 0;
  double seconds = 0;     ///< sampling alone; a batch's time is shared evenly
  bool doubtful = false;  ///< phase retrieval found no picture that looks like a face
};

}  // namespace dcts
