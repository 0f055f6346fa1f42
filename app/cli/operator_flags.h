#pragma once

#include <CLI/CLI.hpp>

#include "jobs/import.h"

namespace dcts {

/// The flags that describe A and σ_y: one for each parameter of each task.
struct OperatorFlags {
  ImportChoices given;
  std::map<std::string_view, std::filesystem::path> patternFiles;  ///< by the parameter's key
  bool correlate = false;

  static constexpr const char* kGroup = "Measurement";

  /// `noiseHelp` says what σ_y is when it is not given.
  void addTo(CLI::App& command, const std::string& noiseHelp);
  KernelUse kernelUse() const { return correlate ? KernelUse::Correlate : KernelUse::Convolve; }
  /// `others`, and the files that these flags name.
  std::vector<std::filesystem::path> filesReadWith(std::vector<std::filesystem::path> others) const;
  /// `given`, with the patterns read. Throws UsageError for a value out of range, and Error for a bad file.
  ImportChoices load() const;

 private:
  CLI::Option* addParameter(CLI::App& command, const Parameter& parameter, const std::string& help);
};

}  // namespace dcts
