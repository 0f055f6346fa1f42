#pragma once

#include "engine/engine.h"
#include "jobs/evaluate/ledger.h"
#include "jobs/priors.h"

namespace dcts {

/// Phase retrieval counts as solved above this PSNR. Wrong runs lie far below it.
inline constexpr double kSolvedPsnr = 22;

struct EvaluationPlan {
  std::filesystem::path faces;
  std::filesystem::path output;
  OperatorSpec op;  ///< a blur without a kernel gets another camera shake for each face
  double noise = 0;
  std::vector<Settings> samples;  ///< alike but for their seeds
  Prior prior;
  Overwrite overwrite = Overwrite::OwnOutput;
};

/// The pictures in and below the plan's folder, by name, less the evaluation's own. Throws Error if there are
/// none.
std::vector<std::filesystem::path> facesToEvaluate(const EvaluationPlan& plan);

/// Degrades, restores and scores faces into a folder, and goes on from what that folder holds. Failures are
/// thrown as Error.
class Evaluation {
 public:
  /// `engine` has the plan's prior loaded.
  Evaluation(EvaluationPlan plan, Engine& engine, Scorer::Files weights = Scorer::Files::installed());

  /// Adds a row for each sample of `face`, and returns how many of them had to be run. `notify` hears how a
  /// picture was framed.
  size_t add(const std::filesystem::path& face, const Observer& observer = {}, const Notify& notify = {});
  /// Writes scores.csv and summary.csv, of the rows that were added.
  void writeTables();

  const std::vector<ScoreRow>& rows() const { return rows_; }
  std::vector<MetricInfo> columns() const;

 private:
  bool isDone(const ScoreRow& row, const std::filesystem::path& picture) const;
  MetricValues valuesOf(const Result& result, const Image& truth);

  EvaluationPlan plan_;
  Engine& engine_;
  Scorer scorer_;
  Ledger ledger_;
  std::vector<ScoreRow> rows_;
};

}  // namespace dcts
