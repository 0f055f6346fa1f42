#pragma once

#include "engine/engine.h"

namespace dcts {

enum class TrainingModel {
  Compact,      ///< the prior D(x, σ)
  Conditional,  ///< D(x, σ | y), for a degraded face y
};

/// Validation results at one point of a training run.
struct TrainingReport {
  /// Denoising PSNR at one noise level, on the validation faces and on as many training faces.
  struct Level {
    double sigma;
    double validation;
    double training;
  };
  /// Mean scores of one kind of image against the clean validation faces.
  struct Score {
    std::string name;
    double psnr;
    std::optional<double> lpips;  ///< empty without the weights for LPIPS
  };

  double minutes = 0;
  int64_t imageCount = 0;
  /// The validation error, divided by that of the Gaussian estimate (compact) or of the input (conditional).
  double loss = 0;
  std::vector<Level> levels = {};  ///< compact only
  std::vector<Score> scores = {};  ///< conditional only: the input, the mean estimate, the detailed estimate
};

/// The conditional model also takes faces of this size, which stay sharp when they are zoomed and rotated.
inline constexpr int kLargeFaceSize = 2 * kFaceSide;

/// Returns an error message unless the size is kFaceSide or, with `allowLargeFace`, kLargeFaceSize.
std::optional<std::string> checkTrainingFaceSize(int width, int height, bool allowLargeFace);

struct TrainingRequest {
  TrainingModel model = TrainingModel::Compact;
  /// Aligned 256×256 faces. Every 40th is held out for validation; of fewer than 40, the last.
  std::vector<Picture> faces;
  /// The network's file. The training state is saved to the same path with ".state" appended.
  std::filesystem::path output;
  double minutes = 30;  ///< the total, including the time before a resumption
  /// Initial weights, instead of random ones: a network of the same model, or a compact prior.
  std::filesystem::path from = {};
  /// The network's shape. Omitted values are those of `from` if it is the same model, else those of the
  /// bundled network. `from` can gain blocks.
  std::vector<int> widths = {}, blocksDown = {}, blocksUp = {};
  std::optional<int> firstAttentionLevel = {}, patch = {};
  /// The defaults depend on the model, and that of `batchSize` also on the device.
  std::optional<int> batchSize = {};
  std::optional<double> learningRate = {};
  Device device = Device::Auto;

  struct CompactOptions {
    double colouredFraction = 0.8;  ///< the fraction of samples whose noise spectrum is not white
    double sigmaExponent = 1.15;    ///< ln σ is linear in u^sigmaExponent, with u uniform in [0, 1]
    double dropout = 0;
    double augmentation = 0;  ///< in [0, 1]; useful only once every face is seen many times
  } compact = {};

  /// Weight files for the conditional model's loss. A loss term whose file is empty is omitted.
  struct LossFiles {
    std::filesystem::path vgg = {};    ///< torchvision's VGG16
    std::filesystem::path lpips = {};  ///< LPIPS's channel weights; requires `vgg`
    std::filesystem::path dino = {};   ///< DINOv2-small
  } lossFiles = {};
  /// Of the crops that the conditional model's feature losses see: by default 112 on a CPU and 240 on a GPU.
  std::optional<int> cropSize = {};
  /// 0 omits the discriminator. By default 0 on a CPU and 0.12 on a GPU.
  std::optional<double> adversarialWeight = {};

  Notify notify = {};
  std::function<void(double fraction, int64_t imageCount)> progress = {};
  std::function<void(const TrainingReport&)> report = {};
  std::function<bool()> shouldStop = {};  ///< once it returns true, training saves and returns
};

/// Starts a training run, or resumes the one in `request.output`'s state file. Returns whether
/// `request.minutes` have elapsed. Throws Error.
bool train(const TrainingRequest& request);

}  // namespace dcts
