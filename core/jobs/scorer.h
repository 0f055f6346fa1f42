#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/image.h"

namespace dcts {

class ArcFace;
class Lpips;

struct MetricInfo {
  std::string_view key;  ///< in tables, and for one that needs weights in metricModels()
  std::string_view label;
  int decimals;
  std::string_view help;
};

inline constexpr std::array<MetricInfo, 5> kMetrics{{
    {"psnr", "PSNR", 2,
     "How close the result is to the original. Higher is closer, though blur scores well too."},
    {"ssim", "SSIM", 3, "How well local structure agrees with the original. 1 is the same picture."},
    {"detail", "Detail", 3, "The finest texture, over the original's. Below 1 the result is softer."},
    {"lpips", "LPIPS", 3, "How different the two look to a network. Lower is closer."},
    {"arcface", "ArcFace", 3, "How alike the two are to a face recognizer. 1 is the same face."},
}};

/// By MetricInfo::key.
using MetricValues = std::map<std::string, double, std::less<>>;

/// The scores that need no weights. Takes about 30 ms.
MetricValues plainScores(const Image& image, const Image& truth);

/// Scores results with the weights that are at hand, and loads those when it first needs them. For one thread
/// at a time. Failures are thrown as Error.
class Scorer {
 public:
  /// Each as MetricModel::files() gives it.
  struct Files {
    std::vector<std::filesystem::path> lpips = {};
    std::vector<std::filesystem::path> arcface = {};

    /// What is on this computer.
    static Files installed();
    bool operator==(const Files&) const = default;
  };

  explicit Scorer(Files files = Files::installed());
  ~Scorer();

  const Files& files() const { return files_; }
  /// Those of kMetrics whose weights are not missing.
  std::vector<MetricInfo> metrics() const;
  /// A value for each of metrics(), less ArcFace where no face is found in `truth`. With weights it takes
  /// about a second. Throws Stopped once `stop` is requested.
  MetricValues score(const Image& image, const Image& truth, const std::stop_token& stop = {});

 private:
  Files files_;
  std::unique_ptr<Lpips> lpips_;
  std::unique_ptr<ArcFace> arcface_;
};

}  // namespace dcts
