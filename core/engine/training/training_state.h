#pragma once

#include "engine/training/trainer.h"

namespace dcts {

/// A training run's progress and provenance, and its two files: the network and the ".state" file.
class TrainingState {
 public:
  struct Progress {
    int64_t stepCount = 0;
    int64_t imageCount = 0;
    double seconds = 0;
  };

  /// Reads the state file of `request.output` if it exists, else `request.from`. Throws Error if the request
  /// contradicts the state, or if the output exists without one. `request` must outlive this.
  explicit TrainingState(const TrainingRequest& request);

  Progress& getProgress() { return progress_; }
  /// Returns a trainer at the stored or initial state. Call it once.
  std::unique_ptr<Trainer> createTrainer(at::Device device);
  /// Writes both files atomically.
  void writeFiles(const Trainer& trainer) const;

 private:
  void readStateFile();
  void checkNetwork() const;
  void checkProvenance(const Weights& stored);
  Error makeResumeError(std::string_view cause) const;

  const TrainingRequest& request_;
  std::filesystem::path stateFile_;
  bool resumed_;
  Progress progress_;
  Weights provenance_;  ///< identifies the dataset, the initial weights and the loss terms
  Weights network_;
  std::map<std::string, Tensor> trainerState_;
};

}  // namespace dcts
