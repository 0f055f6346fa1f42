#pragma once

// Free of LibTorch, for the layers above.

#include <filesystem>
#include <memory>
#include <stop_token>

#include "base/image.h"

namespace dcts {

/// The learned perceptual distance of Zhang et al., as the paper's harness has it: VGG16 with average
/// pooling. It runs on the CPU in float32. Failures are thrown as Error.
class Lpips {
 public:
  /// `backbone` holds torchvision's "features.N" layers, and `linear` a weight per channel of each tap.
  Lpips(const std::filesystem::path& backbone, const std::filesystem::path& linear);
  ~Lpips();

  /// 0 for equal pictures. Throws Stopped once `stop` is requested.
  double distance(const Image& image, const Image& truth, const std::stop_token& stop = {}) const;

 private:
  struct Network;
  std::unique_ptr<Network> network_;
};

}  // namespace dcts
