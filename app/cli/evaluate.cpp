#include <iostream>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/force_flag.h"
#include "cli/operator_flags.h"
#include "cli/prior_flags.h"
#include "cli/sampling_flags.h"
#include "common/progress_bar.h"
#include "jobs/evaluate/evaluation.h"
#include "jobs/metric_models.h"

namespace dcts {
namespace {

struct EvaluateFlags {
  std::string faces;
  std::string output;
  Overwrite overwrite = Overwrite::OwnOutput;
  int limit = std::numeric_limits<int>::max();
  OperatorFlags op;
  SamplingFlags sampling;
  PriorFlags prior;
};

EvaluationPlan evaluationPlan(const EvaluateFlags& flags) {
  const ImportChoices choices = flags.op.load();
  const OperatorSpec op = operatorOf(choices);
  const double noise = choices.noise.value_or(kDefaultNoise);
  return {flags.faces,        flags.output,   op, noise, flags.sampling.resolve(op.task, noise),
          flags.prior.find(), flags.overwrite};
}

/// Returns how many faces failed.
size_t evaluateEach(Evaluation& evaluation, const std::vector<std::filesystem::path>& faces) {
  ProgressBar bar("evaluate");
  const Notify print = [&](const std::string& line) { bar.print(line); };
  size_t failures = 0;
  size_t kept = 0;
  for (size_t i = 0; i < faces.size(); ++i) {
    // Faces that were done before take no time, so they stay out of the time left.
    const auto progress = [&](int done, int total) {
      bar.update((double(i - kept) + double(done) / total) / double(faces.size() - kept),
                 text("face ", i + 1, " of ", faces.size()));
    };
    try {
      if (evaluation.add(faces[i], {.progress = progress}, print) == 0)
        ++kept;
      else
        evaluation.writeTables();
    } catch (const UsageError&) {
      throw;
    } catch (const Error& error) {
      print(error.what());
      ++failures;
    }
  }
  if (kept > 0) print(text(kept, " of ", faces.size(), " faces were done already."));
  return failures;
}

void printSummary(const Evaluation& evaluation, Task task) {
  const std::vector<ScoreRow>& rows = evaluation.rows();
  if (rows.empty()) return;
  std::cout << summaryTable(summarize(rows, evaluation.columns()));
  if (task != Task::Phase) return;
  const auto runsThatAre = [&](const char* key) {
    return std::ranges::count_if(rows, [&](const ScoreRow& row) { return row.values.at(key) != 0; });
  };
  std::cout << '\n'
            << runsThatAre("solved") << " of " << rows.size() << " runs are solved (above " << kSolvedPsnr
            << " dB), and " << runsThatAre("doubtful") << " marked as doubtful.\n";
}

void runEvaluate(const EvaluateFlags& flags) {
  const EvaluationPlan plan = evaluationPlan(flags);
  std::vector<std::filesystem::path> faces = facesToEvaluate(plan);
  faces.resize(std::min<size_t>(faces.size(), flags.limit));
  Engine engine(flags.prior.engine);
  loadAndVet(engine, plan.prior);
  Evaluation evaluation(plan, engine);
  for (const MetricModel& model : metricModels())
    if (model.files().empty())
      std::cerr << "The column " << model.name << " is left out: \"dcts models get " << model.name
                << "\" downloads its " << megabytes(model.bytes()) << ".\n";

  const size_t failures = evaluateEach(evaluation, faces);
  evaluation.writeTables();
  printSummary(evaluation, plan.op.task);
  if (failures > 0) throw Error(text(failures, " of ", faces.size(), " faces failed, and are in no table."));
}

}  // namespace

void addEvaluateCommand(CLI::App& app) {
  const auto flags = std::make_shared<EvaluateFlags>();
  CLI::App& command = *app.add_subcommand("evaluate", "Degrade, restore and score a folder of faces");
  command.add_option("faces", flags->faces, "The originals. Each is framed as degrade frames it")
      ->type_name("FOLDER")
      ->required();
  command
      .add_option("-o,--output", flags->output,
                  "For scores.csv, summary.csv and the restored pictures. The same command resumes there")
      ->type_name("FOLDER")
      ->required();
  addForceFlag(command, flags->overwrite)
      ->description("Start again, and replace what the output directory holds");
  command.add_option("--limit", flags->limit, "Take only the first faces, by name")
      ->check(CLI::Range(1, flags->limit).description(""));
  flags->op.addTo(command, text("Default: ", kDefaultNoise));
  command.get_option("--task")->required();
  flags->sampling.addTo(command);
  flags->prior.addTo(command);
  command.footer(R"(Without a file for --kernel or --mask, each face gets another camera shake or mask.

Examples:
  dcts evaluate faces/ --task sr -o sr-fast
  dcts evaluate faces/ --task deblur --kernel psf.csv --sampler daps --limit 10 -o deblur-daps)");
  command.callback([flags] { runEvaluate(*flags); });
}

}  // namespace dcts
