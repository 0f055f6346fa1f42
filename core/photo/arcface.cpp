#include "photo/arcface.h"

#include <algorithm>
#include <numeric>
#include <opencv2/dnn.hpp>
#include <opencv2/imgproc.hpp>

#include "base/error.h"
#include "base/metrics.h"
#include "photo/landmarks.h"

namespace dcts {
namespace {

constexpr int kArcFaceSide = 112;
constexpr FivePoints kArcFacePoints{
    {{38.2946, 51.6963}, {73.5318, 51.5014}, {56.0252, 71.7366}, {41.5493, 92.3655}, {70.7299, 92.2041}}};

/// The similarity p → a·p + b that brings `points` nearest to ArcFace's, by least squares.
cv::Matx23d towardsArcFace(const FivePoints& points) {
  const auto centre = [](const FivePoints& five) {
    return std::accumulate(five.begin(), five.end(), std::complex<double>()) / double(five.size());
  };
  std::complex<double> product;
  double spread = 0;
  for (size_t i = 0; i < points.size(); ++i) {
    const std::complex<double> offset = points[i] - centre(points);
    product += std::conj(offset) * kArcFacePoints[i];
    spread += std::norm(offset);
  }
  const std::complex<double> a = product / spread;
  const std::complex<double> b = centre(kArcFacePoints) - a * centre(points);
  return {a.real(), -a.imag(), b.real(), a.imag(), a.real(), b.imag()};
}

/// Clipped to 0 to 255, without rounding.
cv::Mat_<cv::Vec3f> levelsOf(const Image& image) {
  cv::Mat_<cv::Vec3f> levels(image.height, image.width);
  for (int y = 0; y < image.height; ++y)
    for (int x = 0; x < image.width; ++x)
      for (int c = 0; c < 3; ++c) levels(y, x)[c] = 255 * toUnit(image.at(c % image.channels, y, x));
  return levels;
}

}  // namespace

std::optional<FivePoints> fivePointsOf(const Image& image) {
  cv::Mat rgb;
  levelsOf(image).convertTo(rgb, CV_8U);
  const FaceFrame frame{{rgb.cols / 2.0, rgb.rows / 2.0}, double(rgb.cols)};
  const auto landmarks = fitLandmarks(ImagePyramid({rgb.data, rgb.cols, rgb.rows, rgb.step}), frame);
  if (!landmarks) return {};
  FivePoints points;
  std::ranges::transform(landmarks->points, points.begin(), [](Spot point) {
    return std::complex(point.x - 0.5, point.y - 0.5);  // to pixel indices
  });
  return points;
}

struct ArcFace::Network {
  cv::dnn::Net net;
};

ArcFace::ArcFace(const std::filesystem::path& onnxFile) {
  try {
    network_ = std::make_unique<Network>(Network{cv::dnn::readNetFromONNX(onnxFile.string())});
  } catch (const cv::Exception& error) {
    throw Error(text("Cannot read ", onnxFile.string(), ": ", error.err, "."));
  }
}

ArcFace::~ArcFace() = default;

double ArcFace::similarity(const Image& image, const Image& truth, const FivePoints& points) try {
  requireSameShape(image, truth);
  const auto embedding = [&](const Image& face) {
    cv::Mat crop;
    cv::warpAffine(levelsOf(face), crop, towardsArcFace(points), {kArcFaceSide, kArcFaceSide});
    network_->net.setInput(cv::dnn::blobFromImage(crop));
    return network_->net.forward().clone();
  };
  const cv::Mat a = embedding(image);
  const cv::Mat b = embedding(truth);
  return a.dot(b) / (cv::norm(a) * cv::norm(b));
} catch (const cv::Exception& error) {
  throw Error(text("Cannot compute ArcFace: ", error.err, "."));
}

}  // namespace dcts
