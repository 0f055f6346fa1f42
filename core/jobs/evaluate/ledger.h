#pragma once

#include <nlohmann/json.hpp>

#include "jobs/evaluate/score_table.h"
#include "jobs/outputs.h"

namespace dcts {

/// evaluation.json: the conditions of an evaluation, and every row that was ever made under them. While it
/// lives, no other program can use its folder. Failures are thrown as Error.
class Ledger {
 public:
  /// Throws UsageError, naming the differences, if `folder` holds rows of other conditions.
  Ledger(const std::filesystem::path& folder, nlohmann::json conditions,
         Overwrite overwrite = Overwrite::OwnOutput);

  /// Null if there is none.
  const ScoreRow* find(const std::string& input, int seed) const;
  /// Takes the place of the rows with the same input and seed. It saves once a hundredth of all rows are new.
  void record(std::span<const ScoreRow> rows);
  void save();

 private:
  void read();

  std::filesystem::path file_;
  std::optional<FileLock> lock_;
  nlohmann::json conditions_;
  std::map<std::pair<std::string, int>, ScoreRow> rows_;
  size_t unsaved_ = 0;
};

}  // namespace dcts
