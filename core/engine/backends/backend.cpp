#include "engine/backends/backend.h"

#include "engine/backends/cpu/cpu_backend.h"
#include "engine/backends/cpu/differentiable_cpu_ops.h"
#include "engine/backends/cuda/cuda_backend.h"
#include "engine/backends/fused/fused_network_ops.h"
#include "engine/backends/fused/fused_signal_ops.h"
#include "engine/backends/gpu_diagnosis.h"

namespace dcts {

std::string diagnoseCuda() {
  std::string cause = diagnoseGpu(queryGpuInventory(), kCudaBuilt);
  if constexpr (kCudaBuilt)
    if (cause.empty()) cause = startCuda();
  return cause;
}

at::Device chooseDevice(Device requested, const Notify& notify) {
  if (requested == Device::Cpu || (requested == Device::Auto && !queryGpuInventory().hasNvidiaGpu))
    return at::kCPU;
  const std::string cause = diagnoseCuda();
  if (cause.empty()) return {at::kCUDA, 0};
  if (notify) notify("Running on the CPU: " + cause + ".");
  return at::kCPU;
}

Backend plainBackend(at::Device device) {
  return {std::make_shared<NetworkOps>(device, at::kFloat), std::make_shared<SignalOps>(device),
          std::make_shared<Runtime>(), text(device.is_cpu() ? "CPU" : "GPU", ", plain float32")};
}

Backend differentiableBackend(at::Device device, Precision precision) {
  Backend backend = plainBackend(device);
  if (precision == Precision::Auto &&
      (device.is_cuda() ? gpuHasBfloat16(queryGpuInventory()) : cpuHasBfloat16()))
    backend.network = std::make_shared<NetworkOps>(device, at::kBFloat16);
  else if (device.is_cpu())
    backend.network = std::make_shared<DifferentiableCpuOps>(cpuBackend(Precision::Float32).network);
  return backend;
}

Backend tunedBackend(at::Device device, Precision precision) {
  if constexpr (kCudaBuilt)
    if (device.is_cuda()) return cudaBackend(precision);
  return cpuBackend(precision);
}

Backend emulatedBackend(at::ScalarType precision) {
  return {std::make_shared<FusedNetworkOps>(at::kCPU, precision, fused::launchOnHost),
          std::make_shared<FusedSignalOps>(at::kCPU, fused::launchOnHost), std::make_shared<Runtime>(),
          "emulated kernels, " + nameOf(precision)};
}

std::string nameOf(at::ScalarType precision) {
  return precision == at::kHalf ? "float16" : precision == at::kBFloat16 ? "bfloat16" : "float32";
}

}  // namespace dcts
