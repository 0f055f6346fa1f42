#pragma once

#include <QImage>

#include "photo/pixel_view.h"

namespace dcts {

/// The photo in a format that a PixelView can show, at no loss. Mostly that is its own, and nothing is
/// copied. Throws Error for an empty photo.
QImage plainPixels(const QImage& photo);
/// Of a result of plainPixels(). It may be written through only if no other QImage shares the pixels.
PixelView viewOf(const QImage& plain);

}  // namespace dcts
