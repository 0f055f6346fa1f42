#pragma once

#include "photo/face_data.h"
#include "photo/pixel_view.h"

namespace dcts {

PhotoColour estimateTone(const PixelView& photo);

}  // namespace dcts
