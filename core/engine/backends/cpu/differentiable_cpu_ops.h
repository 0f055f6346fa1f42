#pragma once

#include "engine/backends/network_ops.h"

namespace dcts {

/// The reference ops in float32, with 3×3 convolutions and their gradients on the Winograd kernels.
class DifferentiableCpuOps : public NetworkOps {
 public:
  /// `tunedOps` has float32 precision.
  explicit DifferentiableCpuOps(std::shared_ptr<NetworkOps> tunedOps)
      : NetworkOps(at::kCPU, at::kFloat), tunedOps_(std::move(tunedOps)) {}

 protected:
  std::function<Tensor(const Tensor&)> makeBareConv(const Tensor& weight, const Tensor& bias,
                                                    ConvKind kind) override;

 private:
  std::shared_ptr<NetworkOps> tunedOps_;
};

}  // namespace dcts
