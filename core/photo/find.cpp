#include "photo/find.h"

#include <algorithm>
#include <atomic>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <optional>
#include <ranges>

#include "photo/face_grid.h"
#include "photo/landmarks.h"

namespace dcts {
namespace {

/// The detector's threshold favors recall, because every detection is verified.
constexpr double kMinDetectorLogit = -0.7;
/// Verification scores at which a face is reported, and at which its confidence is 0.5.
constexpr double kMinFaceScore = 2, kConfidentFaceScore = 8;

/// The photo at one scale of the search.
struct SearchLevel {
  double scale;
  cv::Mat3b rgb;
};

/// Returns the levels from fine to coarse.
std::vector<SearchLevel> makeSearchLevels(const ImagePyramid& pyramid) {
  // At kMinFinestScale, a face that is 20 pixels wide is the smallest that the detector finds.
  constexpr double kFinestPixelCount = 0.3e6, kMinFinestScale = 0.5, kScaleRatio = 2.5;
  // The coarsest level is small enough for a face that is larger than the photo.
  constexpr int kMinLevelSize = 16;
  const cv::Size2d size = pyramid.getSize();
  std::vector<SearchLevel> levels;
  double scale = std::clamp(std::sqrt(kFinestPixelCount / size.area()), kMinFinestScale, 1.0);
  while (std::min(size.width, size.height) * scale >= kMinLevelSize) {
    levels.push_back({scale, pyramid.resizePhoto(scale)});
    scale /= kScaleRatio;
  }
  return levels;
}

/// One input of the detector.
struct SearchTile {
  const SearchLevel* level;
  int quarterTurns;  ///< the clockwise rotation of the faces to detect
  cv::Rect region;   ///< may extend beyond the level
};

/// Covers `level` with overlapping tiles of equal size.
void appendTiles(std::vector<SearchTile>& tiles, const SearchLevel& level, int quarterTurns) {
  // The detector was trained at this size. In the interior of a larger input, it misses most small faces.
  constexpr int kMaxTileSize = 192, kOverlap = 28, kPadding = 8;
  struct Axis {
    int count, size, origin;
  };
  const auto splitAxis = [](int length) {
    const double span = std::max(length + 2 * kPadding - kOverlap, 1);
    const int count = cvCeil(span / (kMaxTileSize - kOverlap));
    const int size = kDetectorAlignment * cvCeil((span / count + kOverlap) / kDetectorAlignment);
    return Axis{count, size, (length - count * (size - kOverlap) - kOverlap) / 2};
  };
  const Axis x = splitAxis(level.rgb.cols), y = splitAxis(level.rgb.rows);
  for (int row = 0; row < y.count; ++row)
    for (int column = 0; column < x.count; ++column)
      tiles.push_back(
          {&level,
           quarterTurns,
           {x.origin + column * (x.size - kOverlap), y.origin + row * (y.size - kOverlap), x.size, y.size}});
}

/// Returns detections in the photo's coordinates.
std::vector<Detection> detectInTile(const SearchTile& tile) {
  constexpr std::array kRotations{cv::ROTATE_90_COUNTERCLOCKWISE, cv::ROTATE_180, cv::ROTATE_90_CLOCKWISE};
  const cv::Rect region = tile.region, inside = region & cv::Rect({}, tile.level->rgb.size());
  if (inside.empty()) return {};
  cv::Mat3b input(region.size(), cv::Vec3b::all(kPaddingLevel));
  tile.level->rgb(inside).copyTo(input(inside - region.tl()));
  if (tile.quarterTurns > 0) cv::rotate(input.clone(), input, kRotations.at(tile.quarterTurns - 1));

  const double scale = tile.level->scale;
  const FaceFrame axes{{(region.x + region.width / 2.0) / scale, (region.y + region.height / 2.0) / scale},
                       2 / scale,
                       tile.quarterTurns * std::numbers::pi / 2};
  std::vector<Detection> detections = detectFaces(input, kMinDetectorLogit);
  for (auto& [frame, logit] : detections)
    frame = {axes.at(frame.centre.x - input.cols / 2.0, frame.centre.y - input.rows / 2.0),
             frame.side / scale, frame.angle + axes.angle};
  return detections;
}

/// Returns the distance between the noses of two frames.
double computeNoseDistance(const FaceFrame& a, const FaceFrame& b) {
  constexpr double kNoseOffset = 0.17;
  const Spot first = a.at(0, kNoseOffset), second = b.at(0, kNoseOffset);
  return std::hypot(first.x - second.x, first.y - second.y);
}

/// Returns whether the frames are too close to belong to two faces.
bool framesOverlap(const FaceFrame& a, const FaceFrame& b) {
  const double centerDistance = std::hypot(a.centre.x - b.centre.x, a.centre.y - b.centre.y);
  return std::min(computeNoseDistance(a, b), centerDistance) < 0.22 * std::max(a.side, b.side);
}

/// Returns whether fitLandmarks() can be expected to give the same result for both frames.
bool framesMatch(const FaceFrame& a, const FaceFrame& b) {
  return computeNoseDistance(a, b) < 0.15 * a.side && std::abs(std::log(a.side / b.side)) < 0.35 &&
         std::cos(a.angle - b.angle) > 0.85;
}

/// Returns the number of clockwise quarter turns nearest to the angle of `frame`, from 0 to 3.
int countQuarterTurns(const FaceFrame& frame) {
  return cvRound(frame.angle / (std::numbers::pi / 2)) & 3;
}

struct VerifiedFace {
  FaceFrame frame;
  FacePoints points;
  double score = 0;
};

/// Returns the detector's logit for `frame`, upright and at the sizes that suit the detector best.
double rescoreFrame(const ImagePyramid& pyramid, const FaceFrame& frame) {
  constexpr int kInputSize = 96;
  constexpr double kMinLogit = -3;
  constexpr std::array kFrameSizes{40.0, 64.0};
  double sum = 0;
  for (const double size : kFrameSizes) {
    const FaceFrame expected{{kInputSize / 2.0, kInputSize / 2.0}, size};
    const cv::Mat3b input = pyramid.cropFrame({frame.centre, frame.side * kInputSize / size, frame.angle},
                                              kInputSize, cv::BORDER_CONSTANT);
    double logit = kMinLogit;
    for (const Detection& detection : detectFaces(input, kMinLogit))
      if (framesOverlap(expected, detection.frame)) logit = std::max(logit, detection.logit);
    sum += logit;
  }
  return sum / kFrameSizes.size();
}

/// Returns the ratio of fine to coarse contrast between the brows and the mouth of `frame`.
double measureSharpness(const ImagePyramid& pyramid, const FaceFrame& frame) {
  constexpr int kCropSize = 64;
  Plane gray;
  cv::transform(cv::Mat3f(pyramid.cropFrame({frame.at(0, 0.2), 0.4 * frame.side, frame.angle}, kCropSize,
                                            cv::BORDER_REPLICATE)),
                gray, cv::Matx13f::all(1));
  const Plane fine = smoothed(gray, 0.8), medium = smoothed(gray, 1.6), coarse = smoothed(gray, 6.4);
  return cv::norm(fine, medium) / (cv::norm(medium, coarse) + 1);
}

/// Blur and yaw lower a human face's score. A sharp frontal face with a low score is more likely an animal
/// or a statue, so it has a higher threshold.
double computeMinScore(const ImagePyramid& pyramid, const Landmarks& landmarks) {
  constexpr double kMinSharpFrontalScore = 10;
  const double yaw = std::abs(placeInFrame(landmarks.frame, landmarks.points[2]).x);  // the nose tip's offset
  return std::lerp(
      kMinFaceScore, kMinSharpFrontalScore,
      ramp(measureSharpness(pyramid, landmarks.frame), 0.25, 0.33) * (1 - ramp(yaw, 0.06, 0.12)));
}

/// Returns the face at `detection`, or nothing.
std::vector<VerifiedFace> verifyDetection(const ImagePyramid& pyramid, const Detection& detection) {
  constexpr double kDetectorWeight = 3, kStrongLogit = 0.5;
  const std::optional<Landmarks> landmarks =
      fitLandmarks(pyramid, detection.frame, detection.logit > kStrongLogit ? 1 : 0);
  if (!landmarks) return {};
  const double score = landmarks->logit + kDetectorWeight * rescoreFrame(pyramid, landmarks->frame);
  if (score < computeMinScore(pyramid, *landmarks)) return {};
  return {{landmarks->frame, landmarks->getFacePoints(), score}};
}

/// Concatenates the vectors function(item) in the order of `items`. Runs the calls in parallel, and OpenCV's
/// layers inside them serially, which is faster for networks this small.
template <class Item, class Function>
auto flatMapInParallel(const std::vector<Item>& items, const std::stop_token& stop,
                       const Function& function) {
  constexpr int kMaxWorkerCount = 8;  // each worker needs its own copy of the networks
  using Result = std::invoke_result_t<Function, const Item&>;
  std::vector<Result> results(items.size());
  std::atomic<size_t> nextIndex = 0;
  cv::parallel_for_({0, kMaxWorkerCount}, [&](const cv::Range&) {
    for (size_t i = nextIndex++; i < items.size() && !stop.stop_requested(); i = nextIndex++)
      results[i] = function(items[i]);
  });
  throwIfStopped(stop);
  return results | std::views::join | std::ranges::to<Result>();
}

/// Removes the items that conflict with a retained item of higher `score`, and returns them.
template <class Item, class Conflict>
std::vector<Item> suppressNonMaxima(std::vector<Item>& items, double Item::* score,
                                    const Conflict& conflict) {
  std::ranges::stable_sort(items, std::greater(), score);
  std::vector<Item> retained, suppressed;
  for (const Item& item : items) {
    const auto conflicts = [&](const Item& other) { return conflict(other.frame, item.frame); };
    (std::ranges::any_of(retained, conflicts) ? suppressed : retained).push_back(item);
  }
  items = std::move(retained);
  return suppressed;
}

/// Accumulates the faces of one photo over several passes.
class FaceSearch {
 public:
  FaceSearch(const PixelView& photo, std::stop_token stop)
      : pyramid_(photo), levels_(makeSearchLevels(pyramid_)), stop_(std::move(stop)) {}

  /// Searches the levels whose pixel count is in (minPixelCount, maxPixelCount], at each number of quarter
  /// turns that satisfies `includesRotation`.
  template <class Predicate>
  void searchLevels(double minPixelCount, double maxPixelCount, const Predicate& includesRotation) {
    std::vector<SearchTile> tiles;
    for (const SearchLevel& level : levels_)
      if (const auto count = double(level.rgb.total()); count > minPixelCount && count <= maxPixelCount)
        for (const int quarterTurns : {0, 2, 1, 3})  // consecutive inputs of one shape avoid reallocation
          if (includesRotation(quarterTurns)) appendTiles(tiles, level, quarterTurns);
    std::vector<Detection> detections = flatMapInParallel(tiles, stop_, detectInTile);
    suppressNonMaxima(detections, &Detection::logit, framesMatch);
    // The best detection at a position usually makes it unnecessary to verify the others.
    std::vector<Detection> alternatives = suppressNonMaxima(detections, &Detection::logit, framesOverlap);
    verifyDetections(std::move(detections));
    verifyDetections(std::move(alternatives));
  }

  bool hasConfidentFace() const { return !faces_.empty() && faces_.front().score >= kConfidentFaceScore; }
  bool hasConfidentFace(int quarterTurns) const {
    return std::ranges::any_of(faces_, [&](const VerifiedFace& face) {
      return face.score >= kConfidentFaceScore && countQuarterTurns(face.frame) == quarterTurns;
    });
  }
  /// By descending score.
  const std::vector<VerifiedFace>& getFaces() const { return faces_; }

 private:
  void verifyDetections(std::vector<Detection> detections) {
    std::erase_if(detections, [&](const Detection& detection) {
      return std::ranges::any_of(faces_, [&](const VerifiedFace& face) {
        return face.score >= kConfidentFaceScore && framesOverlap(face.frame, detection.frame);
      });
    });
    faces_.append_range(flatMapInParallel(
        detections, stop_, [&](const Detection& detection) { return verifyDetection(pyramid_, detection); }));
    suppressNonMaxima(faces_, &VerifiedFace::score, framesOverlap);
  }

  ImagePyramid pyramid_;
  std::vector<SearchLevel> levels_;
  std::stop_token stop_;
  std::vector<VerifiedFace> faces_;
};

}  // namespace

std::vector<PhotoFace> locateFaces(const PixelView& photo, Search search, const std::stop_token& stop) {
  constexpr double kCoarsePixelCount = 0.04e6, kRotatedPixelCount = 0.7e6, kUnlimited = HUGE_VAL;
  FaceSearch faceSearch(photo, stop);
  const auto isConfirmed = [&](int quarterTurns) { return faceSearch.hasConfidentFace(quarterTurns); };

  // Large faces are cheap to detect, and determine the rotations at which the fine levels are searched.
  faceSearch.searchLevels(0, kCoarsePixelCount, [](int) { return true; });
  if (!faceSearch.hasConfidentFace()) {
    faceSearch.searchLevels(kCoarsePixelCount, kUnlimited,
                            [](int quarterTurns) { return quarterTurns == 0; });
    if (!isConfirmed(0)) {
      faceSearch.searchLevels(kCoarsePixelCount, kRotatedPixelCount,
                              [](int quarterTurns) { return quarterTurns > 0; });
      faceSearch.searchLevels(kRotatedPixelCount, kUnlimited, [&](int quarterTurns) {
        return quarterTurns > 0 && isConfirmed(quarterTurns);
      });
    }
  } else if (search == Search::Thorough) {
    faceSearch.searchLevels(kCoarsePixelCount, kUnlimited, isConfirmed);
  }

  std::vector<PhotoFace> faces;
  for (const VerifiedFace& face : faceSearch.getFaces()) {
    // A weak detection at a rotation that no confident face has is usually a false positive.
    const int quarterTurns = countQuarterTurns(face.frame);
    const bool isExpected = faceSearch.hasConfidentFace() ? isConfirmed(quarterTurns) : quarterTurns == 0;
    if (!isExpected && face.score < (kMinFaceScore + kConfidentFaceScore) / 2) continue;
    const double confidence = 0.5 * (face.score - kMinFaceScore) / (kConfidentFaceScore - kMinFaceScore);
    faces.push_back({face.points, std::min(confidence, 1.0)});
  }
  std::ranges::sort(faces, {}, [](const PhotoFace& face) { return frameOf(face.points).centre.x; });
  return faces;
}

}  // namespace dcts
