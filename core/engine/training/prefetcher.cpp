#include "engine/training/prefetcher.h"

#include <ATen/Parallel.h>

#include <thread>

namespace dcts {
namespace {

/// Limits ATen's ops to the calling thread. at::set_num_threads would affect the other threads too.
void disableIntraOpParallelism() {
  at::internal::lazy_init_num_threads();  // else the first op would override the limit
#ifdef _OPENMP
  omp_set_num_threads(1);
#endif
}

}  // namespace

Prefetcher::Prefetcher(std::function<Tensor(int64_t)> makeItem, int capacity)
    : makeItem_(std::move(makeItem)),
      capacity_(capacity),
      // One core is left to the consumer.
      pool_(std::clamp(int(std::thread::hardware_concurrency()) - 1, 1, capacity), /*numa_node_id=*/-1,
            disableIntraOpParallelism) {}

Tensor Prefetcher::takeItem(int64_t index) {
  if (index != firstIndex_) items_.clear();
  while (std::ssize(items_) <= capacity_) {
    const auto task = std::make_shared<std::packaged_task<Tensor()>>(
        std::bind_front(makeItem_, index + std::ssize(items_)));
    items_.push_back(task->get_future());
    pool_.run([task] { (*task)(); });
  }
  std::future<Tensor> item = std::move(items_.front());
  items_.pop_front();
  firstIndex_ = index + 1;
  return item.get();
}

}  // namespace dcts
