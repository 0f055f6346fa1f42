#pragma once

#include "engine/tensor.h"

namespace dcts {

/// Tells a network about noise whose variance differs between frequencies and colours.
class NoiseSummary {
 public:
  static constexpr int kRings = 6, kTraits = 3 * 3 * kRings;

  struct Summary {
    Tensor sigma;   ///< [B]: the white noise that is most like it in brightness
    Tensor traits;  ///< [B, kTraits]: how it differs from that, by channel, ring and direction. 0 if white.
    Tensor leeway;  ///< per frequency, at most 1: the doubt that it leaves, over what white noise would leave
  };

  /// `power` is the faces' spectrum, [3, H, W/2 + 1].
  explicit NoiseSummary(Tensor power);
  Summary operator()(const Tensor& variance) const;

 private:
  Tensor power_;
  Tensor rings_;  ///< [frequencies, 3·kRings]: weights that average over a ring, plain and by direction
};

}  // namespace dcts
