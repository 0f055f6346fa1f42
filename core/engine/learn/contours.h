#pragma once

#include <array>

#include "engine/learn/mixture.h"

namespace dcts::plane {

using Segment = std::array<Point, 2>;

/// The borders of the smallest regions that hold these shares of a law, as unordered pieces.
std::vector<Segment> contoursOf(const Mixture& law, std::span<const double> shares);

}  // namespace dcts::plane
