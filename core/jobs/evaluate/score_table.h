#pragma once

// The rows of an evaluation, and the tables that are made of them.

#include <optional>
#include <span>

#include "jobs/scorer.h"

namespace dcts {

/// One run on one face.
struct ScoreRow {
  std::string input;   ///< its path below the folder of faces
  std::string sha256;  ///< of its file
  int noiseSeed = 0;   ///< draws the measurement's noise and any camera shake, as degrade's --seed does
  int seed = 0;        ///< the sampler's
  std::string output;  ///< its picture's path below the evaluation's folder
  MetricValues values;
};

struct ColumnSummary {
  MetricInfo column;
  double mean = 0;
  std::optional<double> standardError;  ///< needs two faces
  int faces = 0;
};

/// For each column that has values. A face's samples share its difficulty, so they are averaged first, and
/// the standard error is that of the mean over faces.
std::vector<ColumnSummary> summarize(std::span<const ScoreRow> rows, std::span<const MetricInfo> columns);

std::string scoresCsv(std::span<const ScoreRow> rows, std::span<const MetricInfo> columns);
std::string summaryCsv(std::span<const ColumnSummary> summary);
/// For people, and valid Markdown.
std::string summaryTable(std::span<const ColumnSummary> summary);

}  // namespace dcts
