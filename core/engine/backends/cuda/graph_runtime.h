#pragma once

#include <c10/cuda/CUDAStream.h>

#include "engine/backends/runtime.h"

namespace dcts {

/// Repeated work becomes a CUDA graph, and downloads go through pinned memory on a stream of their own.
class GraphRuntime : public Runtime {
 public:
  std::function<void()> repeatable(std::function<void()> work) override;
  std::unique_ptr<Download> download(std::vector<Tensor> tensors) override;
  int batchLimit(int64_t bytesPerImage) override;

 private:
  c10::cuda::CUDAStream copying_ = c10::cuda::getStreamFromPool(/*isHighPriority=*/true);
};

}  // namespace dcts
