#include "jobs/sweep/sweep_directory.h"

#include "base/atomic_file.h"
#include "io/image_file.h"
#include "io/qt_types.h"
#include "jobs/picture_notes.h"
#include "jobs/sweep/sweep_report.h"
#include "jobs/sweep/sweep_tables.h"
#include "jobs/user_data.h"

namespace dcts {
namespace {

namespace fs = std::filesystem;

bool isSweepFile(const fs::path& file) try {
  const std::string name = file.filename();
  if (std::set<std::string_view>{"sweep.csv", "runs.csv", "sheet.png", "mean.png", "spread.png"}.contains(
          name))
    return true;
  const auto isFirstAxis = [&](const SweepVariable& variable) {
    return name.starts_with(text(variable.key, '-'));
  };
  return name.ends_with(".png") && std::ranges::any_of(sweepVariables(), isFirstAxis) &&
         !readImage(file).text(kRecipeNote).isEmpty();
} catch (const Error&) {
  return false;
}

std::set<fs::path> listSweepFiles(const fs::path& directory, const Sweep& sweep) {
  std::set files{directory / "sweep.csv"};
  if (sweep.rounds() > 1) files.insert(directory / "runs.csv");
  if (sweep.samplesOnly()) files.insert({directory / "mean.png", directory / "spread.png"});
  for (size_t round = 0; round < sweep.rounds(); ++round)
    for (size_t cell = 0; cell < sweep.cells(); ++cell)
      files.insert(directory / runFileName(sweep, cell, round));
  return files;
}

}  // namespace

SweepDirectory::SweepDirectory(const fs::path& directory, const fs::path& sheet, const Sweep& sweep,
                               std::vector<fs::path> inputs, Overwrite overwrite)
    : directory_(directory),
      sheet_(sheet.empty() ? directory / "sheet.png" : sheet),
      inputs_(std::move(inputs)),
      overwrite_(overwrite) {
  makeFolder(directory_);
  if (lock_.emplace(directory_, FileLock::Mode::NonBlocking).isContended())
    throw Error(text("Another sweep is writing to ", directory_.string(), "."));
  std::set<fs::path> files = listSweepFiles(directory_, sweep);
  files.insert(sheet_);
  for (const fs::path& file : files)
    if (fs::exists(OutputFile(file, inputs_, overwrite_).getPath())) earlierFiles_.insert(file);
  for (const fs::path& file : fs::directory_iterator(directory_)) {
    if (files.contains(file) || resolvePath(file) == resolvePath(sheet_) || !isSweepFile(file)) continue;
    if (overwrite_ != Overwrite::Forced)
      throw UsageError(text(directory_.string(), " contains another sweep's files, such as ",
                            file.filename().string(),
                            ". Choose another directory, or pass --force to delete that sweep."));
    requireSafeOutput(file, inputs_);
    earlierFiles_.insert(file);
  }
}

void SweepDirectory::write(const fs::path& file, const StagedFile::Writer& writer) {
  OutputFile(file, inputs_, overwrite_).write(writer, {inputs_});
  for (const fs::path& earlier : std::exchange(earlierFiles_, {}))
    if (earlier != file && !fs::is_symlink(earlier)) fs::remove(earlier);
}

void SweepDirectory::saveRun(const Sweep& sweep, const SweepOutcome& run) {
  write(directory_ / runFileName(sweep, run.cell, run.round),
        [&](const fs::path& file) { saveResult(file, run.record->result.image, run.record->recipe); });
}

void SweepDirectory::saveSummary(const SweepResults& results) {
  write(directory_ / "sweep.csv",
        [&](const fs::path& file) { writeAtomically(file, cellTable(results, true)); });
  if (results.sweep().rounds() > 1)
    write(directory_ / "runs.csv", [&](const fs::path& file) { writeAtomically(file, runTable(results)); });
  const auto saveImage = [&](const fs::path& target, const QImage& image) {
    write(target, [&](const fs::path& file) { writeImage(file, image); });
  };
  if (const auto samples = meanAndSpread(results)) {
    saveImage(directory_ / "mean.png", toQImage(samples->mean));
    saveImage(directory_ / "spread.png", samples->spread.picture());
  }
  saveImage(sheet_, drawSheet(sweepSheet(results)));
}

}  // namespace dcts
