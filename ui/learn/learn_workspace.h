#pragma once

#include <QUndoStack>

#include "jobs/learn/state.h"
#include "ui/learn/film_export.h"
#include "ui/restore/shared.h"
#include "ui/support/workspace.h"

class QButtonGroup;
class QLabel;
class QStackedWidget;

namespace dcts::ui {

class TourCard;

/// The plane and the opened step, with the tour, the presentation mode and exports.
class LearnWorkspace : public Workspace {
  Q_OBJECT

 public:
  explicit LearnWorkspace(const Shared& shared);
  ~LearnWorkspace() override;

  PlaneLab& lab() { return lab_; }
  Scrubber& scrubber() { return scrubber_; }
  learn::LearnState state() const;

  void fillMenus(const Menus& menus) override;
  void rememberLayout() const override;
  void storeIn(Project& project) const override;
  std::function<void()> readFrom(const Project& project) override;

 signals:
  /// The window should hide, or show again, all but this workspace.
  void presentingChanged(bool presenting);

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  struct Actions {
    QAction *exportFilm, *undo, *redo, *compute, *stop, *playPause, *stepBack, *stepForward, *moreSteps,
        *fewerSteps;
    QAction *switchScene, *tour, *nextStop, *previousStop, *present, *controls;
  };

  void makeActions();
  QWidget* transport();
  QWidget* sidePanel(Session& session);
  LearnScene& scene();
  void showScene(bool onPlane);
  void activateScene(bool visible);
  void push(const learn::LearnState& before, const learn::LearnState& after);
  void adopt(const learn::LearnState& state);
  void noteEdit();
  void present(bool on);
  void stopOrLeave();
  void refresh();

  PlaneLab lab_;
  Scrubber scrubber_;
  FilmExport export_;
  QUndoStack history_;
  learn::LearnState noted_;  ///< as of the last edit
  Actions actions_{};
  bool onPlane_ = true;
  bool adopting_ = false;
  std::optional<Qt::WindowStates> beforePresenting_;
  QStackedWidget* views_;
  QStackedWidget* tracks_;
  QStackedWidget* panels_;
  QButtonGroup* sceneTabs_;
  QButtonGroup* innerSteps_;
  TourCard* tour_;
  QLabel* activity_;
  QWidget* stage_;
  QWidget* side_;
};

}  // namespace dcts::ui
