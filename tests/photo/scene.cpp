#include "scene.h"

#include <QBuffer>
#include <opencv2/imgproc.hpp>

namespace dcts {
namespace {

cv::Mat3b bytesOf(const QImage& image) {
  const QImage rgb = image.convertToFormat(QImage::Format_RGB888);
  return cv::Mat(rgb.height(), rgb.width(), CV_8UC3, const_cast<uchar*>(rgb.constBits()), rgb.bytesPerLine())
      .clone();
}

QImage qImageOf(const cv::Mat3b& bytes) {
  return QImage(bytes.data, bytes.cols, bytes.rows, qsizetype(bytes.step), QImage::Format_RGB888)
      .convertToFormat(QImage::Format_RGB32);
}

}  // namespace

QImage sceneOf(QSize size, std::span<const PlacedFace> faces, int seed) {
  constexpr int kBoxes = 12;
  cv::RNG random(seed + 1);
  cv::Mat3b shades(4, 4), photo;
  random.fill(shades, cv::RNG::UNIFORM, 60, 200);
  cv::resize(shades, photo, {size.width(), size.height()}, 0, 0, cv::INTER_CUBIC);
  for (int i = 0; i < kBoxes; ++i)
    cv::rectangle(photo,
                  cv::Rect{random.uniform(0, photo.cols), random.uniform(0, photo.rows), photo.cols / 6,
                           photo.rows / 9},
                  cv::Scalar{random.uniform(0., 255.), random.uniform(0., 255.), random.uniform(0., 255.)},
                  cv::FILLED);
  for (const auto& [aligned, frame] : faces) {
    const int side = cvRound(frame.side);
    cv::Mat3b face = bytesOf(aligned);
    cv::resize(face, face, {side, side}, 0, 0, side < face.cols ? cv::INTER_AREA : cv::INTER_LANCZOS4);
    const Spot first = frame.at(1.0 / side - 1, 1.0 / side - 1);
    const double c = std::cos(frame.angle), s = std::sin(frame.angle);
    cv::warpAffine(face, photo, cv::Matx23d(c, -s, first.x - 0.5, s, c, first.y - 0.5), photo.size(),
                   cv::INTER_CUBIC, cv::BORDER_TRANSPARENT);
  }
  return qImageOf(photo);
}

QImage worn(const QImage& photo, const Wear& wear, int seed) {
  cv::Mat values;
  bytesOf(photo).convertTo(values, CV_32F);
  if (wear.blur > 0) cv::GaussianBlur(values, values, {}, wear.blur);
  if (!wear.shake.empty())
    cv::filter2D(values, values, -1, cv::Mat1f(wear.shake.values).reshape(1, wear.shake.height));
  cv::Mat noise(values.size(), wear.grainSize > 0 ? CV_32FC1 : CV_32FC3);
  cv::RNG(seed + 1).fill(noise, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(1));
  if (wear.grainSize > 0) {
    cv::GaussianBlur(noise, noise, {}, wear.grainSize);
    noise *= std::sqrt(double(noise.total())) / cv::norm(noise);
    cv::cvtColor(noise, noise, cv::COLOR_GRAY2RGB);
  }
  cv::scaleAdd(noise, wear.noise, values, values);
  values.convertTo(values, CV_8U);
  if (wear.quality == 0) return qImageOf(values);
  QBuffer file;
  qImageOf(values).save(&file, "JPEG", wear.quality);
  return QImage::fromData(file.data());
}

FacePoints pointsOf(const FaceFrame& frame) {
  return {frame.at(-0.25, -0.05), frame.at(0.25, -0.05), frame.at(0, 0.45)};
}

double psnrIn(const FaceFrame& frame, double share, const QImage& photo, const QImage& truth) {
  std::vector<cv::Point> corners;
  for (const Spot corner : FaceFrame{frame.centre, frame.side * share, frame.angle}.corners())
    corners.emplace_back(cvRound(corner.x - 0.5), cvRound(corner.y - 0.5));
  cv::Mat1b inside(truth.height(), truth.width(), uint8_t(0));
  cv::fillConvexPoly(inside, corners, 255);
  return psnrOfError(cv::norm(bytesOf(photo), bytesOf(truth), cv::NORM_L2SQR, inside) /
                     (3.0 * 255 * 255 * cv::countNonZero(inside)));
}

}  // namespace dcts
