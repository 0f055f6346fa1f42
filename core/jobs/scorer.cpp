#include "jobs/scorer.h"

#include "base/error.h"
#include "base/metrics.h"
#include "engine/metrics/lpips.h"
#include "jobs/metric_models.h"
#include "photo/arcface.h"

namespace dcts {

MetricValues plainScores(const Image& image, const Image& truth) {
  return {{"psnr", psnr(image, truth)}, {"ssim", ssim(image, truth)}, {"detail", fineDetail(image, truth)}};
}

Scorer::Files Scorer::Files::installed() {
  return {metricModelNamed("lpips")->files(), metricModelNamed("arcface")->files()};
}

Scorer::Scorer(Files files) : files_(std::move(files)) {}

Scorer::~Scorer() = default;

std::vector<MetricInfo> Scorer::metrics() const {
  std::vector<MetricInfo> present(kMetrics.begin(), kMetrics.end());
  std::erase_if(present, [this](const MetricInfo& metric) {
    return (metric.key == "lpips" && files_.lpips.empty()) ||
           (metric.key == "arcface" && files_.arcface.empty());
  });
  return present;
}

MetricValues Scorer::score(const Image& image, const Image& truth, const std::stop_token& stop) {
  MetricValues values = plainScores(image, truth);
  if (!files_.lpips.empty()) {
    if (!lpips_) lpips_ = std::make_unique<Lpips>(files_.lpips.at(1), files_.lpips.at(0));
    values["lpips"] = lpips_->distance(image, truth, stop);
  }
  if (stop.stop_requested()) throw Stopped();
  if (!files_.arcface.empty()) {
    if (!arcface_) arcface_ = std::make_unique<ArcFace>(files_.arcface.at(0));
    // The original's points serve for both, so that a result without a face scores low and is not left out.
    if (const auto points = fivePointsOf(truth))
      values["arcface"] = arcface_->similarity(image, truth, *points);
  }
  return values;
}

}  // namespace dcts
