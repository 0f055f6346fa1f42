#include "photo/landmarks.h"

#include <algorithm>
#include <complex>
#include <mutex>
#include <opencv2/dnn.hpp>
#include <opencv2/imgproc.hpp>

#include "base/bundled.h"
#include "base/error.h"

namespace dcts {
namespace {

/// Instances of one ONNX model. cv::dnn::Net is not reentrant, so each concurrent call takes its own.
class NetworkPool {
 public:
  struct Output {
    cv::Mat points;
    cv::Mat logits;
  };

  explicit NetworkPool(const char* name) : file_(bundled(name).string()) {}

  Output runNetwork(const cv::Mat& blob) {
    cv::dnn::Net network = acquireNetwork();
    network.setInput(blob);
    std::vector<cv::Mat> outputs;
    network.forward(outputs, std::vector<std::string>{"points", "logits"});
    Output output{outputs.at(0).clone(), outputs.at(1).clone()};  // the network reuses its buffers
    const std::scoped_lock lock(mutex_);
    idleNetworks_.push_back(network);
    return output;
  }

 private:
  cv::dnn::Net acquireNetwork() {
    if (const std::scoped_lock lock(mutex_); !idleNetworks_.empty()) {
      cv::dnn::Net network = idleNetworks_.back();
      idleNetworks_.pop_back();
      return network;
    }
    try {
      return cv::dnn::readNetFromONNX(file_);
    } catch (const cv::Exception&) {
      throw Error("Cannot load the face detection model " + file_ + ". Reinstall DCTS Studio.");
    }
  }

  std::string file_;
  std::mutex mutex_;
  std::vector<cv::dnn::Net> idleNetworks_;
};

Spot computeMidpoint(Spot a, Spot b) {
  return {(a.x + b.x) / 2, (a.y + b.y) / 2};
}

/// Returns frameOf(points), or nullopt if `points` are degenerate or mirrored.
std::optional<FaceFrame> tryComputeFrame(const FacePoints& points) {
  constexpr double kMinDistance = 2.1, kMinSine = 0.5;
  const Spot eyes = computeMidpoint(points.leftEye, points.rightEye);
  const std::complex across(points.rightEye.x - points.leftEye.x, points.rightEye.y - points.leftEye.y);
  const std::complex down(points.mouth.x - eyes.x, points.mouth.y - eyes.y);
  if (std::min(std::abs(across), std::abs(down)) > kMinDistance &&
      std::sin(std::arg(down / across)) > kMinSine)
    return frameOf(points);
  return {};
}

/// Runs the landmark network once on `frame`, or on its mirror image. Leaves Landmarks::frame unset.
Landmarks predictLandmarks(const ImagePyramid& pyramid, const FaceFrame& frame, bool mirrored) {
  constexpr int kInputSize = 192;
  constexpr double kCropOffset = 0.18;  // downwards, in half frames
  // These remove the mean difference between the network's frame and FFHQ's.
  constexpr double kBiasScale = 0.993, kBiasOffset = 0.003;
  constexpr std::array kMirroredIndices{1, 0, 2, 4, 3};
  static NetworkPool pool("detection/landmarks.onnx");
  const FaceFrame cropFrame{frame.at(0, kCropOffset), frame.side, frame.angle};
  cv::Mat3b crop = pyramid.cropFrame(cropFrame, kInputSize, cv::BORDER_REPLICATE);
  if (mirrored) cv::flip(crop, crop, 1);
  const NetworkPool::Output output = pool.runNetwork(cv::dnn::blobFromImage(crop, 1.0 / 255));
  Landmarks landmarks;
  landmarks.logit = *output.logits.ptr<float>();
  for (int i = 0; i < std::ssize(landmarks.points); ++i) {
    const float* point = output.points.ptr<float>() + 2 * (mirrored ? kMirroredIndices.at(i) : i);
    const double u = 2.0 * point[0] / kInputSize - 1, v = 2.0 * point[1] / kInputSize - 1;
    landmarks.points.at(i) =
        frame.at(kBiasScale * (mirrored ? -u : u), kBiasScale * (v + kCropOffset) + kBiasOffset);
  }
  return landmarks;
}

}  // namespace

std::vector<Detection> detectFaces(const cv::Mat3b& rgb, double minLogit) {
  constexpr int kAnchorStride = 4, kValuesPerAnchor = 16, kSuppressionRadius = 2;
  constexpr double kFramePerBox = 1.6, kFrameOffset = -0.15;  // the offset is downwards, in half frames
  static NetworkPool pool("detection/detector.onnx");
  const NetworkPool::Output output =
      pool.runNetwork(cv::dnn::blobFromImage(rgb, 1 / 127.5, {}, cv::Scalar::all(127.5)));
  // Each output cell contains 2×2 anchors along the channel axis.
  const auto readValue = [](const cv::Mat& blob, int x, int y, int index) {
    return blob.ptr<float>(0, (y % 2 * 2 + x % 2) * (blob.size[1] / 4) + index, y / 2)[x / 2];
  };
  cv::Mat1f logits(rgb.size() / kAnchorStride), maxima;
  for (int y = 0; y < logits.rows; ++y)
    for (int x = 0; x < logits.cols; ++x) logits(y, x) = readValue(output.logits, x, y, 0);
  cv::dilate(logits, maxima, cv::Mat(), {-1, -1}, kSuppressionRadius);

  std::vector<Detection> detections;
  for (int y = 0; y < logits.rows; ++y)
    for (int x = 0; x < logits.cols; ++x) {
      if (logits(y, x) <= minLogit || logits(y, x) < maxima(y, x)) continue;
      // Offsets from the anchor, except for the box's size.
      std::array<std::complex<double>, kValuesPerAnchor / 2> pairs;
      for (int i = 0; i < std::ssize(pairs); ++i)
        pairs.at(i) = {readValue(output.points, x, y, 2 * i), readValue(output.points, x, y, 2 * i + 1)};
      const auto& [boxCenter, boxSize, leftEye, rightEye, nose, mouth, leftEar, rightEar] = pairs;
      if (boxSize.real() < kAnchorStride) continue;
      const std::complex down = mouth - (leftEye + rightEye) / 2.0;
      FaceFrame frame{
          {(x + 0.5) * kAnchorStride + boxCenter.real(), (y + 0.5) * kAnchorStride + boxCenter.imag()},
          kFramePerBox * boxSize.real(),
          std::arg(rightEye - leftEye + std::complex(down.imag(), -down.real()))};
      frame.centre = frame.at(0, kFrameOffset);
      detections.push_back({frame, logits(y, x)});
    }
  return detections;
}

FacePoints Landmarks::getFacePoints() const {
  return {points[0], points[1], computeMidpoint(points[3], points[4])};
}

std::optional<Landmarks> fitLandmarks(const ImagePyramid& pyramid, FaceFrame frame, int warmupCount) {
  constexpr double kMinInitialLogit = -3, kMinLogit = -1;
  const int iterationCount = 3 + warmupCount;
  Landmarks landmarks;
  for (int iteration = 0; iteration < iterationCount; ++iteration) {
    landmarks = predictLandmarks(pyramid, frame, false);
    if (iteration + 1 == iterationCount) {
      const Landmarks mirrored = predictLandmarks(pyramid, frame, true);
      std::ranges::transform(landmarks.points, mirrored.points, landmarks.points.begin(), computeMidpoint);
      landmarks.logit = (landmarks.logit + mirrored.logit) / 2;
    }
    const std::optional<FaceFrame> refined = tryComputeFrame(landmarks.getFacePoints());
    const double minLogit = iteration == warmupCount ? kMinInitialLogit : kMinLogit;
    if (!refined || (iteration >= warmupCount && landmarks.logit < minLogit)) return {};
    frame = landmarks.frame = *refined;
  }
  return landmarks;
}

}  // namespace dcts
