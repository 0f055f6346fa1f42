#pragma once

#include <deque>

#include "engine/backends/backend.h"
#include "engine/operators/operator.h"

namespace dcts {

/// Thrown when a run's numbers stop being finite, before anything of it is shown.
struct NotFinite : std::exception {};

/// Makes a job's frames on the device, and hands each over once it has reached the host.
class FrameFeed {
 public:
  FrameFeed(const Backend& backend, const Operator& op, const Job& job, std::function<void(Frame)> deliver);

  /// After `step` outer steps. The tensors are [1, 3, H, W]; step 0 has no estimate.
  void push(int step, const Tensor& x, const Tensor& estimate);
  /// Delivers what has arrived, or waits and delivers all.
  void deliver(bool all);

 private:
  const Backend& backend_;
  const Operator& op_;
  std::function<void(Frame)> deliver_;
  std::vector<double> levels_;
  Tensor y_, truth_;
  std::deque<std::pair<int, std::unique_ptr<Download>>> underway_;
};

/// About the standard deviation of a clean face. Noisy pictures are scaled to it for display.
inline constexpr double kFaceSpread = 0.5;

/// From SignalOps::toBytes(), on the host.
Picture toPicture(const Tensor& rgb);
/// The RMS of y - A(estimate), per sample.
Tensor residualOf(const Operator& op, const Tensor& y, const Tensor& estimate);

}  // namespace dcts
