#pragma once

#include <stop_token>

#include "photo/face_data.h"
#include "photo/pixel_view.h"

namespace dcts {

enum class Search {
  Thorough,
  UntilFound,  ///< looks for small faces only if there is no large one
};

/// The faces' points and confidence, from left to right. Throws Error if a bundled model is missing.
std::vector<PhotoFace> locateFaces(const PixelView& photo, Search search, const std::stop_token& stop = {});

}  // namespace dcts
