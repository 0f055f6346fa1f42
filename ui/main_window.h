#pragma once

#include <QWidget>

#include "ui/support/run_history.h"
#include "ui/support/runner.h"
#include "ui/support/workspace.h"

class QButtonGroup;
class QStackedWidget;

namespace dcts::ui {

class Banner;
class PhotoRouting;
class PhotoWorkspace;
class PriorDialog;
class ProjectKeeper;
class RestoreWorkspace;
struct Shared;

/// The header, the banner and the workspaces.
class MainWindow : public QWidget {
  Q_OBJECT

 public:
  /// Starts restoring a sample at once, and then `file` if there is one.
  explicit MainWindow(const QString& file = {});
  ~MainWindow() override;

  /// What the workspaces have in common.
  Shared shared();

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  QWidget* header();
  QWidget* menuBar();
  QLayout* priorPart();
  void addWorkspace(Workspace* workspace);
  void addPhotos();
  void follow(Workspace* workspace);
  void showWorkspace(int index);

  Runner runner_;
  RunHistory history_;
  Banner* banner_;
  PriorDialog* priors_;
  RestoreWorkspace* restore_;
  PhotoWorkspace* photos_ = nullptr;
  PhotoRouting* routing_ = nullptr;
  ProjectKeeper* keeper_;
  QStackedWidget* pages_;
  QButtonGroup* tabs_;
  QLayout* tabRow_;
  QAction* quit_;
  QAction* switchTheme_;
  Menus menus_{};
};

}  // namespace dcts::ui
