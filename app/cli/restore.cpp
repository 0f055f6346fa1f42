#include <iostream>
#include <nlohmann/json.hpp>
#include <print>

#include "cli/commands.h"
#include "cli/restore_photos.h"
#include "common/progress_bar.h"
#include "io/file.h"
#include "jobs/display.h"
#include "jobs/outputs.h"
#include "jobs/result_file.h"

namespace dcts {
namespace {

using Json = nlohmann::ordered_json;

/// What all inputs share.
class Restorer {
 public:
  explicit Restorer(const RestoreFlags& flags)
      : flags_(flags),
        outputs_(flags.output, flags.filesRead(), flags.inputs.size(), flags.overwrite),
        given_(flags.measurement.load()),
        prior_(flags.prior.find()),
        engine_(flags.prior.engine) {}

  /// Returns the input's line of JSON.
  Json restore(const std::string& input, const std::string& label) {
    const auto measurement = std::make_shared<const Measurement>(readMeasurement(input, given_));
    std::vector<Job> jobs;
    std::vector<int> seeds;
    for (const Settings& settings : flags_.sampling.resolve(measurement->op.task, measurement->noise)) {
      jobs.push_back({measurement, settings});
      seeds.push_back(settings.seed);
    }
    std::vector<OutputFile> files = outputs_.prepareFiles(input, seeds);
    loadPrior();
    const std::vector<Result> results = sample(jobs, label);

    const Origin origin = originOf(std::filesystem::path(input).filename(), *measurement);
    const auto recipeOf = [&](const Job& job) {
      return Recipe{measurement->op, measurement->noise, job.settings, prior_, origin};
    };
    Json samples;
    double seconds = 0;
    int calls = 0;
    for (size_t i = 0; i < results.size(); ++i) {
      files[i].write([&](const auto& file) { saveResult(file, results[i].image, recipeOf(jobs[i])); },
                     {{input}});
      samples.push_back(announce(files[i].getPath().string(), results[i], seeds[i]));
      seconds += results[i].seconds;
      calls += results[i].denoiserCalls;
    }
    Json line{{"input", input}};
    line.update(samples.front());
    line.erase("seed");
    line.update(
        {{"seconds", seconds}, {"denoiser_calls", calls}, {"settings", toJson(recipeOf(jobs.front()))}});
    if (samples.size() > 1) line["samples"] = samples;
    const auto warning = residualWarning(results.front().residual, measurement->noise);
    if (results.front().doubtful) {
      line["warning"] = kDoubtfulWarning;
    } else if (warning) {
      std::cerr << input << ": " << *warning << '\n';
      line["warning"] = *warning;
    }
    return line;
  }

 private:
  /// Tells the person of a saved result, and returns the same as JSON.
  static Json announce(const std::string& file, const Result& result, int seed) {
    Json sample{
        {"output", file}, {"seed", seed}, {"residual", result.residual}, {"doubtful", result.doubtful}};
    if (result.psnr) sample["psnr"] = *result.psnr;
    std::println(stderr, "Wrote {}: {} calls in {:.2f} s{}.", file, result.denoiserCalls, result.seconds,
                 result.psnr ? std::format(", PSNR {:.2f} dB", *result.psnr) : "");
    if (result.doubtful) std::cerr << file << ": " << kDoubtfulWarning << '\n';
    return sample;
  }

  void loadPrior() {
    if (!loaded_) loadAndVet(engine_, prior_);
    loaded_ = true;
  }

  std::vector<Result> sample(const std::vector<Job>& jobs, const std::string& label) {
    ProgressBar bar(label);
    return engine_.restore(jobs, {.progress = [&](int done, int total) {
                             bar.update(double(done) / total, text("call ", done, " of ", total));
                           }});
  }

  const RestoreFlags& flags_;
  Outputs outputs_;
  ImportChoices given_;
  Prior prior_;
  Engine engine_;
  bool loaded_ = false;
};

/// Finds what is wrong with the flags before any file is read.
void checkRestoreUsage(const RestoreFlags& flags) {
  const OperatorFlags& op = flags.measurement.op;
  flags.sampling.resolve(op.given.task.value_or(Task::Colorize), kDefaultNoise);
  const bool archives =
      std::ranges::any_of(flags.inputs, [](const auto& input) { return suffixOf(input) == "npz"; });
  const Parameter* pattern = op.given.task ? infoOf(*op.given.task).pattern() : nullptr;
  if (pattern != nullptr && !op.patternFiles.contains(pattern->key) && !archives)
    throw UsageError(text(pattern->whyNeeded, " Name its file with --", pattern->key, "."));
}

void runRestore(const RestoreFlags& flags) {
  checkRestoreUsage(flags);
  const auto print = [&](const Json& line) {
    if (flags.json) std::cout << line.dump(-1, ' ', false, Json::error_handler_t::replace) << std::endl;
  };
  const auto printFailure = [&](const std::string& input, const Error& error) {
    print({{"input", input}, {"output", nullptr}, {"error", error.what()}});
  };

  std::optional<Restorer> restorer;
  try {
    restorer.emplace(flags);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    for (const std::string& input : flags.inputs) printFailure(input, error);
    throw;
  }

  const size_t count = flags.inputs.size();
  size_t failures = 0;
  for (size_t i = 0; i < count; ++i) {
    const std::string& input = flags.inputs[i];
    const std::string name = std::filesystem::path(input).filename().string();
    try {
      print(restorer->restore(input, count > 1 ? text(i + 1, '/', count, ' ', name) : name));
    } catch (const Error& error) {
      printFailure(input, error);
      if (count == 1) throw;
      std::cerr << error.what() << '\n';
      ++failures;
    }
  }
  if (failures > 0) throw Error(text(failures, " of ", count, " inputs failed."));
}

}  // namespace

void addRestoreCommand(CLI::App& app) {
  const auto flags = std::make_shared<RestoreFlags>();
  CLI::App& command =
      *app.add_subcommand("restore", "Restore the faces in photos, or a face from each measurement");
  command
      .add_option("inputs", flags->inputs,
                  "Photos, or folders of them; an .npz from degrade; or, with --task, an array or a picture")
      ->type_name("FILE")
      ->required();
  command
      .add_option("-o,--output", flags->output,
                  "A picture, an unclipped .npy, or a folder, in which nothing is replaced")
      ->type_name("FILE|FOLDER/")
      ->required();
  addForceFlag(command, flags->overwrite);
  command.add_flag("--json", flags->json, "Print a line of JSON for each input");
  flags->measurement.addTo(command);
  flags->photo.addTo(command);
  flags->sampling.addTo(command);
  flags->prior.addTo(command);
  command.footer(
      R"(Unless given, --factor and --oversample follow from the shape, and --gray-weights is luma for a
picture and even for an array.

Examples:
  dcts restore grandmother.jpg -o restored.jpg
  dcts restore scans/ --correct-fading -o scans/Restored/
  dcts restore cracked.tif --mask cracks.png -o mended.tif
  dcts restore small.npz -o face.png
  dcts restore gray.png --task colorize --samples 4 -o colours/
  dcts restore blurred.npy --task deblur --kernel psf.csv --preset paper --kappa 1 -o sharp.png
  dcts restore *.npz -o results/ --json)");
  command.callback(
      [flags, &command] { arePhotos(*flags, command) ? restorePhotos(*flags) : runRestore(*flags); });
}

}  // namespace dcts
