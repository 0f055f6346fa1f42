#pragma once

// Free of CUDA's headers, so that every build can name these. They are defined where kCudaBuilt.

#include "engine/backends/backend.h"

namespace dcts {

#ifdef DCTS_CUDA
inline constexpr bool kCudaBuilt = true;
#else
inline constexpr bool kCudaBuilt = false;
#endif

/// Runs a first kernel. Returns why the card cannot be used, or nothing if it can.
std::string startCuda();
/// Compiles an empty kernel with NVRTC, as LibTorch does for some ops. Needs no GPU. Returns the error, if
/// any.
std::string compileProbeKernel();
Backend cudaBackend(Precision precision);

}  // namespace dcts
