#include "ui/photo/batch_session.h"

#include <QDir>

#include "io/qt_types.h"
#include "jobs/user_data.h"
#include "ui/support/convert.h"

namespace dcts::ui {

BatchSession::BatchSession(Runner& runner) : runner_(runner), errand_(runner) {
  connect(&runner, &Runner::changed, this, &BatchSession::changed);
  connect(&errand_, &Errand::failed, this, &BatchSession::failed);
  connect(&errand_, &Errand::ended, this, [this] {
    complete_ = reports().size() == photoCount();
    emit changed();
  });
}

void BatchSession::open(const QStringList& paths) {
  if (running()) return emit failed("A folder is being restored. Stop that first, or wait for it.");
  Config config;
  for (const QString& path : paths) config.paths << QFileInfo(path).absoluteFilePath();
  scan(config, ConfigSource::User);
}

void BatchSession::setTarget(const QString& folder) {
  scan({config_.paths, toPath(folder), config_.options, config_.suffix}, ConfigSource::User);
}

void BatchSession::loadConfig(const Config& config) {
  if (running()) {
    if (!config.paths.isEmpty())
      emit failed("The project's batch was not opened, because another is running.");
    return;
  }
  config_ = config;
  found_ = {};
  complete_ = false;
  emit reportsChanged();
  emit changed();
  if (!config.paths.isEmpty()) scan(config, ConfigSource::Project);
}

QString BatchSession::title() const {
  const QStringList& paths = config_.paths;
  return paths.isEmpty() ? "" : paths.size() == 1 ? QDir(paths.first()).dirName() : "Chosen photos";
}

void BatchSession::scan(const Config& config, ConfigSource source) {
  const auto work = [requested = config, source] {
    Config config = requested;
    std::vector<std::filesystem::path> inputs;
    std::ranges::transform(config.paths, std::back_inserter(inputs), toPath);
    const std::filesystem::path& first = inputs.front();
    if (inputs.size() == 1 && !exists(first)) throw Error(text(first.string(), " does not exist."));
    if (config.target.empty()) {
      config.target = resolvePath(is_directory(first) ? first : first.parent_path());
      if (!is_directory(first) || !isOutputDirectory(config.target)) config.target /= "Restored";
    }
    Found found{gatherPhotos(inputs, config.target), {}};
    for (const BatchRecord& record : loadReview(config.target, found.gathering.photos)) {
      found.reports.push_back(record.report);
      if (source == ConfigSource::User)
        std::tie(config.options, config.suffix) = std::tie(record.batchOptions, record.batchSuffix);
    }
    if (found.gathering.photos.empty() && found.reports.empty())
      throw Error(text("There are no photos in ", first.string(), "."));
    return std::pair(config, std::move(found));
  };
  const auto done = [this, source](std::pair<Config, Found> scanned) {
    errand_.stop();
    std::tie(config_, found_) = std::move(scanned);
    complete_ = false;
    emit reportsChanged();
    emit changed();
    for (const std::string& warning : found_.gathering.warnings) emit warningPosted(qt(warning));
    if (source == ConfigSource::Project) return;
    emit opened();
    emit configEdited();
  };
  background_.run(work, done, [this](const QString& message) { emit failed(message); });
}

void BatchSession::choose(const PhotoOptions& options, const std::string& suffix) {
  config_.options = options;
  config_.suffix = suffix;
  complete_ = false;
  emit changed();
  emit configEdited();
}

void BatchSession::start() {
  if (!canStart()) return;
  found_.reports.clear();
  progress_ = {};
  complete_ = false;
  const BatchRequest request{
      found_.gathering.photos, target(), {options()}, runner_.prior().value_or(Prior{}), suffix()};
  // The batch outlives each start of the errand, which makes way whenever a face is corrected meanwhile.
  errand_.start(
      [this, request, batch = std::make_shared<std::optional<PhotoBatch>>()](const Errand::Context& context) {
        const auto tell = [&](const BatchProgress& progress) {
          context.post([this, progress] {
            progress_ = progress;
            emit changed();
          });
        };
        for (PhotoBatch& work = *batch ? **batch : batch->emplace(request); !work.finished();) {
          const PhotoReport report = work.restoreNext(context.engine, tell, context.stop);
          context.post([this, report, warnings = work.takeWarnings()] {
            found_.reports.push_back(report);
            emit reportsChanged();
            for (const std::string& warning : warnings) emit warningPosted(qt(warning));
          });
        }
      });
  emit reportsChanged();
  emit changed();
}

void BatchSession::stop() {
  errand_.stop();
  emit changed();
}

double BatchSession::shareDone() const {
  return std::max(progress_.share, double(progress_.photo) / double(std::max<size_t>(photoCount(), 1)));
}

QString BatchSession::status() const {
  if (running())
    return QString("Photo %1 of %2").arg(progress_.photo + 1).arg(photoCount()) +
           (progress_.secondsLeft ? ", about " + duration(*progress_.secondsLeft) + " left" : "");
  if (reports().empty()) return "Your photos are only read. The results are new files.";
  if (complete_ || reports().size() >= photoCount()) return "Click a face to look closer, or to correct it.";
  return QString("%1 of %2 photos are done. It goes on where it stopped.")
      .arg(reports().size())
      .arg(photoCount());
}

void BatchSession::replace(const PhotoReport& report) {
  const auto old = std::ranges::find(found_.reports, report.record, &PhotoReport::record);
  if (old != found_.reports.end()) *old = report;
  emit reportsChanged();
}

}  // namespace dcts::ui
