#include "jobs/evaluate/score_table.h"

#include <cmath>
#include <format>
#include <valarray>

#include "base/error.h"
#include "io/csv.h"

namespace dcts {
namespace {

std::valarray<double> meansByFace(std::span<const ScoreRow> rows, std::string_view key) {
  std::map<std::string, std::pair<double, int>> sums;
  for (const ScoreRow& row : rows)
    if (const auto value = row.values.find(key); value != row.values.end()) {
      sums[row.input].first += value->second;
      ++sums[row.input].second;
    }
  std::valarray<double> means(sums.size());
  size_t i = 0;
  for (const auto& [input, sum] : sums) means[i++] = sum.first / sum.second;
  return means;
}

std::string inFull(double value) {
  return std::format("{:.8g}", value);
}

}  // namespace

std::vector<ColumnSummary> summarize(std::span<const ScoreRow> rows, std::span<const MetricInfo> columns) {
  std::vector<ColumnSummary> summary;
  for (const MetricInfo& column : columns) {
    const std::valarray<double> means = meansByFace(rows, column.key);
    const int n = int(means.size());
    if (n == 0) continue;
    ColumnSummary line{column, means.sum() / n, {}, n};
    if (n > 1) line.standardError = std::sqrt(std::pow(means - line.mean, 2.0).sum() / (n - 1) / n);
    summary.push_back(line);
  }
  return summary;
}

std::string scoresCsv(std::span<const ScoreRow> rows, std::span<const MetricInfo> columns) {
  std::string csv = "input,noise_seed,seed";
  for (const MetricInfo& column : columns) csv += text(',', column.key);
  csv += ",output\n";
  for (const ScoreRow& row : rows) {
    csv += text(csvText(row.input), ',', row.noiseSeed, ',', row.seed);
    for (const MetricInfo& column : columns) {
      const auto value = row.values.find(column.key);
      csv += text(',', value == row.values.end() ? "" : inFull(value->second));
    }
    csv += text(',', csvText(row.output), '\n');
  }
  return csv;
}

std::string summaryCsv(std::span<const ColumnSummary> summary) {
  std::string csv = "score,mean,standard_error,faces\n";
  for (const auto& [column, mean, error, faces] : summary)
    csv += text(column.key, ',', inFull(mean), ',', error ? inFull(*error) : "", ',', faces, '\n');
  return csv;
}

std::string summaryTable(std::span<const ColumnSummary> summary) {
  const auto line = [](std::string_view label, const auto& mean, const auto& error, const auto& faces) {
    return std::format("| {:14} | {:>8} | {:>14} | {:>5} |\n", label, mean, error, faces);
  };
  std::string table = line("score", "mean", "standard error", "faces") +
                      "|----------------|---------:|---------------:|------:|\n";
  for (const ColumnSummary& each : summary) {
    const auto rounded = [&](double value) { return std::format("{:.{}f}", value, each.column.decimals); };
    table += line(each.column.label, rounded(each.mean),
                  each.standardError ? rounded(*each.standardError) : "", each.faces);
  }
  return table;
}

}  // namespace dcts
