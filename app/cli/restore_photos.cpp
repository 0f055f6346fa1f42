#include "cli/restore_photos.h"

#include <future>
#include <iostream>
#include <nlohmann/json.hpp>

#include "common/progress_bar.h"
#include "io/file.h"
#include "jobs/album/photo_batch.h"
#include "jobs/album/photo_json.h"
#include "jobs/outputs.h"

namespace dcts {
namespace {

namespace fs = std::filesystem;

bool isFolder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool isPhotoOrFolder(const fs::path& input) try {
  return isFolder(input) || imageSuffixes().contains(QString::fromStdString(suffixOf(input))) ||
         isImageFile(input);
} catch (const Error&) {
  return false;
}

bool isNamedAsArray(const fs::path& input) {
  return QStringList{"npz", "npy", "pt", "pth", "safetensors"}.contains(
      QString::fromStdString(suffixOf(input)));
}

/// One run of the command. With --samples, each photo has a report for each seed.
class PhotoCommand {
 public:
  explicit PhotoCommand(const RestoreFlags& flags) : flags_(flags), engine_(flags.prior.engine) {
    for (const Settings& settings : flags.sampling.resolve(Task::Photo, kDefaultNoise))
      seeds_.push_back(settings.seed);
    try {
      wishes_ = flags.photo.load(flags.measurement.op, flags.sampling);
      prior_ = flags.prior.find();
    } catch (const UsageError&) {
      throw;
    } catch (const Error& error) {
      failAll(error);
    }
  }

  void intoFile() {
    const fs::path input = flags_.inputs.front();
    if (isFolder(input))
      throw UsageError("A folder of photos needs a folder for its results. End its name with a slash.");
    if (flags_.photo.format)
      throw UsageError("--format is for a folder of results. A file's format follows its name.");
    requirePhotoSuffix(flags_.output);
    const Outputs outputs(flags_.output, flags_.filesRead(), flags_.inputs.size(), flags_.overwrite);
    std::vector<PhotoReport> reports;
    try {
      std::vector<OutputFile> files = outputs.prepareFiles(input, seeds_);
      const PhotoFile photo = readPhoto(input);
      for (size_t i = 0; i < files.size(); ++i)
        reports.push_back(restoreInto(files[i], photo, wishesFor(seeds_[i])));
    } catch (const Error& error) {
      failAll(error);
    }
    ProgressBar bar({});
    announce(reports, bar);
  }

  void intoFolder() {
    const std::vector<fs::path> inputs(flags_.inputs.begin(), flags_.inputs.end());
    const Gathering found = gatherPhotos(inputs, flags_.output);
    for (const std::string& warning : found.warnings) std::cerr << warning << '\n';
    for (const auto& [path, reason] : found.skipped)
      std::cerr << "Skipped " << path.string() << ": " << reason << ".\n";
    if (found.outputCount > 0)
      std::cerr << "Results of earlier batches left out: " << found.outputCount << ".\n";
    if (found.photos.empty()) throw Error("There are no photos to restore.");
    try {
      loadNetwork();
    } catch (const Error& error) {
      failAll(error);
    }
    std::vector<PhotoBatch> batches;
    batches.reserve(seeds_.size());
    for (const int seed : seeds_)
      batches.emplace_back(BatchRequest{found.photos, flags_.output, wishesFor(seed), prior_,
                                        flags_.photo.format.value_or(""),
                                        seeds_.size() > 1 ? text("-seed", seed) : ""});
    std::vector<PhotoReport> firsts;
    for (ProgressBar bar("Photos"); !batches.front().finished();) {
      const auto show = [&](const BatchProgress& progress) {
        bar.update(progress.share, text(progress.photo + 1, '/', found.photos.size(), ' ',
                                        found.photos[progress.photo].name.string()));
      };
      std::vector<PhotoReport> reports;
      reports.reserve(batches.size());
      for (PhotoBatch& batch : batches) {
        reports.push_back(batch.restoreNext(engine_, show));
        for (const std::string& warning : batch.takeWarnings()) bar.print(warning);
      }
      firsts.push_back(announce(reports, bar));
    }
    sumUp(firsts);
  }

 private:
  /// The one that every face needs.
  void loadNetwork() {
    if (usesLearnedMoment(wishes_.sampling, prior_))
      engine_.loadPrior(findNetwork(wishes_.options).source);
    else
      loadAndVet(engine_, prior_);
  }

  PhotoWishes wishesFor(int seed) const {
    PhotoWishes wishes = wishes_;
    if (seed != 0) wishes.changes.insert(wishes.changes.begin(), {0, "seed", double(seed)});
    return wishes;
  }

  PhotoReport restoreInto(OutputFile& output, const PhotoFile& photo, const PhotoWishes& wishes) {
    const fs::path input = flags_.inputs.front();
    ProgressBar bar(input.filename().string());
    // The faces are sought while the prior loads.
    auto planning = std::async(std::launch::async, [&] {
      return namingFile(input, [&] { return planPhoto(photo.pixels, wishes); });
    });
    if (!std::exchange(loaded_, true)) loadNetwork();
    const PhotoPlan plan = planning.get();
    const auto results =
        runFaces(engine_, prior_, photo.pixels, plan, [&](double share) { bar.update(share); });
    PhotoReport report = reportOf(plan, results);
    report.input = input;
    report.output = output.getPath();
    const PhotoFile result = composeResult(photo, plan, results, prior_, {}, &engine_);
    output.write([&](const fs::path& file) { report.losses = saveResult(file, result); },
                 {{input}, getModificationTime(input)});
    return report;
  }

  void print(const nlohmann::ordered_json& line) const {
    if (flags_.json)
      std::cout << line.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) << std::endl;
  }

  /// Call it while handling `error`.
  [[noreturn]] void failAll(const Error& error) const {
    for (const std::string& input : flags_.inputs)
      print(toJson(PhotoReport{.input = input, .error = error.what()}, prior_));
    throw;
  }

  /// What the person may want to know of a photo that was saved.
  std::vector<std::string> remarksOn(const PhotoReport& report) const {
    std::vector<std::string> remarks = report.losses;
    const PhotoOptions& options = report.plan.options;
    if (options.colour.tone == Tone::Faded && !options.correctFading)
      remarks.emplace_back("Its colour looks faded. --correct-fading corrects the whole photo.");
    if (wishes_.options.correctFading && !options.correctFading)
      remarks.emplace_back(
          "It does not look faded, so its colour was not corrected. --tone faded overrules that.");
    if (wishes_.options.colorize && report.status == PhotoStatus::Restored)
      remarks.emplace_back(options.colorize
                               ? kColourCoverage
                               : "It has colour, so it was not colorized. --tone gray overrules that.");
    return remarks;
  }

  /// Returns the report that stands for the photo: a failure, or else the first.
  PhotoReport announce(const std::vector<PhotoReport>& reports, ProgressBar& bar) const {
    const auto failure = std::ranges::find(reports, PhotoStatus::Failed, &PhotoReport::status);
    const PhotoReport& first = failure != reports.end() ? *failure : reports.front();
    auto line = toJson(first, prior_);
    if (first.output.empty()) {
      bar.print(first.status == PhotoStatus::Failed ? first.error
                                                    : text(first.input.string(), ": ", first.summary(), '.'));
    } else {
      for (size_t i = 0; i < reports.size(); ++i) {
        const PhotoReport& report = reports[i];
        bar.print(text(report.input.string(), ": ", report.summary(),
                       report.corrected ? ", with your corrections" : "",
                       report.earlier ? ". Done earlier: " : ". Wrote ", report.output.string()));
        const auto own = toJson(report, prior_);
        if (reports.size() > 1) line["samples"].push_back({{"output", own["output"]}, {"seed", seeds_[i]}});
        if (i == 0) continue;
        line["seconds"] = line["seconds"].get<double>() + own["seconds"].get<double>();
        line["denoiser_calls"] = line["denoiser_calls"].get<int>() + own["denoiser_calls"].get<int>();
      }
      for (const std::string& remark : remarksOn(first)) bar.print("  " + remark);
      for (const ReviewItem& item : reviewOrder({&first, 1}))
        if (item.doubtful && item.face)
          bar.print(text("  Face ", *item.face + 1, ": ", first.faces[*item.face].restored.reason));
    }
    print(line);
    return first;
  }

  void sumUp(const std::vector<PhotoReport>& reports) const {
    const size_t failures = std::ranges::count(reports, PhotoStatus::Failed, &PhotoReport::status);
    if (reports.size() > 1) {
      std::cerr << batchSummary(reports) << ".\n";
      for (const ReviewItem& item : reviewOrder(reports))
        if (item.doubtful && item.face)
          std::cerr << "Worth a look: face " << *item.face + 1 << " in "
                    << reports[item.report].output.string() << '\n';
      if (failures < reports.size())
        std::cerr << "To review and correct the results, open the folder " << flags_.output
                  << " in dcts-studio.\n";
    }
    if (failures > 0) throw CLI::RuntimeError(1);
  }

  const RestoreFlags& flags_;
  PhotoWishes wishes_;
  std::vector<int> seeds_;
  Prior prior_;
  Engine engine_;
  bool loaded_ = false;
};

}  // namespace

bool arePhotos(const RestoreFlags& flags, const CLI::App& command) {
  const bool photos = !flags.measurement.op.given.task &&
                      std::ranges::any_of(flags.inputs, isPhotoOrFolder) &&
                      std::ranges::none_of(flags.inputs, isNamedAsArray);
  for (const CLI::Option* flag : command.parse_order()) {
    const std::string name = flag->get_name();
    if (!photos && flag->get_group() == PhotoFlags::kGroup)
      throw UsageError(text(name, " is for whole photos. Give only pictures or folders, and no --task."));
    if (photos && flag->get_group() == OperatorFlags::kGroup && name != "--noise" && name != "--kernel" &&
        name != "--correlate" && name != "--mask")
      throw UsageError(
          text(name, " is for a measurement, which needs --task. Without that, a picture is a whole photo."));
  }
  return photos;
}

void restorePhotos(const RestoreFlags& flags) {
  PhotoCommand command(flags);
  if (flags.output.ends_with('/') || isFolder(flags.output))
    command.intoFolder();
  else
    command.intoFile();
}

}  // namespace dcts
