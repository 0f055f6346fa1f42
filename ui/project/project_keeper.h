#pragma once

#include <QPointer>

#include "ui/project/autosave.h"
#include "ui/restore/shared.h"

class QLabel;

namespace dcts::ui {

class Banner;
class PriorDialog;
class Workspace;
struct OpenedProject;

/// Keeps the window's work: saves and opens projects, asks before unsaved work is left, offers what a crash
/// left behind, and brings back the settings of a dropped picture.
class ProjectKeeper : public QObject {
  Q_OBJECT

 public:
  ProjectKeeper(const Shared& shared, Banner& banner, PriorDialog& priors, QWidget* window);

  void addWorkspace(Workspace* workspace);
  /// What is there now is no work to save. Offers to recover from a crash, if there was one.
  void start();
  /// With unsaved work it asks, returns false, and closes the window again once the person has decided.
  bool mayClose();
  bool hasUnsavedWork() const { return edits_ != savedEdits_; }

  /// For the File menu.
  const QList<QAction*>& actions() const { return actions_; }
  /// Names the project's file, and says whether it is up to date.
  QLabel* status() const { return status_; }

 private:
  using Then = std::function<void()>;

  void followRuns();
  void noteEdit(int autosaveMilliseconds);
  void markSaved(const QString& path, int edits);
  void refresh();
  /// Calls `then` once the work is saved or given up.
  void leave(const QString& occasion, const Then& then);
  void save(const Then& then = {});
  void saveAs(const Then& then = {});
  /// Fails if `path` exists and its stamp is not `expectedStamp`.
  void write(const QString& path, const std::string& expectedStamp, const Then& then);
  void open(const QString& path);
  void recover(const std::shared_ptr<Recovery>& crashed);
  /// Calls `then` if the project was sound, and is now the window's.
  void load(const QString& name, const std::function<Project()>& read,
            const std::function<void(const Project&)>& then);
  void adopt(const OpenedProject& opened);
  void bringBack(const QString& name, const SavedRecipe& saved);
  Background::Failed report() const;

  Shared shared_;
  Banner& banner_;
  PriorDialog& priors_;
  QWidget* window_;
  QLabel* status_;
  QList<QAction*> actions_;
  QPointer<QWidget> question_;
  std::vector<Workspace*> workspaces_;
  QString path_;           ///< empty until the work has a file
  std::string fileStamp_;  ///< of that file when this window last read or wrote it
  bool writing_ = false;
  int edits_ = 0;
  int savedEdits_ = 0;
  std::map<const Workspace*, int> editsBy_;  ///< since the last save
  bool closing_ = false;
  /// The run that Restore makes unasked, at the start or for a project without a result, is no work to save.
  bool expectsOwnRun_ = false;
  std::optional<std::pair<std::shared_ptr<const Measurement>, Settings>> ownRun_;
  Autosave autosave_;
  Background background_;
};

}  // namespace dcts::ui
