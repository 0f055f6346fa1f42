#pragma once

#include <filesystem>
#include <optional>

namespace dcts {

/// What a published network's output stands for.
enum class Prediction { Noise, Velocity, Clean };
/// The β schedule that it was trained on, over 1,000 steps.
enum class Schedule { Linear, ScaledLinear, Cosine };

/// A prior's weights, and what their shapes do not reveal. Unstated, these come from a
/// scheduler_config.json beside the file, or else are Noise and Linear.
struct PriorSource {
  std::filesystem::path file;
  std::optional<Prediction> prediction = {};
  std::optional<Schedule> schedule = {};
  bool conditional = false;  ///< the file is a conditional denoiser D(x, σ | y)

  bool operator==(const PriorSource&) const = default;
};

}  // namespace dcts
