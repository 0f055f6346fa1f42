#include "engine/backends/cuda/cuda_backend.h"

#include <ATen/cuda/CUDAContext.h>
#include <nvrtc.h>

#include "engine/backends/cuda/cuda_signal_ops.h"
#include "engine/backends/cuda/graph_runtime.h"
#include "engine/backends/fused/fused_network_ops.h"

namespace dcts {
namespace {

void launchOnCurrentStream(const fused::Kernel& kernel, fused::Grid grid) {
  C10_CUDA_CHECK(cudaError_t(fused::launchOnStream(kernel, grid, at::cuda::getCurrentCUDAStream().stream())));
}

}  // namespace

std::string startCuda() {
  // Asked of CUDA itself: LibTorch would print a warning of its own.
  int cards = 0;
  const cudaError_t status = cudaGetDeviceCount(&cards);
  if (status != cudaSuccess) return text("CUDA says \"", cudaGetErrorString(status), "\"");
  try {
    at::ones({1}, at::kCUDA).cpu();
  } catch (const c10::Error& error) {
    return "the card runs no kernel (" + summarizeError(error) + ")";
  }
  at::globalContext().setAllowTF32CuDNN(false);  // float32 is the reference, so it has to be float32
  return {};
}

std::string compileProbeKernel() {
  nvrtcProgram program = nullptr;
  nvrtcResult status =
      nvrtcCreateProgram(&program, "__global__ void probe() {}", nullptr, 0, nullptr, nullptr);
  if (status == NVRTC_SUCCESS) status = nvrtcCompileProgram(program, 0, nullptr);
  nvrtcDestroyProgram(&program);
  return status == NVRTC_SUCCESS ? "" : nvrtcGetErrorString(status);
}

Backend cudaBackend(Precision precision) {
  const at::Device device(at::kCUDA, 0);
  const at::ScalarType type = precision == Precision::Auto ? at::kHalf : at::kFloat;
  return {std::make_shared<FusedNetworkOps>(device, type, launchOnCurrentStream),
          std::make_shared<CudaSignalOps>(device, launchOnCurrentStream), std::make_shared<GraphRuntime>(),
          text(at::cuda::getDeviceProperties(0)->name, ", ", nameOf(type))};
}

}  // namespace dcts
