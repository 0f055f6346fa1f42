#pragma once

#include <c10/core/thread_pool.h>

#include <deque>
#include <future>

#include "engine/tensor.h"

namespace dcts {

/// Computes the items of a sequence ahead of their use, on a thread pool.
class Prefetcher {
 public:
  /// `makeItem` is called concurrently, for up to `capacity` indices past the last one taken.
  Prefetcher(std::function<Tensor(int64_t index)> makeItem, int capacity);

  /// Returns makeItem(`index`), or rethrows its exception. Only consecutive indices are prefetched.
  Tensor takeItem(int64_t index);

 private:
  std::function<Tensor(int64_t)> makeItem_;
  int capacity_;
  int64_t firstIndex_ = 0;  ///< of `items_`
  std::deque<std::future<Tensor>> items_;
  c10::ThreadPool pool_;  ///< last, so that its threads are joined first
};

}  // namespace dcts
