#pragma once

#include "cli/force_flag.h"
#include "cli/import_flags.h"
#include "cli/photo_flags.h"
#include "cli/prior_flags.h"
#include "cli/sampling_flags.h"

namespace dcts {

struct RestoreFlags {
  std::vector<std::string> inputs;
  std::string output;
  Overwrite overwrite = Overwrite::OwnOutput;
  bool json = false;
  ImportFlags measurement;
  PhotoFlags photo;
  SamplingFlags sampling;
  PriorFlags prior;

  /// Every file that the command reads.
  std::vector<std::filesystem::path> filesRead() const {
    std::vector<std::filesystem::path> files =
        measurement.op.filesReadWith({measurement.truthFile, prior.name});
    files.insert(files.end(), inputs.begin(), inputs.end());
    return files;
  }
};

}  // namespace dcts
