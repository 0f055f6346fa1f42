#pragma once

#include "engine/priors/denoiser.h"

namespace dcts {

/// Shows a prior each picture mirrored or shifted in another way than the one before, and undoes that on its
/// answer. The network's errors change with the view, so they cancel in the mean of a run's estimates.
class ViewCycle {
 public:
  explicit ViewCycle(const Denoiser& denoiser) : denoiser_(denoiser) {}

  /// Goes back to the first view, for pictures like this one.
  void begin(const Tensor& pictures);
  /// Denoiser::coloured() in the next view.
  Tensor operator()(const Tensor& x, const Tensor& variance, const Tensor& guidance);
  /// The next view's number. It lies on the device, so that one recorded step serves all views.
  const Tensor& turn() const { return turn_; }

 private:
  const Denoiser& denoiser_;
  Tensor indices_;  ///< [views, 5, side]: rows and columns there, the same back, and the spectrum's rows
  Tensor turn_;
};

}  // namespace dcts
