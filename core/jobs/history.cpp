#include "jobs/history.h"

#include <algorithm>

namespace dcts {
namespace {

bool sameRun(const RunRecord& a, const RunRecord& b) {
  return a.recipe.settings == b.recipe.settings && a.recipe.noise == b.recipe.noise &&
         a.recipe.prior == b.recipe.prior && a.priorSha256 == b.priorSha256 && a.version == b.version &&
         sameMeasurement(*a.measurement, *b.measurement) && a.measurement->truth == b.measurement->truth;
}

}  // namespace

Job jobFor(const Recipe& recipe, const std::shared_ptr<const Measurement>& measurement) {
  if (recipe.noise == measurement->noise) return {measurement, recipe.settings};
  auto assumed = std::make_shared<Measurement>(*measurement);
  assumed->noise = recipe.noise;
  return {assumed, recipe.settings};
}

RunRecord stamped(RunRecord record) {
  record.priorSha256 = sha256Of(record.recipe.prior);
  record.version = DCTS_VERSION;
  return record;
}

bool sameMeasurement(const Measurement& a, const Measurement& b) {
  return &a == &b || (a.op == b.op && a.y == b.y);
}

RecordPointer History::add(RunRecord record) {
  for (const RecordPointer& earlier : runs)
    if (sameRun(*earlier, record)) return earlier;
  record.number = runs.empty() ? 1 : runs.back()->number + 1;
  if (runs.size() >= kMaxRuns)
    runs.erase(std::ranges::find_if(runs, [&](const RecordPointer& run) { return !isPinned(run->number); }));
  return runs.emplace_back(std::make_shared<const RunRecord>(std::move(record)));
}

RecordPointer History::find(int number) const {
  const auto found = std::ranges::find(runs, number, &RunRecord::number);
  return found == runs.end() ? nullptr : *found;
}

void History::remove(int number) {
  std::erase_if(runs, [number](const RecordPointer& run) { return run->number == number; });
  std::erase(pinned, number);
}

bool History::isPinned(int number) const {
  return std::ranges::count(pinned, number) > 0;
}

std::string History::pinLetter(const RunRecord& run) const {
  for (size_t i = 0; i < pinned.size(); ++i)
    if (const RecordPointer kept = find(pinned[i]); kept && sameRun(*kept, run)) return i == 0 ? "A" : "B";
  return {};
}

void History::setPinned(int number, bool pin) {
  if (pin == isPinned(number) || !find(number)) return;
  if (!pin) {
    std::erase(pinned, number);
    return;
  }
  if (pinned.size() >= kMaxPins) pinned.pop_back();
  pinned.push_back(number);
}

}  // namespace dcts
