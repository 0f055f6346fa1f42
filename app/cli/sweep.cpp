#include <iostream>

#include "cli/commands.h"
#include "cli/force_flag.h"
#include "cli/import_flags.h"
#include "cli/prior_flags.h"
#include "cli/sampling_flags.h"
#include "common/interrupt.h"
#include "common/progress_bar.h"
#include "io/image_file.h"
#include "jobs/sweep/sweep_directory.h"
#include "jobs/sweep/sweep_report.h"
#include "jobs/sweep/sweep_runner.h"

namespace dcts {
namespace {

struct SweepFlags {
  std::vector<std::string> inputs;
  std::vector<std::string> vary;
  std::optional<int> equalCalls;
  std::string output;
  Overwrite overwrite = Overwrite::OwnOutput;
  std::string sheet;
  ImportFlags measurement;
  SamplingFlags sampling;
  PriorFlags prior;
};

SweepPlan sweepPlanOf(const SweepFlags& flags) {
  SweepPlan plan{{}, flags.sampling, {}, {}, flags.sampling.samples, flags.equalCalls};
  for (const std::string& entry : flags.vary) {
    const size_t sign = entry.find('=');
    if (sign == std::string::npos)
      throw UsageError(
          text("--vary takes a setting and its values, such as kappa=0.25,1,4, not \"", entry, "\"."));
    plan.axes.push_back(parseAxis(sweepVariable(entry.substr(0, sign)), entry.substr(sign + 1)));
  }
  if (!flags.sheet.empty() && !hasImageSuffix(flags.sheet))
    throw UsageError(text("Cannot tell a format from the name ", flags.sheet, ". End it in .png or .jpg."));
  const ImportChoices given = flags.measurement.load();
  plan.prior = flags.prior.find();
  for (const std::string& input : flags.inputs)
    plan.inputs.push_back({std::filesystem::path(input).filename().string(),
                           std::make_shared<const Measurement>(readMeasurement(input, given))});
  return plan;
}

std::string describeOutcome(const Sweep& sweep, const SweepOutcome& run) {
  std::string line =
      plainFacts(sweep.label(run.cell)) + (sweep.rounds() > 1 ? text(", round ", run.round + 1) : "") + ":";
  for (const MeasureInfo& info : kMeasures)
    if (const auto value = run.measured.at(size_t(info.measure)))
      line += text("  ", info.label, ' ', formatMeasure(info.measure, *value).toStdString());
  return line + (run.error.empty() ? "" : " " + run.error);
}

void runSweep(const SweepFlags& flags) {
  const auto sweep = std::make_shared<const Sweep>(sweepPlanOf(flags));
  Engine engine(flags.prior.engine);
  std::vector<std::filesystem::path> inputs(flags.inputs.begin(), flags.inputs.end());
  std::ranges::copy(flags.measurement.op.filesReadWith({flags.measurement.truthFile, flags.prior.name}),
                    std::back_inserter(inputs));
  SweepDirectory directory(flags.output, flags.sheet, *sweep, inputs, flags.overwrite);
  SweepResults results(sweep);
  const auto saveSummary = [&] {
    if (results.outcomes().empty()) return;
    directory.saveSummary(results);
    std::cerr << "Wrote " << results.outcomes().size() << " runs, " << directory.getSheetPath().string()
              << " and " << (std::filesystem::path(flags.output) / "sweep.csv").string() << ". "
              << sweep->departures() << '\n';
  };
  size_t failures = 0;
  catchInterrupts();
  try {
    ProgressBar bar("Sweep");
    const auto keep = [&](SweepOutcome run) {
      if (run.record) directory.saveRun(*sweep, run);
      failures += run.record ? 0 : 1;
      bar.print(describeOutcome(*sweep, run));
      results.add(std::move(run));
    };
    std::stop_source stop;
    const auto advance = [&](double share) {
      if (interrupted()) stop.request_stop();
      bar.update(share);
    };
    SweepRunner(results).run(engine, {.outcome = keep, .progress = advance, .stop = stop.get_token()});
  } catch (const std::exception&) {
    saveSummary();
    throw;
  }
  saveSummary();
  if (failures > 0) throw Error(text(failures, " of ", results.outcomes().size(), " runs failed."));
}

}  // namespace

void addSweepCommand(CLI::App& app) {
  const auto flags = std::make_shared<SweepFlags>();
  CLI::App& command =
      *app.add_subcommand("sweep", "Restore a measurement over a grid of one or two settings");
  command
      .add_option("inputs", flags->inputs, "Measurements, as for restore. Scores are averaged over several")
      ->type_name("FILE")
      ->required();
  std::vector<std::string> keys;
  for (const SweepVariable& variable : sweepVariables()) keys.emplace_back(variable.key);
  command
      .add_option("--vary", flags->vary,
                  "Once or twice: a list, or A..B:N for N values, of one of " + listOfValues(keys, ", "))
      ->type_name("SETTING=VALUES")
      ->allow_extra_args(false)
      ->required();
  command
      .add_option("--equal-calls", flags->equalCalls,
                  "Choose each cell's L (or M, if L varies) for about N denoiser calls")
      ->check(CLI::Range(1, Sweep::kMaxCalls).description(""))
      ->type_name("N");
  command.add_option("-o,--output", flags->output, "For each run's picture, sheet.png and sweep.csv")
      ->type_name("FOLDER")
      ->required();
  addForceFlag(command, flags->overwrite)->description("Delete another sweep in the output directory");
  command.add_option("--sheet", flags->sheet, "Write the sheet here instead, as its ending says")
      ->type_name("FILE");
  flags->measurement.addTo(command);
  flags->sampling.addTo(command);
  flags->prior.addTo(command);
  command.footer(
      R"(A cell is what restore makes with the same flags and the cell's values. Ctrl+C keeps what is done.

Examples:
  dcts sweep shaken.npz --vary kappa=0.25,1,4 --vary outer-steps=4,8 -o grid/
  dcts sweep *.npz --vary inner-steps=1,2,4,8 --equal-calls 32 --samples 3 --solver paper -o texture/
  dcts sweep gray.npz --vary seed=0..7 -o samples/)");
  command.callback([flags] { runSweep(*flags); });
}

}  // namespace dcts
