#pragma once

// Gaussian mixtures in two dimensions. Noise and linear measurements turn one into another, so every law
// that the sampler meets has a closed form.

#include <cmath>
#include <span>
#include <vector>

namespace dcts::plane {

struct Point {
  double x = 0;
  double y = 0;

  static Point heading(double angle) { return {std::cos(angle), std::sin(angle)}; }
  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(double factor) const { return {x * factor, y * factor}; }
  double dot(Point other) const { return x * other.x + y * other.y; }
  double length() const { return std::hypot(x, y); }
  double angle() const { return std::atan2(y, x); }
  /// A quarter turn anticlockwise.
  Point turned() const { return {-y, x}; }
  bool operator==(const Point&) const = default;
};

/// A symmetric 2×2 matrix.
struct Covariance {
  double xx = 0;
  double xy = 0;
  double yy = 0;

  /// d·dᵀ
  static Covariance outer(Point d) { return {d.x * d.x, d.x * d.y, d.y * d.y}; }
  static Covariance round(double variance) { return {variance, 0, variance}; }
  Covariance operator+(const Covariance& other) const {
    return {xx + other.xx, xy + other.xy, yy + other.yy};
  }
  Covariance operator*(double factor) const { return {xx * factor, xy * factor, yy * factor}; }
  Point operator*(Point p) const { return {xx * p.x + xy * p.y, xy * p.x + yy * p.y}; }
  double determinant() const { return xx * yy - xy * xy; }
  Covariance inverse() const { return Covariance{yy, -xy, xx} * (1 / determinant()); }
  double trace() const { return xx + yy; }
};

struct Gaussian {
  double weight = 1;
  Point mean;
  Covariance covariance;
};

using Cloud = std::vector<Point>;

class Mixture {
 public:
  Mixture() = default;
  /// The weights are scaled to sum to 1.
  explicit Mixture(std::vector<Gaussian> parts);

  /// The law of z, given that direction·z + noise·n = value.
  Mixture givenReading(Point direction, double value, double noise) const;
  /// The law of z, given that z + σ·ε = x.
  Mixture givenNoisy(Point x, double sigma) const;
  /// The law of scale·z + σ·ε.
  Mixture noised(double sigma, double scale = 1) const;

  /// Replaces each x by E[z | z + σ·ε = x].
  void denoise(std::span<Point> points, double sigma) const;
  /// The density at each point.
  std::vector<double> density(std::span<const Point> points) const;
  Cloud sample(int count, unsigned seed) const;

  Point mean() const;
  /// Summed over both axes.
  double variance() const;
  const std::vector<Gaussian>& parts() const { return parts_; }

 private:
  std::vector<Gaussian> parts_;
};

/// Summed over both axes.
double varianceOf(const Cloud& cloud);

}  // namespace dcts::plane
