#pragma once

// The priors that have names, and those that a person brings. Failures are thrown as Error.

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/prior_source.h"
#include "io/download.h"

namespace dcts {

class Engine;

inline constexpr std::string_view kBundledPrior = "compact";

/// In the order of Prediction and of Schedule.
inline constexpr std::array<std::string_view, 3> kPredictionKeys{"noise", "velocity", "clean"};
inline constexpr std::array<std::string_view, 3> kScheduleKeys{"linear", "scaled-linear", "cosine"};

struct PriorInfo {
  std::string_view name;
  std::string_view summary;  ///< a line for a chooser
  std::string_view terms;
  int64_t bytes;
  double gflop;  ///< per denoiser call: scale a measured call by it for the time to expect
};

/// The bundled prior comes first.
std::span<const PriorInfo> catalogue();
bool isCatalogued(std::string_view name);
/// Such as "374 MB".
std::string megabytes(int64_t bytes);

/// Whether findPrior(name) will succeed. Quick.
bool isInstalled(std::string_view name);
/// Fetches a catalogue prior, unless it is installed, and checks its sha256. It blocks, on any thread.
/// A download that was stopped or cut off resumes.
void installPrior(std::string_view name, const DownloadObserver& observer = {});
/// Throws Error if a downloaded prior is not the published file. Takes seconds.
void verifyPrior(std::string_view name);
/// Deletes what installPrior() fetched, and says whether there was any. The Hugging Face cache is left alone.
bool removePrior(std::string_view name);

struct Prior {
  std::string name;  ///< the catalogue's, or the file's
  PriorSource source;
  bool catalogued = false;  ///< if not, pass vetPrior as Worker::Request::vet

  bool operator==(const Prior&) const = default;
};

/// A catalogue name or a file. It never downloads.
Prior findPrior(const std::string& nameOrFile = std::string(kBundledPrior));
/// Of the weights' file. The first call for a file reads all of it.
std::string sha256Of(const Prior& prior);

/// Test-denoises a sample face with the loaded prior, and throws Error if it does not denoise.
void vetPrior(Engine& engine);

}  // namespace dcts
