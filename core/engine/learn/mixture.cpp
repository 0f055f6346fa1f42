#include "engine/learn/mixture.h"

#include <algorithm>
#include <numbers>
#include <random>

namespace dcts::plane {
namespace {

/// One part of a mixture under added noise, ready to be evaluated at many points.
struct NoisyPart {
  NoisyPart(const Gaussian& part, double sigma) : mean(part.mean) {
    const Covariance total = part.covariance + Covariance::round(sigma * sigma);
    precision = total.inverse();
    logPeak = std::log(part.weight / (2 * std::numbers::pi * std::sqrt(total.determinant())));
  }

  Point score(Point x) const { return precision * (mean - x); }
  double logDensity(Point x) const { return logPeak - (mean - x).dot(score(x)) / 2; }

  Point mean;
  Covariance precision;
  double logPeak;
};

std::vector<NoisyPart> noisyParts(const Mixture& mixture, double sigma) {
  std::vector<NoisyPart> parts;
  parts.reserve(mixture.parts().size());
  for (const Gaussian& part : mixture.parts()) parts.emplace_back(part, sigma);
  return parts;
}

}  // namespace

Mixture::Mixture(std::vector<Gaussian> parts) : parts_(std::move(parts)) {
  double total = 0;
  for (const Gaussian& part : parts_) total += part.weight;
  for (Gaussian& part : parts_) part.weight /= total;
}

Mixture Mixture::givenReading(Point direction, double value, double noise) const {
  std::vector<Gaussian> parts = parts_;
  for (Gaussian& part : parts) {  // a Kalman update, with logarithms for weights
    const Point reach = part.covariance * direction;
    const double variance = direction.dot(reach) + noise * noise, surprise = value - direction.dot(part.mean);
    part = {std::log(part.weight) - (surprise * surprise / variance + std::log(variance)) / 2,
            part.mean + reach * (surprise / variance),
            part.covariance + Covariance::outer(reach) * (-1 / variance)};
  }
  const double most = std::ranges::max(parts, {}, &Gaussian::weight).weight;
  for (Gaussian& part : parts) part.weight = std::exp(part.weight - most);
  return Mixture(std::move(parts));
}

Mixture Mixture::givenNoisy(Point x, double sigma) const {
  return givenReading({1, 0}, x.x, sigma).givenReading({0, 1}, x.y, sigma);
}

Mixture Mixture::noised(double sigma, double scale) const {
  std::vector<Gaussian> parts = parts_;
  for (Gaussian& part : parts) {
    part.mean = part.mean * scale;
    part.covariance = part.covariance * (scale * scale) + Covariance::round(sigma * sigma);
  }
  return Mixture(std::move(parts));
}

void Mixture::denoise(std::span<Point> points, double sigma) const {
  const std::vector<NoisyPart> parts = noisyParts(*this, sigma);
  std::vector<double> logs(parts.size());
  for (Point& x : points) {
    std::ranges::transform(parts, logs.begin(), [x](const NoisyPart& part) { return part.logDensity(x); });
    const double most = std::ranges::max(logs);
    Point score;
    double total = 0;
    for (size_t i = 0; i < parts.size(); ++i) {
      const double share = std::exp(logs[i] - most);
      score = score + parts[i].score(x) * share;
      total += share;
    }
    x = x + score * (sigma * sigma / total);  // Tweedie's formula
  }
}

std::vector<double> Mixture::density(std::span<const Point> points) const {
  constexpr double kNegligible = -30;
  std::vector<double> values(points.size());
  for (const NoisyPart& part : noisyParts(*this, 0))
    for (size_t i = 0; i < points.size(); ++i)
      if (const double log = part.logDensity(points[i]); log > kNegligible) values[i] += std::exp(log);
  return values;
}

Cloud Mixture::sample(int count, unsigned seed) const {
  std::mt19937 random(seed);
  std::vector<double> weights(parts_.size());
  std::ranges::transform(parts_, weights.begin(), &Gaussian::weight);
  std::discrete_distribution<size_t> choose(weights.begin(), weights.end());
  std::normal_distribution<double> normal;
  Cloud cloud(count);
  for (Point& point : cloud) {
    const Gaussian& part = parts_[choose(random)];
    const Covariance& c = part.covariance;
    const Point first = Point{c.xx, c.xy} * (normal(random) / std::sqrt(c.xx));  // Cholesky's factor
    point = part.mean + first + Point{0, std::sqrt(c.determinant() / c.xx) * normal(random)};
  }
  return cloud;
}

Point Mixture::mean() const {
  Point sum;
  for (const Gaussian& part : parts_) sum = sum + part.mean * part.weight;
  return sum;
}

double Mixture::variance() const {
  const Point centre = mean();
  double sum = 0;
  for (const Gaussian& part : parts_)
    sum += part.weight * (part.covariance + Covariance::outer(part.mean - centre)).trace();
  return sum;
}

double varianceOf(const Cloud& cloud) {
  Point centre;
  for (const Point point : cloud) centre = centre + point * (1.0 / double(cloud.size()));
  double sum = 0;
  for (const Point point : cloud) sum += (point - centre).dot(point - centre);
  return sum / double(cloud.size());
}

}  // namespace dcts::plane
