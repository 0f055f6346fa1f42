#pragma once

#include "ui/explore/exports.h"
#include "ui/restore/shared.h"
#include "ui/support/workspace.h"
#include "ui/widgets/viewport.h"

class QButtonGroup;
class QLabel;
class QPushButton;
class QSplitter;
class QStackedWidget;

namespace dcts::ui {

class ExplorePage;
class PlanControls;
class RunBar;
class SubjectPanel;
class SweepPage;

/// Sweeps, samples and the history: controls at the left, pictures in the middle, plots at the right.
class ExploreWorkspace : public Workspace {
  Q_OBJECT

 public:
  explicit ExploreWorkspace(const Shared& shared);
  ~ExploreWorkspace() override;

  void fillMenus(const Menus& menus) override;
  void rememberLayout() const override;
  void storeIn(Project& project) const override;
  std::function<void()> readFrom(const Project& project) override;

  ExplorePage& page() const;
  /// Null on the page of the history.
  SweepPage* sweepPage() const;

 signals:
  /// That of a run whose settings were taken. It may be in use already.
  void priorWanted(const dcts::Prior& prior);

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  struct Actions {
    QAction *open, *save, *sheet, *table, *undo, *redo, *adopt, *pin, *remove, *copyRun, *copySweep, *run,
        *stop, *zoomIn, *zoomOut, *fit;
  };

  void makeActions();
  QLayout* tools();
  void addPage(const QString& name, const QString& help, ExplorePage* page);
  void showPage(int index);
  void adopt();
  /// Emits edited() if the controls differ from those of the last call.
  void detectEdit();
  void togglePin();
  void refresh();

  Shared shared_;
  Viewport viewport_;
  Exports exports_;
  Actions actions_{};
  std::vector<std::unique_ptr<ExplorePage>> pages_;
  QButtonGroup* tabs_;
  QLayout* tabRow_;
  SubjectPanel* subject_;
  PlanControls* sweepControls_;
  PlanControls* sampleControls_;
  std::string lastControls_;               ///< as JSON
  std::array<QStackedWidget*, 3> stacks_;  ///< of controls, stages and details
  QWidget* launcher_;
  QPushButton* run_;
  QPushButton* stop_;
  QPushButton* pin_ = nullptr;
  QLabel* status_;
  RunBar* bar_;
  QSplitter* columns_;
};

}  // namespace dcts::ui
