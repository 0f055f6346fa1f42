#pragma once

#include "engine/tensor.h"

namespace dcts {

/// Rows (1, 1, 1), (1, 0, -1) and (1, -2, 1), normalized: brightness and two colours, which in faces are
/// nearly independent. Made on the device, as a recorded step cannot upload.
inline Tensor colourBasis(at::Device device) {
  const Tensor ramp = at::linspace(1, -1, 3, device);
  const Tensor rows = at::stack({at::ones_like(ramp), ramp, 3 * ramp.square() - 2});
  return rows / rows.norm(2, 1, true);
}

inline Tensor mixChannels(const Tensor& matrix, const Tensor& image) {
  return at::bmm(matrix.expand({image.size(0), 3, 3}), image.flatten(2)).view(image.sizes());
}

}  // namespace dcts
