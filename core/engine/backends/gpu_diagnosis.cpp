#include "engine/backends/gpu_diagnosis.h"

#include <dlfcn.h>

#include <filesystem>
#include <format>
#include <fstream>

namespace dcts {
namespace {

bool hasNvidiaDisplayController() {
  std::error_code ignored;
  for (const auto& device : std::filesystem::directory_iterator("/sys/bus/pci/devices", ignored)) {
    std::string vendor, deviceClass;
    std::ifstream(device.path() / "vendor") >> vendor;
    std::ifstream(device.path() / "class") >> deviceClass;
    if (vendor == "0x10de" && deviceClass.starts_with("0x03")) return true;
  }
  return false;
}

template <class... Arguments>
bool callDriver(void* driver, const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
  return function != nullptr && function(arguments...) == 0;
}

}  // namespace

GpuInventory queryGpuInventory() {
  constexpr int kMajorAttribute = 75, kMinorAttribute = 76;  // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_*
  GpuInventory inventory{.hasNvidiaGpu = hasNvidiaDisplayController()};
  void* driver = dlopen("libcuda.so.1", RTLD_LAZY);
  if (driver == nullptr || !callDriver(driver, "cuDriverGetVersion", &inventory.driverCudaVersion))
    return inventory;
  int major = 0, minor = 0;
  if (callDriver(driver, "cuInit", 0U) &&
      callDriver(driver, "cuDeviceGetAttribute", &major, kMajorAttribute, 0) &&
      callDriver(driver, "cuDeviceGetAttribute", &minor, kMinorAttribute, 0)) {
    inventory.hasNvidiaGpu = true;  // WSL has no PCI entry for it
    inventory.computeCapability = 10 * major + minor;
  }
  return inventory;
}

std::string diagnoseGpu(const GpuInventory& inventory, bool cudaBuilt) {
  constexpr int kMinCudaVersion = 13000, kMinComputeCapability = 75;
  constexpr std::string_view kDriverRemedy =
      "Install NVIDIA driver 580 or later from NVIDIA's repository; Debian 12 and 13 ship older ones";
  const auto [hasGpu, version, capability] = inventory;
  if (!hasGpu) return "no NVIDIA GPU was found";
  if (capability > 0 && capability < kMinComputeCapability)
    return std::format(
        "the GPU has compute capability {}.{}, and CUDA 13 requires 7.5 (GeForce GTX 16, RTX 20 or later)",
        capability / 10, capability % 10);
  if (version == 0) return std::format("the NVIDIA GPU has no CUDA driver. {}", kDriverRemedy);
  if (version < kMinCudaVersion)
    return std::format("the NVIDIA driver supports CUDA {}.{}, and 13.0 is required. {}", version / 1000,
                       version % 1000 / 10, kDriverRemedy);
  if (!cudaBuilt)
    return "this build has no CUDA backend. To use the NVIDIA GPU, install the dcts-studio-cuda package, or "
           "install CUDA toolkit 13 and run ./dev build --cuda";
  return {};
}

}  // namespace dcts
