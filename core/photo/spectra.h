#pragma once

// A face's degradation over frequency, on the grid of its canvas.

#include "photo/face_grid.h"
#include "photo/grain.h"

namespace dcts {

using Spectrum = cv::Mat2f;

/// Cycles per pixel at a place in a spectrum of `side`.
cv::Point2d frequencyAt(int x, int y, int side);
Spectrum spectrumOf(const Plane& plane);
Plane planeOf(const Spectrum& spectrum);
/// Periodically.
Plane filtered(const Plane& plane, const Spectrum& transfer);

/// The power of a typical face's luma, in Grain's units, at a frequency of the canvas.
double typicalPower(double frequency);
/// H(f) of the blur and the shake, for a square of `side` canvas pixels.
Spectrum transferOf(const FaceDegradation& degradation, const FaceFrame& frame, int side);
/// The grain as a density on the canvas at a frequency of the canvas.
double noiseOnCanvas(const Grain& grain, double step, int channel, double frequency);

}  // namespace dcts
