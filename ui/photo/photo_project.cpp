// The parts of a project that "Restore my photo" stores: the photo's file with its plan, and the batch.

#include <QCryptographicHash>
#include <QStackedWidget>

#include "io/qt_types.h"
#include "jobs/album/photo_json.h"
#include "jobs/project/project.h"
#include "jobs/user_data.h"
#include "ui/photo/photo_workspace.h"
#include "ui/support/convert.h"

namespace dcts::ui {
namespace {

constexpr const char* kPhotoPart = "photo";
constexpr const char* kBatchPart = "batch";

BatchSession::Config parseBatchConfig(const Project::Json& part) {
  BatchSession::Config config{
      {}, decodePath(part.at("output-directory")), photoOptionsFrom(part.at("options")), part.at("suffix")};
  for (const std::string input : part.at("inputs")) config.paths << toQString(decodePath(input));
  if (!config.suffix.empty() && !imageSuffixes().contains(qt(config.suffix)))
    throw Error("The batch's suffix must be the extension of an image format.");
  return config;
}

/// Returns the function that reads the photo of `part` on another thread.
std::function<PhotoPointer()> makePhotoReader(const Project& project, const Project::Json& part) {
  std::optional<std::filesystem::file_time_type> modificationTime;
  if (part.contains("modified"))
    modificationTime = std::chrono::file_clock::from_sys(
        std::chrono::sys_time(std::chrono::nanoseconds(part["modified"].get<int64_t>())));
  return [name = qt(part.at("name").get<std::string>()), bytes = project.bytes(part.at("file")),
          sidecar = QByteArray::fromBase64(QByteArray::fromStdString(part.value("sidecar", ""))),
          output = decodePath(part.value("batch-output", "")), modificationTime] {
    const QByteArray original = QByteArray::fromStdString(*bytes);
    std::optional<PhotoReport> review;
    if (const auto record = output.empty() ? std::nullopt : findBatchRecord(output);
        record && record->inputSha256 ==
                      QCryptographicHash::hash(original, QCryptographicHash::Sha256).toHex().toStdString())
      review = record->report;
    return OpenPhoto::of(name, {}, decodePhoto(original, sidecar), review, modificationTime);
  };
}

}  // namespace

void PhotoWorkspace::storeIn(Project& project) const {
  if (const BatchSession::Config& config = batch_.getConfig(); !config.paths.isEmpty()) {
    std::vector<std::string> inputs;
    for (const QString& path : config.paths) inputs.push_back(encodePath(toPath(path)));
    project.parts[kBatchPart] = {{"inputs", inputs},
                                 {"output-directory", encodePath(config.target)},
                                 {"options", photoSettingsJson(config.options, {}, {})},
                                 {"suffix", config.suffix},
                                 {"shown", pages_->currentIndex() == kBatch},
                                 {"in-front", isVisible()}};
  }
  const PhotoPointer& photo = session_.photo();
  if (!session_.ready()) return;
  if (stored_.first.lock() != photo)
    stored_ = {photo, std::make_shared<const std::string>(photo->file.original.toStdString())};
  Project::Json part{{"name", photo->name.toStdString()},
                     {"file", project.attach(stored_.second)},
                     {"plan", toJson(session_.plan())},
                     {"unsaved", !session_.history().isClean()},
                     {"in-front", isVisible()}};
  if (const QByteArray& sidecar = photo->file.facts.sidecar; !sidecar.isEmpty())
    part["sidecar"] = sidecar.toBase64().toStdString();
  if (photo->modificationTime)
    part["modified"] =
        std::chrono::nanoseconds(std::chrono::file_clock::to_sys(*photo->modificationTime).time_since_epoch())
            .count();
  if (photo->review && !batch_.getConfig().paths.isEmpty())
    part["batch-output"] = encodePath(photo->review->output);
  project.parts[kPhotoPart] = std::move(part);
}

std::function<void()> PhotoWorkspace::readFrom(const Project& project) {
  const Project::Json batch = project.parts.value(kBatchPart, Project::Json::object());
  const Project::Json photo = project.parts.value(kPhotoPart, Project::Json::object());
  const bool showsBatch = !batch.empty() && (photo.empty() || batch.value("shown", false));
  std::function<void()> openPhoto;
  if (!photo.empty())
    openPhoto = [this, name = qt(photo.at("name").get<std::string>()), read = makePhotoReader(project, photo),
                 plan = photoPlanFrom(photo.at("plan")),
                 options = OpenOptions{.showEditor = !showsBatch, .unsaved = photo.value("unsaved", false)}] {
      openOptions_ = options;
      session_.open(name, read, plan);
    };
  return
      [this, openPhoto, showsBatch, config = batch.empty() ? BatchSession::Config{} : parseBatchConfig(batch),
       inFront = photo.value("in-front", false) || batch.value("in-front", false)] {
        session_.close();
        batch_.loadConfig(config);
        showPage(showsBatch || batch_.running() ? kBatch : kWelcome);
        if (openPhoto) openPhoto();
        if (inFront) emit recalled();
      };
}

}  // namespace dcts::ui
