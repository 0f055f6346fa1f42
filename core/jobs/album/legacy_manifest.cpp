#include "jobs/album/legacy_manifest.h"

#include <format>

#include "engine/formats/json.h"
#include "io/file.h"
#include "jobs/album/batch_record.h"
#include "jobs/album/photo_correction.h"
#include "jobs/migration.h"
#include "jobs/outputs.h"
#include "jobs/user_data.h"

namespace dcts {
namespace {

namespace fs = std::filesystem;

BatchRecord readLegacyRecord(const fs::path& file, const fs::path& directory) {
  BatchRecord record = parseBatchRecord(
      migrateDocument(DocumentType::BatchRecord, parseJson<nlohmann::ordered_json>(readFile(file))));
  PhotoReport& report = record.report;
  const fs::path name = report.output.lexically_normal();
  if (name.empty() || name.is_absolute() || *name.begin() == "..")
    throw Error("Its output is outside the directory.");
  report.input = resolvePath(directory / report.input);
  report.output = directory / name;
  report.record = file.stem();
  record.depth = int(std::ranges::distance(name)) - 1;
  record.writeTime =
      std::chrono::nanoseconds(std::chrono::file_clock::to_sys(fs::last_write_time(file)).time_since_epoch())
          .count();
  if (std::error_code ignored; fs::is_regular_file(report.input, ignored))
    record.inputSize = fs::file_size(report.input);
  return record;
}

/// Does not replace what an earlier import or a later batch has stored.
void importRecord(BatchRecord record, const fs::path& thumbnails) {
  const PhotoReport& report = record.report;
  // Time 0 keeps the photo's other outputs valid.
  if (report.corrected)
    if (const auto stored = loadCorrection(record.inputSha256); !stored || stored->writeTime == 0)
      storeCorrection(record.inputSha256, {record.basePlan, report.plan, 0});
  std::error_code failure;
  record.outputSize = fs::file_size(report.output, failure);
  if (failure || record.outputSize == 0) return;
  if (const auto stored = findBatchRecord(report.output);
      stored && stored->writeTime >= record.writeTime && stored->report.record == report.record)
    return;
  if (sha256OfFile(report.output) == record.outputSha256) {
    indexByContent(record, report.output);
    registerOutput(report.output, record.outputSha256);
  }
  indexByPath(record);
  if (fs::file_size(thumbnails, failure) > 0 && !failure)
    storeThumbnails(report.output, readFile(thumbnails));
}

}  // namespace

void importLegacyManifest(const fs::path& directory, std::vector<std::string>& warnings) {
  const fs::path manifest = directory / ".dcts-batch";
  std::error_code ignored;
  if (!fs::is_directory(fs::symlink_status(manifest, ignored))) return;
  const FileLock lock(manifest, FileLock::Mode::Blocking);
  std::vector<BatchRecord> records;
  for (const auto& entry : fs::directory_iterator(manifest, ignored))
    if (entry.path().extension() == ".json") try {
        records.push_back(readLegacyRecord(entry.path(), resolvePath(directory)));
      } catch (const std::exception& error) {
        warnings.push_back(std::format("Cannot read the batch record {}: {}", entry.path().string(),
                                       shortened(error.what())));
      }
  std::ranges::sort(records, {}, &BatchRecord::writeTime);
  for (const BatchRecord& record : records) {
    const fs::path thumbnails = manifest / (record.report.record + ".faces");
    importRecord(record, thumbnails);
    fs::remove(thumbnails, ignored);
    fs::remove(manifest / (record.report.record + ".json"), ignored);
  }
  fs::remove(manifest, ignored);  // only if it is empty
}

nlohmann::ordered_json toLegacySettings(const nlohmann::ordered_json& settings,
                                        const nlohmann::ordered_json& defaults) {
  const nlohmann::ordered_json legacyDefaults{
      {"strength", 1.0},
      {"enlarge", 1},
      {"colorize", false},
      {"correct-fading", false},
      {"preset", "fast"},
      {"prior", "compact"},
      {"prior-sha256", "a591dbc208213ed527de631bc875a70ae3fc52510e19662493a015670e5089f5"}};
  nlohmann::ordered_json legacy;
  for (const auto& [key, value] : settings.items())
    if (!defaults.contains(key) || defaults[key] != value)
      legacy[key] = value;
    else if (legacyDefaults.contains(key))
      legacy[key] = legacyDefaults[key];
  return legacy;
}

}  // namespace dcts
