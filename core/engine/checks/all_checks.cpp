#include <c10/util/tempfile.h>

#include "engine/backends/cuda/cuda_backend.h"
#include "engine/checks/model_checks.h"
#include "engine/checks/run_checks.h"
#include "engine/checks/runtime_checks.h"
#include "engine/formats/safetensors.h"

namespace dcts {

void runChecks(Device wanted, bool quick, const std::function<void(const Check&)>& report) {
  if constexpr (kCudaBuilt) {
    const std::string error = compileProbeKernel();
    report({"NVRTC compiles a kernel " + error, error.empty() ? 0.0 : 1.0, 0});
  }
  const at::Device device = chooseDevice(wanted, {});
  if (wanted == Device::Cuda && device.is_cpu())
    throw Error("CUDA cannot be checked: " + diagnoseCuda() + ".");
  const auto reportAll = [&](const std::string& subject, const std::vector<Check>& checks) {
    for (const Check& check : checks) report({subject + ": " + check.name, check.error, check.tolerance});
  };
  const c10::InferenceMode noGradients;
  const Backend reference = plainBackend(at::kCPU);
  const auto checkBackend = [&](const Backend& backend, bool fullSize) {
    reportAll(backend.description, checkSignalOps(backend, reference));
    reportAll(backend.description, checkNetworkOps(backend, reference));
    reportAll(backend.description, checkSampling(backend, reference));
    reportAll(backend.description, checkNetworks(backend, reference, fullSize));
  };
  for (const Precision precision : {Precision::Auto, Precision::Float32})
    checkBackend(tunedBackend(device, precision), !quick);
  checkBackend(device.is_cpu() ? emulatedBackend(at::kFloat) : plainBackend(device), false);

  const c10::TempFile file = c10::make_tempfile("dcts-check-");
  writeSafetensors(file.name, randomCompactPrior());
  reportAll("whole runs", checkRuns(device.is_cpu() ? Device::Cpu : Device::Cuda, file.name));
  if (device.is_cuda()) reportAll("CUDA graphs", checkGraphRuntime(tunedBackend(device, Precision::Auto)));
}

}  // namespace dcts
