#pragma once

// Where pictures disagree, as pictures. Values are clipped to [-1, 1] first, as they are for display.

#include <QColor>
#include <QImage>
#include <span>

#include "base/image.h"

namespace dcts {

/// From near black at 0 through blue to near white at 1, ever lighter.
QColor heatColor(double share);

/// An amount per pixel, in levels of 255.
struct PixelMap {
  Image levels;  ///< one channel

  double rms() const;
  /// A round number of levels that nearly all pixels stay under. It is drawn as white.
  double white() const;
  QImage picture() const;
};

/// The RMS over the channels of a - b.
PixelMap differenceOf(const Image& a, const Image& b);

struct MeanAndSpread {
  Image mean;
  PixelMap spread;  ///< the samples' standard deviation, as the RMS over the channels
};

/// Needs two samples or more, of one shape.
MeanAndSpread meanAndSpread(std::span<const Image* const> samples);

}  // namespace dcts
