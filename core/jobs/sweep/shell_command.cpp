#include "jobs/sweep/shell_command.h"

#include <QCryptographicHash>
#include <algorithm>

#include "base/atomic_file.h"
#include "base/error.h"
#include "jobs/measurement_archive.h"
#include "jobs/outputs.h"

namespace dcts {
namespace {

std::string flagWith(std::string_view key, std::string_view value) {
  return text(" --", key, ' ', shellQuoted(value));
}

std::string priorFlags(const Prior& prior) {
  const PriorSource& source = prior.source;
  return flagWith("prior", priorArgument(prior)) +
         (source.prediction ? flagWith("prediction", kPredictionKeys.at(size_t(*source.prediction))) : "") +
         (source.schedule ? flagWith("schedule", kScheduleKeys.at(size_t(*source.schedule))) : "");
}

/// Returns the file as a word of the command.
std::string keptMeasurement(const std::string& name, const Measurement& measurement,
                            const std::filesystem::path& folder) {
  QCryptographicHash hash(QCryptographicHash::Sha256);
  const Arrays arrays = toArchive(measurement);
  for (const auto& [key, array] : arrays)
    hash.addData(QByteArrayView(reinterpret_cast<const char*>(array.values.data()),
                                qsizetype(array.values.size() * sizeof(float))));
  const std::filesystem::path file =
      std::filesystem::absolute(folder) / text(fileStem(name), '-', keyOf(measurement.op.task), '-',
                                               hash.result().toHex().left(12).toStdString(), ".npz");
  makeFolder(folder);
  writeAtomically(file, encodeNpz(arrays));
  std::error_code unsupported;  // the measurement contains its original, which may be private
  permissions(file, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write, unsupported);
  return ' ' + shellQuoted(file.string());
}

}  // namespace

std::string shellQuoted(std::string_view word) {
  const auto harmless = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           std::string_view("-_./,=").find(c) != std::string_view::npos;
  };
  if (!word.empty() && word[0] != '=' && std::ranges::all_of(word, harmless)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

std::string commandFor(const RunRecord& run, const std::filesystem::path& folder) {
  std::string command = "dcts restore" + keptMeasurement(run.input, *run.measurement, folder);
  for (const Fact& fact : factsOf(run.recipe)) {
    if (fact.key == "prior") break;  // the rest is the prior's, which may need its whole path
    command += flagWith(fact.key, fact.value);
  }
  return command + priorFlags(run.recipe.prior) + " -o restored/";
}

std::string commandFor(const Sweep& sweep, const std::filesystem::path& folder) {
  const SweepPlan& plan = sweep.plan();
  const SamplingChoice& sampling = plan.sampling;
  std::string command = "dcts sweep";
  for (const SweepInput& input : plan.inputs)
    command += keptMeasurement(input.name, *input.measurement, folder);
  for (const SweepAxis& axis : plan.axes)
    command += flagWith("vary", text(axis.variable->key, '=', listOfValues(axis.values, ",")));
  if (sampling.presetName) command += flagWith("preset", *sampling.presetName);
  if (sampling.sampler && !sweep.varies("sampler")) command += flagWith("sampler", keyOf(*sampling.sampler));
  if (sampling.solver && !sweep.varies("solver")) command += flagWith("solver", keyOf(*sampling.solver));
  for (const auto& [key, value] : sampling.overrides)
    if (!sweep.varies(key)) command += flagWith(key, exactNumber(value));
  if (plan.assumedNoise && !sweep.varies("noise"))
    command += flagWith("noise", exactNumber(*plan.assumedNoise));
  if (plan.samples > 1) command += flagWith("samples", text(plan.samples));
  if (plan.equalCalls) command += flagWith("equal-calls", text(*plan.equalCalls));
  return command + priorFlags(plan.prior) + " -o sweep/";
}

}  // namespace dcts
