#include "jobs/album/batch_record.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <QBuffer>
#include <QPainter>
#include <chrono>
#include <format>

#include "engine/formats/json.h"
#include "io/colour_profile.h"
#include "io/file.h"
#include "jobs/album/photo_json.h"
#include "jobs/migration.h"
#include "jobs/outputs.h"
#include "jobs/user_data.h"

namespace dcts {
namespace {

namespace fs = std::filesystem;

using RecordJson = nlohmann::ordered_json;

/// A record with the values that tell a moved file or directory from a new one of the same name.
struct IndexEntry {
  BatchRecord record;
  std::string outputId;
  int64_t directoryCreationTime;
};

/// In nanoseconds, or 0 if the file system does not store it. A rename keeps it, and a copy does not.
int64_t getCreationTime(const fs::path& path) {
  struct statx status{};
  if (statx(AT_FDCWD, path.c_str(), 0, STATX_BTIME, &status) != 0 || (status.stx_mask & STATX_BTIME) == 0)
    return 0;
  return status.stx_btime.tv_sec * 1'000'000'000 + status.stx_btime.tv_nsec;
}

/// A rename keeps it. Copies made together share a creation time, and a new file may reuse an inode.
std::string getFileId(const fs::path& file) {
  struct stat status{};
  const int64_t creationTime = getCreationTime(file);
  return creationTime != 0 && stat(file.c_str(), &status) == 0 ? text(status.st_ino, '-', creationTime) : "";
}

fs::path getPathIndexFile(const fs::path& output, std::string_view extension) {
  return getOutputIndexDirectory() / "by-path" /
         text(computeShortHash(resolvePath(output).string()), extension);
}

/// Grouped by size, so that a file is hashed only if some output has its size.
fs::path getContentIndexDirectory(uintmax_t size) {
  return getOutputIndexDirectory() / "by-content" / std::to_string(size);
}

void writeEntry(const fs::path& indexFile, const BatchRecord& record, const fs::path& file) {
  const PhotoReport& report = record.report;
  const fs::path output = resolvePath(report.output);
  const RecordJson json{{"format", getFormatVersion(DocumentType::BatchRecord)},
                        {"key", report.record},
                        {"photo", record.photoKey},
                        {"input", encodePath(resolvePath(report.input))},
                        {"input-sha256", record.inputSha256},
                        {"input-size", record.inputSize},
                        {"output", encodePath(output)},
                        {"output-sha256", record.outputSha256},
                        {"output-size", record.outputSize},
                        {"output-id", getFileId(file)},
                        {"directory-created", getCreationTime(output.parent_path())},
                        {"depth", record.depth},
                        {"written", record.writeTime},
                        {"status", kPhotoStatusKeys.at(size_t(report.status))},
                        {"corrected", report.corrected},
                        {"losses", report.losses},
                        {"asked", photoSettingsJson(record.batchOptions, {}, {})},
                        {"suffix", record.batchSuffix},
                        {"base-plan", toJson(record.basePlan)},
                        {"plan", toJson(report.plan)},
                        {"faces", toJson(std::span(report.faces))}};
  writeIndexFile(indexFile, json.dump(-1, ' ', false, RecordJson::error_handler_t::replace));
}

std::optional<IndexEntry> readEntry(const fs::path& indexFile, std::vector<std::string>* warnings) try {
  if (std::error_code ignored; !fs::exists(indexFile, ignored)) return {};
  const auto json = migrateDocument(DocumentType::BatchRecord, parseJson<RecordJson>(readFile(indexFile)));
  return IndexEntry{parseBatchRecord(json), json.at("output-id"), json.at("directory-created")};
} catch (const std::exception& error) {
  if (warnings != nullptr)
    warnings->push_back(
        std::format("Cannot read the batch record {}: {}", indexFile.string(), shortened(error.what())));
  return {};
}

/// Returns the input of `record` if it moved along with the output, which is now `output`.
std::optional<fs::path> findMovedInput(const BatchRecord& record, const fs::path& output) {
  const PhotoReport& report = record.report;
  fs::path input = (output.parent_path() / report.input.lexically_relative(report.output.parent_path()))
                       .lexically_normal();
  std::error_code ignored;
  if (input == report.input || input == output || fs::file_size(input, ignored) != record.inputSize)
    return {};
  return input;
}

/// An unchanged JPEG has the bytes of its input, so its content cannot tell it from an original.
bool isDistinctFromInput(const IndexEntry& entry, const fs::path& file) {
  const BatchRecord& record = entry.record;
  return record.outputSha256 != record.inputSha256 ||
         (file.filename() == record.report.output.filename() &&
          ((!entry.outputId.empty() && getFileId(file) == entry.outputId) || findMovedInput(record, file)));
}

/// Prefers the entry of the same file, then one with the same name, then the newest.
std::optional<BatchRecord> findByContent(const fs::path& file, uintmax_t size,
                                         std::vector<std::string>* warnings) try {
  std::error_code absent;
  const fs::directory_iterator indexFiles(getContentIndexDirectory(size), absent);
  if (absent) return {};
  const std::string sha256 = sha256OfFile(file);
  std::vector<IndexEntry> entries;
  for (const auto& indexFile : indexFiles)
    if (indexFile.path().filename().string().starts_with(sha256))
      if (auto entry = readEntry(indexFile, warnings); entry && isDistinctFromInput(*entry, file))
        entries.push_back(*std::move(entry));
  if (entries.empty()) return {};
  return std::ranges::max(entries, {},
                          [&](const IndexEntry& entry) {
                            return std::tuple(entry.outputId == getFileId(file),
                                              entry.record.report.output.filename() == file.filename(),
                                              entry.record.writeTime);
                          })
      .record;
} catch (const Error&) {
  return {};
}

/// Updates `record` and the index for an output that is now at `output`.
void relocateRecord(BatchRecord& record, const fs::path& output) {
  const fs::path thumbnails = getPathIndexFile(record.report.output, ".jpg");
  record.report.input = findMovedInput(record, output).value_or(record.report.input);
  record.report.output = output;
  registerOutput(output, record.outputSha256);
  try {
    indexByContent(record, output);
    indexByPath(record);
    storeThumbnails(output, readFile(thumbnails));
  } catch (const Error&) {
    return;  // the next lookup finds it by content again
  }
}

}  // namespace

fs::path BatchRecord::getOutputDirectory() const {
  fs::path directory = report.output.parent_path();
  for (int i = 0; i < depth && directory.has_relative_path(); ++i) directory = directory.parent_path();
  return directory;
}

int64_t getCurrentTime() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

BatchRecord parseBatchRecord(const RecordJson& json) {
  return {.report = {.input = decodePath(json.at("input")),
                     .output = decodePath(json.at("output")),
                     .status = enumNamed<PhotoStatus>(kPhotoStatusKeys, json.at("status")),
                     .plan = photoPlanFrom(json.at("plan")),
                     .faces = faceResultsFrom(json.at("faces")),
                     .losses = json.at("losses").get<std::vector<std::string>>(),
                     .record = json.value("key", ""),
                     .earlier = true,
                     .corrected = json.at("corrected")},
          .photoKey = json.at("photo"),
          .inputSha256 = json.at("input-sha256"),
          .inputSize = json.value("input-size", uintmax_t(0)),
          .outputSha256 = json.at("output-sha256"),
          .outputSize = json.value("output-size", uintmax_t(0)),
          .depth = json.value("depth", 0),
          .batchOptions = photoOptionsFrom(json.at("asked")),
          .batchSuffix = json.value("suffix", ""),
          .basePlan = photoPlanFrom(json.at("base-plan")),
          .writeTime = json.value("written", int64_t(0))};
}

std::optional<BatchRecord> findBatchRecord(const fs::path& file, std::vector<std::string>* warnings) {
  const fs::path output = resolvePath(file);
  std::error_code failure;
  const uintmax_t size = fs::file_size(output, failure);
  if (failure) return {};
  auto entry = readEntry(getPathIndexFile(output, ".json"), warnings);
  if (entry && entry->directoryCreationTime != getCreationTime(output.parent_path())) entry.reset();
  if (entry && entry->record.outputSize == size) return entry->record;
  if (auto record = findByContent(output, size, warnings)) {
    relocateRecord(*record, output);
    return record;
  }
  return entry ? std::optional(entry->record) : std::nullopt;  // it was edited
}

std::optional<BatchRecord> readBatchRecord(const fs::path& output) {
  return readEntry(getPathIndexFile(output, ".json"), nullptr).transform([](const IndexEntry& entry) {
    return entry.record;
  });
}

void indexByContent(const BatchRecord& record, const fs::path& file) {
  writeEntry(
      getContentIndexDirectory(record.outputSize) /
          text(record.outputSha256, '-', getPathIndexFile(record.report.output, ".json").filename().string()),
      record, file);
}

void indexByPath(const BatchRecord& record) {
  writeEntry(getPathIndexFile(record.report.output, ".json"), record, record.report.output);
}

std::string renderThumbnails(const PhotoPlan& plan, const PhotoFile& photo, const PhotoFile& result) {
  constexpr int kMaxRowCount = 256;  // a JPEG is at most 65,500 pixels high
  const QByteArray& profile = photo.facts.profile;
  const int rowCount = std::clamp(int(plan.faces.size()), 1, kMaxRowCount);
  QImage sheet(2 * kThumbnailSize, rowCount * kThumbnailSize, QImage::Format_RGB32);
  QPainter painter(&sheet);
  if (plan.faces.empty()) {
    // Cropping first bounds the memory for any aspect ratio.
    QRect crop({}, sheet.size().scaled(photo.pixels.size(), Qt::KeepAspectRatio).expandedTo({1, 1}));
    crop.moveTo((photo.pixels.width() - crop.width()) / 2, (photo.pixels.height() - crop.height()) / 2);
    const QImage centre = photo.pixels.copy(crop)
                              .scaled(crop.size().boundedTo(4 * sheet.size()))
                              .scaled(sheet.size(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    painter.drawImage(0, 0, flattened(toSrgb(inPhotoFormat(centre), profile)));
  }
  for (int row = 0; row < std::min(rowCount, int(plan.faces.size())); ++row) {
    const FacePoints& points = plan.faces[row].points;
    painter.drawImage(0, row * kThumbnailSize, portraitOf(photo.pixels, profile, points, kThumbnailSize));
    painter.drawImage(kThumbnailSize, row * kThumbnailSize,
                      portraitOf(result.pixels, profile, points, kThumbnailSize, plan.options.enlargement));
  }
  painter.end();
  QBuffer bytes;
  sheet.save(&bytes, "jpeg", 92);
  return bytes.data().toStdString();
}

void storeThumbnails(const fs::path& output, std::string_view jpeg) {
  writeIndexFile(getPathIndexFile(output, ".jpg"), jpeg);
}

QImage loadThumbnails(const fs::path& output) try {
  return QImage::fromData(QByteArray::fromStdString(readFile(getPathIndexFile(output, ".jpg"))), "jpeg");
} catch (const Error&) {
  return {};
}

}  // namespace dcts
