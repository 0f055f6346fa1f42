#include "engine/backends/cuda/graph_runtime.h"

#include <ATen/cuda/CUDAEvent.h>
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/util/ScopeExit.h>

#include <mutex>

#include "engine/stop_scope.h"

namespace dcts {
namespace {

constexpr int64_t kLargestBatch = 64;  // beyond this a card gains nothing, and Stop takes longer

/// A stream for the exclusive use of one graph. cuBLAS has one workspace per stream, which a graph refers to,
/// and which LibTorch frees with any graph that was captured on that stream.
class CaptureStream {
 public:
  CaptureStream() {
    const std::scoped_lock lock(mutex_);
    if (idleStreams_.empty()) {
      C10_CUDA_CHECK(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
    } else {
      stream_ = idleStreams_.back();
      idleStreams_.pop_back();
    }
  }
  CaptureStream(const CaptureStream&) = delete;
  CaptureStream& operator=(const CaptureStream&) = delete;
  ~CaptureStream() {  // never destroyed: tensors that were allocated on it may outlive the graph
    const std::scoped_lock lock(mutex_);
    idleStreams_.push_back(stream_);
  }

  c10::cuda::CUDAStream getStream() const { return c10::cuda::getStreamFromExternal(stream_, 0); }

 private:
  static inline std::mutex mutex_;
  static inline std::vector<cudaStream_t> idleStreams_;
  cudaStream_t stream_ = nullptr;
};

/// Ends a capture that failed, without throwing, so that the caller can rethrow the original error.
void abortCapture(at::cuda::CUDAGraph& graph, c10::MempoolId_t pool) {
  try {
    graph.capture_end();
  } catch (const c10::Error&) {  // the capture was invalidated, and LibTorch may have skipped its clean-up
    cudaGetLastError();
    try {
      c10::cuda::CUDACachingAllocator::endAllocateToPool(0, pool);
    } catch (const c10::Error&) {  // NOLINT(bugprone-empty-catch): LibTorch had ended it
    }
  }
}

/// Runs its work once as it is, which makes every plan and work area, and replays a recording after that.
class Recording {
 public:
  explicit Recording(std::function<void()> work) : work_(std::move(work)) {}
  ~Recording() { cudaDeviceSynchronize(); }  // a replay may still be using the graph's memory

  void run() {
    if (!warm_) {
      aside(work_);
      warm_ = true;
      return;
    }
    if (!graph_) aside([this] { record(); });
    graph_->replay();
  }

 private:
  /// Runs `work` on the recording stream, with nothing else in flight before or after.
  void aside(const std::function<void()>& work) {
    const StopScope uninterrupted({});
    c10::cuda::device_synchronize();
    const auto drain = c10::make_scope_exit([] { cudaDeviceSynchronize(); });
    const c10::cuda::CUDAStreamGuard guard(stream_.getStream());
    work();
  }

  void record() {
    c10::cuda::CUDACachingAllocator::emptyCache();  // a graph allocates from a pool of its own
    auto graph = std::make_unique<at::cuda::CUDAGraph>();
    const c10::MempoolId_t pool = at::cuda::graph_pool_handle();
    graph->capture_begin(pool, cudaStreamCaptureModeThreadLocal);
    try {
      work_();
      graph->capture_end();
    } catch (...) {
      abortCapture(*graph, pool);
      throw;
    }
    graph_ = std::move(graph);
  }

  std::function<void()> work_;
  CaptureStream stream_;
  bool warm_ = false;
  std::unique_ptr<at::cuda::CUDAGraph> graph_;
};

class PinnedDownload : public Download {
 public:
  PinnedDownload(std::vector<Tensor> host, at::cuda::CUDAEvent copied)
      : Download(std::move(host)), copied_(std::move(copied)) {}

  bool arrived() const override { return copied_.query(); }
  const std::vector<Tensor>& wait() override {
    copied_.synchronize();
    return Download::wait();
  }

 private:
  at::cuda::CUDAEvent copied_;
};

}  // namespace

std::function<void()> GraphRuntime::repeatable(std::function<void()> work) {
  return [recording = std::make_shared<Recording>(std::move(work))] { recording->run(); };
}

std::unique_ptr<Download> GraphRuntime::download(std::vector<Tensor> tensors) {
  at::cuda::CUDAEvent computed, copied;
  computed.record();
  computed.block(copying_);
  const c10::cuda::CUDAStreamGuard guard(copying_);
  for (Tensor& tensor : tensors) {
    tensor.record_stream(copying_);  // its memory is not handed out again until the copy is done
    tensor = at::empty(tensor.sizes(), tensor.options().device(at::kCPU).pinned_memory(true))
                 .copy_(tensor, /*non_blocking=*/true);
  }
  copied.record();
  return std::make_unique<PinnedDownload>(std::move(tensors), std::move(copied));
}

int GraphRuntime::batchLimit(int64_t bytesPerImage) {
  size_t free = 0, total = 0;
  C10_CUDA_CHECK(cudaMemGetInfo(&free, &total));
  // What LibTorch has cached or graphs hold is ours to use again.
  const auto stats = c10::cuda::CUDACachingAllocator::getDeviceStats(0);
  const int64_t usable = int64_t(free) + stats.reserved_bytes[0].current - stats.allocated_bytes[0].current;
  return int(std::clamp<int64_t>(usable * 4 / 5 / bytesPerImage, 1, kLargestBatch));
}

}  // namespace dcts
