#include "jobs/album/batch_review.h"

#include <set>

#include "io/file.h"
#include "jobs/album/photo_correction.h"
#include "jobs/outputs.h"
#include "jobs/user_data.h"

namespace dcts {
namespace {

namespace fs = std::filesystem;

BatchRecord requireRecord(const PhotoReport& report) {
  const auto record = readBatchRecord(report.output);
  if (!record || record->report.record != report.record)
    throw Error(
        text("The batch record of ", report.output.string(), " is missing. Restore the folder again."));
  return *record;
}

void findRenamedInput(BatchRecord& record, std::span<const BatchPhoto> photos) try {
  std::error_code ignored;
  if (fs::exists(record.report.input, ignored)) return;
  for (const BatchPhoto& photo : photos)
    if ((record.inputSize == 0 || fs::file_size(photo.file, ignored) == record.inputSize) &&
        sha256OfFile(photo.file) == record.inputSha256) {
      record.report.input = resolvePath(photo.file);
      return;
    }
} catch (const Error&) {
  return;  // opening the photo reports the missing input
}

/// Returns `output` if it is absent or may be replaced, and otherwise a numbered name beside it.
OutputFile prepareCorrectedOutput(const fs::path& output) try {
  return {output, {}, Overwrite::OwnOutput};
} catch (const UsageError&) {
  return OutputFile::makeNumbered(output.parent_path(), output.stem(), output.extension(), 1);
}

}  // namespace

std::vector<BatchRecord> loadReview(const fs::path& outputDirectory, std::span<const BatchPhoto> photos) {
  const fs::path directory = resolvePath(outputDirectory);
  std::vector<BatchRecord> records;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(directory, fs::directory_options::skip_permission_denied,
                                              failure);
       !failure && entry != fs::recursive_directory_iterator(); entry.increment(failure))
    if (entry->path().filename().string().starts_with('.'))
      entry.disable_recursion_pending();
    else if (auto record = findBatchRecord(entry->path());
             record && record->getOutputDirectory() == directory)
      findRenamedInput(records.emplace_back(*std::move(record)), photos);

  std::ranges::stable_sort(records, std::greater(), &BatchRecord::writeTime);
  std::set<std::string> seen;
  std::erase_if(records, [&](const BatchRecord& record) {
    return !seen.insert(record.photoKey).second ||
           !seen.insert(record.inputSha256 + record.report.input.string()).second;
  });
  std::ranges::reverse(records);
  return records;
}

bool isOutputDirectory(const fs::path& directory) {
  const size_t originalCount = gatherPhotos({&directory, 1}, directory).photos.size();
  return loadReview(directory).size() >= std::max<size_t>(originalCount, 1);
}

PhotoFile reopenPhoto(const PhotoReport& report) {
  if (sha256OfFile(report.input) != requireRecord(report).inputSha256)
    throw Error(text(report.input.string(), " has changed since it was restored. Restore the folder again."));
  return readPhoto(report.input);
}

PhotoReport keepCorrection(const PhotoReport& report, const PhotoFile& photo, const PhotoPlan& plan,
                           std::span<const FaceResult> results, const Prior& prior) {
  BatchRecord record = requireRecord(report);
  record.writeTime = getCurrentTime();
  storeCorrection(record.inputSha256, {record.basePlan, plan, record.writeTime});

  const PhotoFile result = composeResult(photo, plan, results, prior);
  PhotoReport& corrected = record.report = reportOf(plan, results);
  makeFolder(resolvePath(report.output).parent_path());
  OutputFile output = prepareCorrectedOutput(report.output);
  output.write(
      [&](const fs::path& file) {
        corrected.losses = saveResult(file, result);
        record.outputSha256 = sha256OfFile(file);
        record.outputSize = fs::file_size(file);
      },
      {{report.input}, getModificationTime(report.input)});
  corrected.input = report.input;
  corrected.output = output.getPath();
  corrected.record = report.record;
  corrected.corrected = true;
  indexByContent(record, corrected.output);
  indexByPath(record);
  storeThumbnails(corrected.output, renderThumbnails(plan, photo, result));
  return corrected;
}

std::vector<ReviewItem> reviewOrder(std::span<const PhotoReport> reports) {
  std::vector<std::pair<double, ReviewItem>> ranked;
  for (size_t i = 0; i < reports.size(); ++i) {
    const PhotoReport& report = reports[i];
    if (report.faces.empty())
      ranked.emplace_back(report.status == PhotoStatus::Failed   ? 2
                          : report.status == PhotoStatus::NoFace ? 1
                                                                 : -1,
                          ReviewItem{i, {}, false});
    for (size_t face = 0; face < report.faces.size(); ++face) {
      const double doubt = report.faces[face].restored.doubt;
      const bool doubtful = doubt >= kDoubtful && !report.corrected;
      ranked.push_back({doubtful ? 3 + doubt : 0, {i, face, doubtful}});
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.first; });
  std::vector<ReviewItem> items;
  items.reserve(ranked.size());
  for (const auto& entry : ranked) items.push_back(entry.second);
  return items;
}

std::string batchSummary(std::span<const PhotoReport> reports) {
  constexpr std::array<std::string_view, kPhotoStatusKeys.size()> kWords{"restored", "unchanged",
                                                                         "with no face", "skipped", "failed"};
  std::string summary = text(reports.size(), reports.size() == 1 ? " photo" : " photos");
  const char* separator = ": ";
  for (size_t status = 0; status < kWords.size(); ++status)
    if (const auto count = std::ranges::count(reports, PhotoStatus(status), &PhotoReport::status); count > 0)
      summary += text(std::exchange(separator, ", "), count, ' ', kWords.at(status));
  return summary;
}

}  // namespace dcts
