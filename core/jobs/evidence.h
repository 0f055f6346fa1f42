#pragma once

// What a measurement's values say about how it was made. Each function gives nothing where that is not
// certain.

#include <optional>

#include "jobs/import.h"

namespace dcts {

/// Of values that are a picture.
std::optional<Range> certainRange(const Image& values);
/// Whether the center or the corner stands out as the zero frequency of Fourier magnitudes does.
bool hasZeroFrequencyPeak(const Image& values);
/// The rest are for Fourier magnitudes.
std::optional<Centring> certainCentring(const Image& magnitudes);
/// Fills in the range and the scale, if only one pair gives a picture between black and white.
void settleMagnitudeUnits(const Image& magnitudes, ImportChoices& choices);
/// What magnitudes are multiplied by to be orthonormal, and of a picture in [0, 1].
double magnitudeGain(Range range, FftScale scale, int side);
/// The mean of the picture, from 0 for black to 1 for white, that orthonormal magnitudes stand for.
double brightnessOfMagnitudes(const Image& magnitudes);

/// The level of white noise in a picture in [-1, 1], to two digits, and at least 0.01.
double estimateNoise(const Image& picture);

}  // namespace dcts
