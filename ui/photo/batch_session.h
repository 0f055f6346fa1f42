#pragma once

#include "jobs/album/photo_batch.h"
#include "ui/support/background.h"
#include "ui/support/errand.h"

namespace dcts::ui {

/// A folder of photos: what is to be done, how far that is, and what came of it. The panels only display
/// this.
class BatchSession : public QObject {
  Q_OBJECT

 public:
  /// What a project stores of a batch. The results and corrections are on disk already.
  struct Config {
    QStringList paths;  ///< empty if no batch is open
    std::filesystem::path target = {};
    PhotoOptions options = {};
    std::string suffix = {};
  };

  explicit BatchSession(Runner& runner);

  /// Files and folders. The results go to a folder "Restored" among them; a folder of results is reviewed.
  void open(const QStringList& paths);
  void setTarget(const QString& folder);
  const Config& getConfig() const { return config_; }
  /// Opens a project's batch, or closes the batch if `config` has no paths. Does not emit opened().
  void loadConfig(const Config& config);

  /// Empty if no batch is open.
  QString title() const;
  size_t photoCount() const { return found_.gathering.photos.size(); }
  const std::vector<SkippedPath>& getSkippedPaths() const { return found_.gathering.skipped; }
  const std::filesystem::path& target() const { return config_.target; }
  const PhotoOptions& options() const { return config_.options; }
  const std::string& suffix() const { return config_.suffix; }
  void choose(const PhotoOptions& options, const std::string& suffix);

  bool canStart() const { return !running() && photoCount() > 0 && runner_.ready(); }
  /// What was done before, with the same settings, is passed over.
  void start();
  void stop();
  bool running() const { return errand_.running(); }
  /// Every photo has a result under the present settings.
  bool complete() const { return complete_; }
  /// From 0 to 1.
  double shareDone() const;
  /// Such as "Photo 3 of 12, about 20 s left".
  QString status() const;

  const std::vector<PhotoReport>& reports() const { return found_.reports; }
  /// Takes the place of the one with the same record.
  void replace(const PhotoReport& report);

 signals:
  void opened();
  void changed();
  /// The user has changed getConfig().
  void configEdited();
  void reportsChanged();
  void warningPosted(const QString& message);
  void failed(const QString& message);

 private:
  struct Found {
    Gathering gathering;
    std::vector<PhotoReport> reports;
  };
  enum class ConfigSource { User, Project };

  /// Lists the photos and results of `config`; an empty target is chosen automatically. For
  /// ConfigSource::User, the options become those of the last batch into the target, if there was one.
  void scan(const Config& config, ConfigSource source);

  Runner& runner_;
  Config config_;
  Found found_;
  BatchProgress progress_;
  bool complete_ = false;
  Errand errand_;
  Background background_;
};

}  // namespace dcts::ui
