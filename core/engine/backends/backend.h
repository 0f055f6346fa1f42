#pragma once

#include <string>

#include "engine/backends/network_ops.h"
#include "engine/backends/runtime.h"
#include "engine/backends/signal_ops.h"
#include "engine/engine.h"

namespace dcts {

/// One way to run everything: a device, a precision and a degree of tuning.
struct Backend {
  std::shared_ptr<NetworkOps> network;
  std::shared_ptr<SignalOps> signal;
  std::shared_ptr<Runtime> runtime;
  std::string description;

  at::Device device() const { return signal->device(); }
};

/// Returns why CUDA cannot be used and the remedy, or an empty string.
std::string diagnoseCuda();
/// Falls back to the CPU. If that leaves a GPU or a request for CUDA unused, `notify` receives the cause.
at::Device chooseDevice(Device requested, const Notify& notify);

/// LibTorch's plain float32 ops: the reference.
Backend plainBackend(at::Device device);
/// Ops that carry gradients. With Precision::Auto the network uses bfloat16 where that is quick.
Backend differentiableBackend(at::Device device, Precision precision);
/// The fastest ops for the device. With Precision::Auto they use 16 bits where the hardware gains by it.
Backend tunedBackend(at::Device device, Precision precision);
/// The CUDA backend's kernels, run thread by thread on the CPU, so that they can be tested without a card.
Backend emulatedBackend(at::ScalarType precision);

/// Such as "bfloat16".
std::string nameOf(at::ScalarType precision);

}  // namespace dcts
