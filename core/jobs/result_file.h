#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "engine/tasks.h"
#include "jobs/priors.h"

namespace dcts {

/// Which measurement a run restored. What is unknown stays empty.
struct Origin {
  std::string input = {};  ///< a name, for people
  std::string measurementSha256 = {};
  std::string originalSha256 = {};
  std::optional<int> noiseSeed = {};  ///< where y was made from the original: it drew the noise and any shake
};

/// With a mark in place of each byte that is not UTF-8, since JSON takes nothing else.
std::string validUtf8(const std::string& name);
/// Of the float32 values, channels first.
std::string sha256Of(const Image& image);
/// Takes a few milliseconds.
Origin originOf(const std::string& input, const Measurement& measurement, std::optional<int> noiseSeed = {});

/// What made a result.
struct Recipe {
  OperatorSpec op;
  double noise = 0;
  Settings settings;
  Prior prior;
  Origin origin = {};
};

/// The task, σ_y and its parameters but for a pattern, under the names of their flags.
nlohmann::ordered_json toJson(const OperatorSpec& op, double noise);
/// Every setting, also those that its sampler does not read.
nlohmann::ordered_json toJson(const Settings& settings);
/// Its name, and what was stated about it.
nlohmann::ordered_json toJson(const Prior& prior);
/// All three, less the settings that the sampler does not read.
nlohmann::ordered_json toJson(const Recipe& recipe);

/// Throws UsageError unless saveResult() knows the ending of `file`.
void requireResultSuffix(const std::filesystem::path& file);
/// A picture that carries its recipe with any pattern, the version and the prior's sha256, or an unclipped
/// .npy. Written atomically. It may hash the prior, so keep it off the window's thread. Throws Error.
void saveResult(const std::filesystem::path& file, const Image& image, const Recipe& recipe);

}  // namespace dcts
