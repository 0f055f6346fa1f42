#include "jobs/sweep/sweep_tables.h"

#include <algorithm>
#include <format>

#include "base/error.h"
#include "io/csv.h"

namespace dcts {
namespace {

/// Named cells. All rows of a table have the same names.
class TableRow {
 public:
  /// The first value under a name stands.
  void add(std::string_view name, const std::string& words) {
    if (std::ranges::count(names_, name) > 0) return;
    names_.emplace_back(name);
    cells_.push_back(csvText(words));
  }

  void addNumber(std::string_view name, std::optional<double> value) {
    names_.emplace_back(name);
    cells_.push_back(value ? std::format("{:.7g}", *value) : "");
  }

  void addMeasured(const Measured& measured) {
    for (const MeasureInfo& info : kMeasures) addNumber(info.key, measured.at(size_t(info.measure)));
  }

  /// What made it. `record` is null for a run that failed.
  void addOrigin(const std::string& input, const Recipe& recipe, const RunRecord* record) {
    add("denoiser_calls", record != nullptr ? text(record->result.denoiserCalls) : "");
    add("input", input);
    add("task", std::string(keyOf(recipe.op.task)));
    const std::vector<Fact> facts = factsOf(recipe);
    for (const SweepVariable& variable : sweepVariables()) {
      const auto fact = std::ranges::find(facts, variable.key, &Fact::key);
      add(variable.key, fact == facts.end() ? "" : fact->value);
    }
    add("method", describeDepartures({&recipe.settings, 1}));
    add("prior_sha256", record != nullptr ? record->priorSha256 : "");
    add("version", record != nullptr ? record->version : DCTS_VERSION);
  }

  void appendTo(std::string& table) const {
    if (table.empty()) table = listOfValues(names_, ",") + '\n';
    for (size_t i = 0; i < cells_.size(); ++i) table += cells_[i] + (i + 1 < cells_.size() ? ',' : '\n');
  }

 private:
  std::vector<std::string> names_;
  std::vector<std::string> cells_;
};

TableRow rowAt(const Sweep& sweep, const SweepOutcome& run, bool withFiles) {
  TableRow row;
  for (const Fact& fact : sweep.place(run.cell)) row.add(fact.key, fact.value);
  if (withFiles) row.add("output", run.error.empty() ? runFileName(sweep, run.cell, run.round) : "");
  return row;
}

void finishRow(TableRow row, const SweepResults& results, const SweepOutcome& run, std::string& table) {
  const Sweep& sweep = results.sweep();
  row.addOrigin(sweep.input(run.round).name, sweep.recipe(run.cell, run.round), run.record.get());
  row.add("error", run.error);
  row.appendTo(table);
}

}  // namespace

std::string runFileName(const Sweep& sweep, size_t cell, size_t round) {
  const SweepPlan& plan = sweep.plan();
  const std::vector<Fact> place = sweep.place(cell);
  std::string name;
  for (size_t axis = 0; axis < place.size(); ++axis) {
    const Fact& fact = place[axis];
    // Two priors' files may have one name.
    name += text(
        axis > 0 ? "_" : "", fact.key, '-',
        fact.key == "prior" ? text(sweep.indexOn(axis, cell) + 1, '-', fileStem(fact.value)) : fact.value);
  }
  if (plan.inputs.size() > 1) name += text("_input-", round % plan.inputs.size() + 1);
  if (plan.samples > 1) name += text("_sample-", round / plan.inputs.size() + 1);
  return name + ".png";
}

std::string cellTable(const SweepResults& results, bool withFiles) {
  const Sweep& sweep = results.sweep();
  std::string table;
  for (size_t cell = 0; cell < sweep.cells(); ++cell) {
    const SweepOutcome* run = results.outcome(cell);
    if (run == nullptr) continue;
    TableRow row = rowAt(sweep, *run, withFiles);
    for (const MeasureInfo& info : kMeasures) {
      const std::optional<Statistic>& statistic = results.statistics(info.measure)[cell];
      row.addNumber(info.key, statistic ? std::optional(statistic->mean) : std::nullopt);
      if (sweep.rounds() > 1)
        row.addNumber(text(info.key, "_se"),
                      statistic && statistic->count > 1 ? std::optional(statistic->error) : std::nullopt);
    }
    const std::optional<Statistic>& seconds = results.statistics(Measure::Seconds)[cell];
    row.add("runs", text(seconds ? seconds->count : 0));
    finishRow(std::move(row), results, *run, table);
  }
  return table;
}

std::string runTable(const SweepResults& results) {
  std::string table;
  for (const SweepOutcome& run : results.outcomes()) {
    TableRow row = rowAt(results.sweep(), run, true);
    row.addMeasured(run.measured);
    finishRow(std::move(row), results, run, table);
  }
  return table;
}

std::string runTable(const History& history) {
  std::string table;
  for (const RecordPointer& run : history.runs) {
    TableRow row;
    row.add("run", text(run->number));
    row.addMeasured(measureRun(run->result, *run->measurement));
    row.addOrigin(run->input, run->recipe, run.get());
    row.appendTo(table);
  }
  return table;
}

}  // namespace dcts
