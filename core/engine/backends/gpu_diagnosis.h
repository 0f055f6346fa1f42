#pragma once

// Explains why an NVIDIA GPU is unused. It needs no CUDA toolkit, so CPU builds have it too.

#include <string>

namespace dcts {

struct GpuInventory {
  bool hasNvidiaGpu = false;
  int driverCudaVersion = 0;  ///< the latest CUDA that the driver supports, such as 12040; 0 without a driver
  int computeCapability = 0;  ///< of device 0, such as 75; 0 if unknown
};

/// Reads the PCI bus and queries the driver, if one is installed.
GpuInventory queryGpuInventory();
/// Turing (7.5) only emulates bfloat16.
inline bool gpuHasBfloat16(const GpuInventory& inventory) {
  return inventory.computeCapability >= 80;
}
/// Returns the cause and the remedy if `inventory` cannot run the CUDA backend, or an empty string.
std::string diagnoseGpu(const GpuInventory& inventory, bool cudaBuilt);

}  // namespace dcts
