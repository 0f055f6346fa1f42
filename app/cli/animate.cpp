#include <iostream>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/force_flag.h"
#include "cli/import_flags.h"
#include "cli/prior_flags.h"
#include "cli/sampling_flags.h"
#include "common/flags.h"
#include "common/progress_bar.h"
#include "jobs/facts.h"
#include "jobs/learn/film.h"

namespace dcts {
namespace {

struct AnimateFlags {
  std::string input;
  std::string output;
  Overwrite overwrite = Overwrite::OwnOutput;
  bool wholeRun = false;
  bool dark = false;
  std::optional<int> step;
  std::optional<std::optional<learn::StepPart>> opened;
  bool onPlane = false;
  bool exact = false;
  bool withRefresh = false;
  ImportFlags measurement;
  SamplingFlags sampling;
  PriorFlags prior;
};

/// Both return what the film says about the paper.
std::string animatePlane(const AnimateFlags& flags, OutputFile& output) {
  plane::Scene scene{.exactMoment = flags.exact, .wholeRun = flags.wholeRun};
  scene.settings = flags.sampling.appliedTo(scene.settings);
  scene.reading.noise = flags.measurement.op.given.noise.value_or(scene.reading.noise);
  validate(scene);
  const learn::PlaneSlide slide{std::make_shared<const plane::Outcome>(scene), {}, 1, flags.withRefresh};
  output.write([&](const auto& file) { saveFilm(file, slide, flags.dark); });
  return learn::describeDepartures(scene);
}

std::string animateFace(const AnimateFlags& flags, OutputFile& output) {
  const auto measurement =
      std::make_shared<const Measurement>(readMeasurement(flags.input, flags.measurement.load()));
  const Task task = measurement->op.task;
  const SamplingFlags& sampling = flags.sampling;
  Settings settings = sampling.presetName
                          ? sampling.settingsFor(task, measurement->noise)
                          : sampling.appliedTo(learn::lessonSettings(task, measurement->noise));
  settings.solver = sampling.solver.value_or(Solver::Paper);
  settings.runs = 1;

  learn::FaceFilm film{{measurement, settings},
                       flags.prior.find(),
                       {},
                       flags.opened.has_value(),
                       flags.opened.value_or(std::nullopt)};
  if (!flags.wholeRun) film.outer = flags.step ? *flags.step - 1 : learn::tellingOuterStep(settings);
  Trace trace(film.job);
  const int calls = film.stepsDue().back() + 1;
  Engine engine(flags.prior.engine);
  engine.loadPrior(film.prior.source);
  {
    ProgressBar bar("Sampling");
    film.shoot(engine, trace, [&] {
      bar.update(double(trace.reached()) / calls, text("call ", trace.reached(), " of ", calls));
    });
  }
  output.write([&](const auto& file) { saveFilm(file, film, flags.dark); }, {{flags.input}});
  return describeDepartures({&settings, 1});
}

void runAnimate(const AnimateFlags& flags) {
  if (flags.input.empty() && !flags.onPlane) throw UsageError("Name a measurement, or pass --plane.");
  learn::requireFilmSuffix(flags.output);
  OutputFile output(
      flags.output,
      flags.measurement.op.filesReadWith({flags.input, flags.measurement.truthFile, flags.prior.name}),
      flags.overwrite);
  const std::string departures = flags.onPlane ? animatePlane(flags, output) : animateFace(flags, output);
  std::cerr << "Wrote " << flags.output << ". " << departures << '\n';
}

}  // namespace

void addAnimateCommand(CLI::App& app) {
  const auto flags = std::make_shared<AnimateFlags>();
  CLI::App& command = *app.add_subcommand("animate", "Film an inner flow or a run, for slides");
  CLI::Option* input =
      command.add_option("input", flags->input, "A measurement, as for restore")->type_name("FILE");
  command.add_option("-o,--output", flags->output, "A .gif, an .mp4, or a .png for a film strip")
      ->type_name("FILE")
      ->required();
  addForceFlag(command, flags->overwrite);
  CLI::Option* run = command.add_flag("--run", flags->wholeRun, "The whole run, in place of one inner flow");
  CLI::Option* step =
      command.add_option("--step", flags->step, "The outer step, from 1 (default: the one near σ = 0.45)")
          ->excludes(run);
  Choices<std::optional<learn::StepPart>> parts{{"all", {}}};
  for (const auto& [key, part] : choicesOf<learn::StepPart>(learn::kStepPartKeys))
    parts.emplace_back(key, part);
  CLI::Option* open = addChoice(command, "--open", flags->opened, parts,
                                "Animate with the equations: all parts, or one of them large")
                          ->excludes(run);
  command.add_flag("--dark", flags->dark, "On a dark ground");
  CLI::Option* plane =
      command.add_flag("--plane", flags->onPlane, "Particles in two dimensions, in place of a face")
          ->excludes(input, step, open);
  command.add_flag("--exact", flags->exact, "The exact moment in place of the paper's (9)")->needs(plane);
  command.add_flag("--with-refresh", flags->withRefresh, "Point refresh's particles too")->needs(plane);
  flags->measurement.addTo(command);
  flags->sampling.addTo(command);
  flags->prior.addTo(command);
  for (const char* flag : {"--runs", "--samples"}) command.remove_option(command.get_option(flag));
  command.get_option("--preset")
      ->description("Sets all of the flags below (default: the lesson of docs/learn.md)")
      ->excludes(plane);
  command.get_option("--solver")->excludes(plane);
  command.footer(R"(The solver is the paper's unless --solver says otherwise.

Examples:
  dcts animate shaken.npz -o flow.gif
  dcts animate shaken.npz --step 5 --inner-steps 16 --open all -o step.mp4
  dcts animate shaken.npz --run --preset paper -o strip.png
  dcts animate --plane --exact --with-refresh -o variance.gif)");
  command.callback([flags] { runAnimate(*flags); });
}

}  // namespace dcts
