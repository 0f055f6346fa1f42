#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <variant>

#include "base/image.h"
#include "base/prior_source.h"

namespace dcts {

/// An index into tasks() of engine/tasks.h. Only those that some code singles out need a name. Photo, a face
/// in a real photo, is not listed there: it cannot be synthesized or imported.
enum class Task { Photo = -1, SuperResolution, Deblur, Colorize, Phase };

inline constexpr std::array<double, 3> kEvenWeights{1.0 / 3, 1.0 / 3, 1.0 / 3};
inline constexpr std::array<double, 3> kLumaWeights{0.299, 0.587, 0.114};
inline constexpr int kMaxKernelSide = 255;
inline constexpr double kMaxNoise = 2;

/// The channels in which a photo's face is measured, as rows over RGB: luma, and two of chroma.
inline constexpr std::array<std::array<double, 3>, 3> kLumaChroma{{{0.51788319, 1.01671382, 0.19745379},
                                                                   {0.70710678, 0, -0.70710678},
                                                                   {0.40824829, -0.81649658, 0.40824829}}};

/// All that happened to a face in a photo, as one operator: blur, reduction by any factor, and loss of
/// colour. y has the face's size, in the channels of kLumaChroma. Spectra are half spectra, side × (side/2 +
/// 1).
struct ComposedSpec {
  Image transfer;  ///< H(f), applied periodically: its real part, then its imaginary part
  Image noise;     ///< N(f) per channel, in units of σ_y². It is huge where the photo resolves nothing.
  /// Empty for a colour photo. For a gray one, a weight per pixel that takes H's place in chroma: 0 but for
  /// colour hints.
  Image hints;
  Image mask = {};  ///< 1 where a scratch hides the face; empty for none

  bool operator==(const ComposedSpec&) const = default;
};

/// An unknown degradation. y is the degraded face in RGB, and a conditional network supplies m_y.
struct BlindSpec {
  PriorSource network;
  int size = kFaceSide;  ///< of y and z: the aligned face, with an equal margin on each side
  double detail = 1;     ///< from 0, the minimum-error estimate, to 1, the perceptual one

  bool operator==(const BlindSpec&) const = default;
};

/// What a task's parameter holds: a number, three numbers, a pattern, or the key of a way to draw one.
using ParameterValue = std::variant<double, std::array<double, 3>, Image, std::string>;
/// By key. A parameter that is absent has its standard value.
using ParameterValues = std::map<std::string, ParameterValue, std::less<>>;

/// The operator A as plain data. A task reads only its own parameters.
struct OperatorSpec {
  Task task = Task::SuperResolution;
  ParameterValues values = {};
  // Task::Photo has exactly one of these. No file stores them.
  std::optional<ComposedSpec> composed = {};
  std::optional<BlindSpec> blind = {};

  bool operator==(const OperatorSpec&) const = default;
};

/// y = A(z) + σ_y·n.
struct Measurement {
  OperatorSpec op;
  double noise = 0.05;  ///< σ_y
  Image y;
  std::optional<Image> truth;  ///< z where it is known. It scores results and never steers them.
};

// Each throws Error.
/// A kernel has one channel, odd sides and sum 1. It is correlated: flip a point-spread function.
void validateKernel(const Image& kernel);
/// A mask has one channel of a face's size: 1 where a pixel is missing, and 0 elsewhere.
void validateMask(const Image& mask);
void validate(const ComposedSpec& spec);

}  // namespace dcts
