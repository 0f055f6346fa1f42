#pragma once

#include "engine/backends/signal_ops.h"

namespace dcts {

/// The frequencies of a face's half spectrum, in cycles per pixel.
struct Frequencies {
  Tensor down;    ///< [H, 1]
  Tensor across;  ///< [1, W/2 + 1]

  explicit Frequencies(at::Device device)
      : down(at::fft_fftfreq(kFaceSide, 1, device).unsqueeze(1)),
        across(at::fft_rfftfreq(kFaceSide, 1, device).unsqueeze(0)) {}
};

/// Multiplies the half spectrum of each plane by `gain`.
inline Tensor filtered(SignalOps& ops, const Tensor& image, const Tensor& gain) {
  const auto side = int(image.size(3));
  return ops.irfft(ops.rfft(image) * (gain / (side * side)), side);
}

}  // namespace dcts
