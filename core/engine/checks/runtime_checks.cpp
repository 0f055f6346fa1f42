#include "engine/checks/runtime_checks.h"

#include "engine/checks/op_checks.h"

namespace dcts {

std::vector<Check> checkGraphRuntime(const Backend& backend) {
  const Tensor matrix = SeededInputs(backend.device())({64, 8192}), expected = matrix.mm(matrix.t()).cpu();
  const auto captureProduct = [&](Tensor& product) {
    auto replay = backend.runtime->repeatable([&] { product = matrix.mm(matrix.t()); });
    for (int run = 0; run < 2; ++run) replay();  // the second run captures
    return replay;
  };

  Tensor first, second;
  const auto replayFirst = captureProduct(first);
  captureProduct(second);  // destroyed at once

  int runCount = 0;
  const auto failCapture = backend.runtime->repeatable([&] {
    if (++runCount == 1) return;
    try {
      matrix.sum().item();  // synchronizes, which invalidates the capture
    } catch (const c10::Error&) {
      throw Stopped();
    }
  });
  bool originalErrorThrown = false;
  try {
    for (int run = 0; run < 2; ++run) failCapture();
  } catch (const Stopped&) {
    originalErrorThrown = true;
  }

  Tensor third;
  const auto replayThird = captureProduct(third);
  first.zero_();
  replayFirst();
  return {{"replay after another graph is destroyed", relativeError(first, expected), 1e-4},
          {"error during a capture is not masked", originalErrorThrown ? 0.0 : 1.0, 0},
          {"capture after a failed capture", relativeError(third, expected), 1e-4}};
}

}  // namespace dcts
