#pragma once

#include "engine/learn/mixture.h"

namespace dcts::plane {

/// How far clouds lie from one exact law: the sliced Wasserstein distance of order 1. That is how far the
/// shadow of a particle must move to match the law's, averaged over particles and directions.
class DistanceFrom {
 public:
  explicit DistanceFrom(const Mixture& law);
  double operator()(const Cloud& cloud) const;

 private:
  /// The law's distribution function along one direction, at the middle of even cells.
  struct Slice {
    Point direction;
    double start;
    double cell;
    std::vector<double> below;
  };
  std::vector<Slice> slices_;
};

}  // namespace dcts::plane
