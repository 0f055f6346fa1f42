#include "photo/spread.h"

namespace dcts {

Plane distanceWithin(const Plane& luma, const cv::Mat1b& seeds, double texture) {
  constexpr float kFar = 1e6F, kShading = 0.04F, kEdgeLength = 60;
  constexpr int kSweeps = 4;
  Plane guide;  // in ratios, so that edges count alike in shadow and in light
  cv::log(cv::max(smoothed(luma, texture), 0) + 40 * kLumaPerLevel, guide);
  Plane distance(luma.size(), kFar);
  distance.setTo(0, seeds);
  const cv::Rect all({}, luma.size());
  const std::array<cv::Point, 4> kBehind{{{-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    const int way = sweep % 2 == 0 ? 1 : -1;
    for (int i = 0; i < all.area(); ++i) {
      const int index = way > 0 ? i : all.area() - 1 - i;
      const cv::Point here(index % all.width, index / all.width);
      for (const cv::Point offset : kBehind) {
        const cv::Point from = here + way * offset;
        if (!all.contains(from)) continue;
        const float length = offset.x * offset.y == 0 ? 1 : 1.414F;
        const float edge = std::max(std::abs(guide(here) - guide(from)) - kShading * length / 4, 0.F);
        distance(here) = std::min(distance(here), distance(from) + length + kEdgeLength * edge);
      }
    }
  }
  return distance;
}

}  // namespace dcts
