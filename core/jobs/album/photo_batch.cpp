#include "jobs/album/photo_batch.h"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "io/file.h"
#include "jobs/album/legacy_manifest.h"
#include "jobs/album/photo_correction.h"
#include "jobs/album/photo_json.h"
#include "jobs/outputs.h"
#include "jobs/user_data.h"

namespace dcts {
namespace {

namespace fs = std::filesystem;

/// Only options that differ from their defaults are hashed, so a new default does not invalidate outputs.
std::array<std::string, 2> computeSettingsKeys(const BatchRequest& request) {
  const auto settings = toJson(request.wishes, request.prior);
  const auto defaults = toJson(PhotoWishes{}, findPrior());
  std::map<std::string, nlohmann::ordered_json> explicitSettings;
  for (const auto& [key, value] : settings.items())
    if (!defaults.contains(key) || defaults[key] != value) explicitSettings[key] = value;
  const auto computeKey = [&](const nlohmann::ordered_json& json) {
    return computeShortHash(text(json.dump(), request.suffix, request.label));
  };
  return {computeKey(explicitSettings), computeKey(toLegacySettings(settings, defaults))};
}

/// Also true for an output that the user has edited.
bool hasValidOutput(const BatchRecord& record) try {
  return sha256OfFile(record.report.output) == record.outputSha256 ||
         !readPhoto(record.report.output).pixels.isNull();
} catch (const Error&) {
  return false;
}

}  // namespace

PhotoBatch::PhotoBatch(BatchRequest request)
    : request_(std::move(request)), settingsKeys_(computeSettingsKeys(request_)) {
  for (const BatchPhoto& photo : request_.photos) inputs_.insert(resolvePath(photo.file));
}

PhotoReport PhotoBatch::restoreNext(Engine& engine, const Progress& progress, const std::stop_token& stop) {
  const BatchPhoto& photo = request_.photos.at(next_);
  const Stopwatch stopwatch;
  const auto tell = [&](double share) {
    const double done = worked_ + share;
    const double left = double(request_.photos.size() - next_) - share;
    BatchProgress state{next_, done / (done + left)};
    if (done >= 0.5) state.secondsLeft = (workedSeconds_ + stopwatch.seconds()) * left / done;
    if (progress) progress(state);
  };
  PhotoReport report;
  try {
    tell(0);
    report = namingFile(photo.file, [&] { return restore(photo, engine, tell, stop); });
  } catch (const Stopped&) {
    throw;
  } catch (const std::exception& failure) {
    report.error = failure.what();
  }
  report.input = photo.file;
  if (!report.earlier && !report.output.empty()) {
    ++worked_;
    workedSeconds_ += stopwatch.seconds();
  }
  ++next_;
  return report;
}

// Copies of one file under one name are told apart by their order.
std::string PhotoBatch::claimPhotoKey(const BatchPhoto& photo, const std::string& sha256) {
  for (int copy = 0;; ++copy) {
    std::string key = computeShortHash(text(photo.name.string(), '\n', sha256, '\n', copy));
    if (claimedKeys_.emplace(key, photo.file).first->second == photo.file) return key;
  }
}

std::optional<BatchRecord> PhotoBatch::findEarlierRecord(const BatchPhoto& photo,
                                                         const std::string& photoKey) {
  const fs::path directory = request_.folder / photo.name.parent_path();
  if (std::error_code absent; scannedDirectories_.insert(directory).second)
    for (const auto& entry : fs::directory_iterator(directory, absent))
      if (auto record = findBatchRecord(entry.path(), &warnings_)) {
        record->report.output = entry.path();
        earlierRecords_.emplace(record->report.record, *record);
      }
  std::optional<BatchRecord> newest;
  for (const std::string& settingsKey : settingsKeys_) {
    const auto [first, last] = earlierRecords_.equal_range(text(photoKey, '-', settingsKey));
    for (const auto& [key, record] : std::ranges::subrange(first, last))
      if ((!newest || newest->writeTime < record.writeTime) && hasValidOutput(record)) newest = record;
  }
  return newest;
}

PhotoReport PhotoBatch::restore(const BatchPhoto& photo, Engine& engine, const PhotoProgress& progress,
                                const std::stop_token& stop) {
  const std::string sha256 = sha256OfFile(photo.file, stop);
  const std::string photoKey = claimPhotoKey(photo, sha256);
  const std::optional<PhotoCorrection> correction = loadCorrection(sha256);
  if (auto earlier = findEarlierRecord(photo, photoKey);
      earlier && (!correction || correction->writeTime <= earlier->writeTime)) {
    if (std::exchange(earlier->report.input, photo.file) != resolvePath(photo.file))
      tryStore([&] {
        indexByContent(*earlier, earlier->report.output);
        indexByPath(*earlier);
      });
    return earlier->report;
  }

  const PhotoFile file = readPhoto(photo.file);
  if (!photo.named && !file.facts.recipe.empty()) return {.status = PhotoStatus::Skipped};
  PhotoWishes wishes = request_.wishes;
  if (correction && !wishes.tone) wishes.tone = correction->plan.options.colour.tone;
  const PhotoPlan basePlan = planPhoto(file.pixels, wishes, stop);
  const PhotoPlan plan = correction ? correction->applyTo(basePlan) : basePlan;
  constexpr double kDetectionFraction = 0.3;  // of the time
  constexpr double kSamplingFraction = 0.6;
  progress(kDetectionFraction);
  const auto results = runFaces(
      engine, request_.prior, file.pixels, plan,
      [&](double fraction) { progress(kDetectionFraction + kSamplingFraction * fraction); }, stop);
  const PhotoFile result = composeResult(file, plan, results, request_.prior, stop, &engine);

  BatchRecord record{.report = reportOf(plan, results),
                     .photoKey = photoKey,
                     .inputSha256 = sha256,
                     .inputSize = fs::file_size(photo.file),
                     .depth = int(std::ranges::distance(photo.name)) - 1,
                     .batchOptions = request_.wishes.options,
                     .batchSuffix = request_.suffix,
                     .basePlan = basePlan,
                     .writeTime = getCurrentTime()};
  record.report.input = photo.file;
  record.report.record = text(photoKey, '-', settingsKeys_.front());
  record.report.corrected = correction.has_value();
  writeOutput(photo, result, record);
  tryStore([&] {
    indexByPath(record);
    storeThumbnails(record.report.output, renderThumbnails(plan, file, result));
  });
  return record.report;
}

void PhotoBatch::writeOutput(const BatchPhoto& photo, const PhotoFile& result, BatchRecord& record) {
  std::error_code ignored;
  const bool isBesideInput = fs::equivalent(request_.folder / photo.name, photo.file, ignored);
  const fs::path directory = (request_.folder / photo.name).parent_path();
  const std::string extension = request_.suffix.empty() ? fittingSuffix(result) : request_.suffix;
  const auto getName = [&](int number) {
    return directory /
           makeFileName(getPhotoStem(photo.name), text(isBesideInput ? "-restored" : "", request_.label,
                                                       number > 1 ? text('-', number) : "", '.', extension));
  };
  int number = 1;
  while (fs::exists(fs::symlink_status(getName(number), ignored))) ++number;

  PhotoReport& report = record.report;
  makeFolder(directory);
  StagedFile staged(getName(number), [&](const fs::path& file) { report.losses = saveResult(file, result); },
                    {{photo.file}, getModificationTime(photo.file)});
  record.outputSha256 = sha256OfFile(staged.getPath());
  record.outputSize = fs::file_size(staged.getPath());
  for (number = 1;; ++number) {
    report.output = getName(number);
    if (!fs::exists(fs::symlink_status(report.output, ignored))) {
      // First, so that a kill leaves no output without a record.
      tryStore([&] { indexByContent(record, staged.getPath()); });
      if (staged.tryPublish(report.output)) return registerOutput(report.output, record.outputSha256);
    }
    if (isEquivalentOutput(report.output, record)) {
      // An exact copy of the input may be the user's own, so a correction must not replace it.
      if (record.outputSha256 != record.inputSha256) registerOutput(report.output, record.outputSha256);
      return tryStore([&] { indexByContent(record, report.output); });
    }
  }
}

// It was written by a concurrent batch, or by an earlier one whose record is lost.
bool PhotoBatch::isEquivalentOutput(const fs::path& file, const BatchRecord& record) const {
  std::error_code ignored;
  if (fs::is_symlink(file, ignored) || fs::file_size(file, ignored) != record.outputSize ||
      (record.outputSha256 == record.inputSha256 && inputs_.contains(resolvePath(file))) ||
      ::access(file.c_str(), R_OK) != 0 || sha256OfFile(file) != record.outputSha256)
    return false;
  const auto stored = findBatchRecord(file);
  return !stored || stored->photoKey == record.photoKey;
}

void PhotoBatch::tryStore(const std::function<void()>& store) try { store(); } catch (const Error& error) {
  if (!std::exchange(storeFailed_, true))
    warnings_.push_back(text("This batch cannot be resumed or reviewed. ", error.what()));
}

}  // namespace dcts
