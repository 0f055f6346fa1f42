#include "ui/learn/learn_workspace.h"

#include <QButtonGroup>
#include <QSettings>
#include <QStackedWidget>

#include "ui/learn/plane_panel.h"
#include "ui/learn/plane_view.h"
#include "ui/learn/step_panel.h"
#include "ui/learn/step_view.h"
#include "ui/learn/tour.h"
#include "ui/support/undo_step.h"
#include "ui/theme/icons.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/keyed_action.h"

namespace dcts::ui {
namespace {

constexpr const char* kLearnSceneKey = "learn/plane";

QStackedWidget* stackOf(QWidget* ofPlane, QWidget* ofStep) {
  auto* stack = new QStackedWidget;
  stack->addWidget(ofPlane);
  stack->addWidget(ofStep);
  return stack;
}

}  // namespace

using learn::LearnState;

void LearnWorkspace::push(const LearnState& before, const LearnState& after) {
  history_.push(
      new UndoStep<LearnState>({}, before, after, std::bind_front(&LearnWorkspace::adopt, this), 700));
}

LearnWorkspace::LearnWorkspace(const Shared& shared)
    : scrubber_(shared.runner, shared.session),
      export_(shared.runner, shared.files, this),
      views_(stackOf(new PlaneView(lab_), new StepView(scrubber_))),
      tour_(new TourCard) {
  setWindowTitle("Learn");
  history_.setUndoLimit(200);
  makeActions();
  stage_ = group(column({{views_, 1}, tour_, rule(), transport()}, 0));
  side_ = sidePanel(shared.session);
  setLayout(row({{stage_, 1}, side_}, 0));

  for (LearnScene* each : std::initializer_list<LearnScene*>{&lab_, &scrubber_}) {
    connect(each, &LearnScene::changed, this, &LearnWorkspace::refresh);
    connect(each, &LearnScene::edited, this, &LearnWorkspace::noteEdit);
    connect(each, &LearnScene::failed, this, &Workspace::failed);
  }
  // Where the run stands is no edit, but Undo should not move it either.
  connect(&scrubber_, &Scrubber::changed, this, [this] {
    noted_.closeUp = scrubber_.slide().closeUp;
    if (noted_.place.settings == scrubber_.place().settings) noted_.place = scrubber_.place();
  });
  connect(&scrubber_, &Scrubber::taskChanged, this, [this] {
    history_.clear();
    noted_ = state();
  });
  connect(&history_, &QUndoStack::indexChanged, this, &LearnWorkspace::refresh);
  connect(&export_, &FilmExport::failed, this, &Workspace::failed);
  connect(&export_, &FilmExport::activityChanged, this, [this](const QString& text) {
    activity_->setText(text);
    activity_->setHidden(text.isEmpty());
    refresh();
  });
  connect(tour_, &TourCard::arrived, this, [this](const TourStop& stop) {
    LearnState next{.place = scrubber_.lessonPlace()};
    stop.setUp(next);
    push(state(), next);
    if (!next.onPlane) return scrubber_.playFlow();
    lab_.seek(0);
    lab_.play();
  });
  showScene(QSettings().value(kLearnSceneKey, true).toBool());
  noted_ = state();
}

// The widgets refer to the members, which would otherwise go first.
LearnWorkspace::~LearnWorkspace() {
  for (QObject* sender : std::initializer_list<QObject*>{&history_, &lab_, &scrubber_}) sender->disconnect();
  delete stage_;
  delete side_;
}

void LearnWorkspace::makeActions() {
  const auto make = [this](const QString& text, const QString& keys, const QString& iconName, auto handler) {
    QAction* action = keyedAction(this, text, keys, iconName);
    connect(action, &QAction::triggered, this, handler);
    return action;
  };
  actions_ = {
      make("&Export for slides…", "Ctrl+E", "save",
           [this] { onPlane_ ? export_.ask(lab_) : export_.ask(scrubber_); }),
      make("&Undo", "Ctrl+Z", "", [this] { history_.undo(); }),
      make("&Redo", "Ctrl+Shift+Z; Ctrl+Y", "", [this] { history_.redo(); }),
      make("&Compute", "Ctrl+R", "", [this] { scrubber_.compute(); }),
      make("&Stop", "Esc", "stop", [this] { stopOrLeave(); }),
      make("&Play", "K", "play", [this] { scene().playing() ? scene().pause() : scene().play(); }),
      make("Step &back", "J", "step-back", [this] { scene().stepBy(-1); }),
      make("Step &forward", "L", "step-forward", [this] { scene().stepBy(1); }),
      make("&Double M", "M", "", [this] { scene().setInnerSteps(std::min(scene().innerSteps() * 2, 32)); }),
      make("&Halve M", "Shift+M", "",
           [this] { scene().setInnerSteps(std::max(scene().innerSteps() / 2, 1)); }),
      make("Switch &scene", "S", "", [this] { showScene(!onPlane_); }),
      make("Take the t&our", "T", "tour", [this] { tour_->goTo(tour_->stop() < 0 ? 0 : -1); }),
      make("&Next stop of the tour", "PgDown", "", [this] { tour_->goTo(tour_->stop() + 1); }),
      make("P&revious stop", "PgUp", "",
           [this] { tour_->goTo(tour_->stop() > 0 ? tour_->stop() - 1 : tour_->stop()); }),
      make("&Present", "F5", "present", [this] { present(!beforePresenting_); }),
      make("Show or hide the &controls", "C", "controls", [this] { side_->setHidden(!side_->isHidden()); })};
}

QWidget* LearnWorkspace::transport() {
  tracks_ = stackOf(planeTrack(lab_), stepTrack(scrubber_, actions_.compute, actions_.stop));
  tracks_->setFixedHeight(kControlHeight);
  QBoxLayout* counts = row({label("M", Type::Strong), space::kHair}, 0);
  innerSteps_ = new QButtonGroup(this);
  innerSteps_->setExclusive(false);  // M may be none of these
  for (const int count : {1, 2, 4, 8, 16, 32}) {
    QPushButton* chip = button(QString::number(count), {}, Look::Quiet);
    chip->setAccessibleName(QString("M = %1").arg(count));
    chip->setCheckable(true);
    chip->setFixedWidth(36);
    innerSteps_->addButton(chip, count);
    counts->addWidget(chip);
  }
  connect(innerSteps_, &QButtonGroup::idClicked, this, [this](int count) {
    scene().setInnerSteps(count);
    refresh();
  });
  return group(row({row({actionButton(actions_.stepBack), actionButton(actions_.playPause, {}, Look::Plain),
                         actionButton(actions_.stepForward)},
                        2),
                    space::kHair,
                    {tracks_, 1},
                    space::kTight,
                    counts,
                    rule(Qt::Vertical),
                    row({actionButton(actions_.controls), actionButton(actions_.present)}, 2)}),
               {space::kNormal, space::kTight, space::kNormal, space::kTight});
}

QWidget* LearnWorkspace::sidePanel(Session& session) {
  panels_ = stackOf(scrolling(planePanel(lab_)), scrolling(stepPanel(scrubber_, session)));
  sceneTabs_ = new QButtonGroup(this);
  QBoxLayout* tabs = row({}, space::kHair);
  for (const char* name : {"The plane", "One step"}) {
    QPushButton* tab = button(name, {}, Look::Tab);
    tab->setCheckable(true);
    sceneTabs_->addButton(tab, tabs->count());
    tabs->addWidget(tab);
  }
  connect(sceneTabs_, &QButtonGroup::idClicked, this, [this](int index) { showScene(index == 0); });
  activity_ = label({}, Type::Note);
  activity_->setObjectName("Export status");
  activity_->hide();
  QLayout* buttons = row({{actionButton(actions_.tour, "Tour", Look::Primary), 1},
                          {actionButton(actions_.exportFilm, "Export…", Look::Plain), 1}});
  const QMargins margins(space::kWide, space::kTight, space::kWide, space::kTight);
  QWidget* side = group(row({columnEdge(),
                             {column({group(tabs, margins),
                                      rule(),
                                      {panels_, 1},
                                      rule(),
                                      group(column({activity_, buttons}), margins)},
                                     0),
                              1}},
                            0));
  side->setFixedWidth(281);
  return side;
}

LearnScene& LearnWorkspace::scene() {
  return onPlane_ ? static_cast<LearnScene&>(lab_) : scrubber_;
}

void LearnWorkspace::showScene(bool onPlane) {
  onPlane_ = noted_.onPlane = onPlane;
  for (QStackedWidget* stack : {views_, tracks_, panels_}) stack->setCurrentIndex(onPlane ? 0 : 1);
  sceneTabs_->button(onPlane ? 0 : 1)->setChecked(true);
  activateScene(isVisible());
}

void LearnWorkspace::activateScene(bool visible) {
  lab_.setActive(visible && onPlane_);
  scrubber_.setActive(visible && !onPlane_);
  if (visible) views_->currentWidget()->setFocus();
}

void LearnWorkspace::showEvent(QShowEvent* /*event*/) {
  activateScene(true);
}

void LearnWorkspace::hideEvent(QHideEvent* event) {
  if (event->spontaneous()) return;  // the window manager's doing, as on the way to full screen
  present(false);
  activateScene(false);
}

LearnState LearnWorkspace::state() const {
  return {onPlane_, lab_.scene(), lab_.slide().withRefresh, scrubber_.place(), scrubber_.slide().closeUp};
}

void LearnWorkspace::adopt(const LearnState& state) {
  adopting_ = true;
  lab_.edit([&](plane::Scene& scene) { scene = state.plane; });
  lab_.showRefresh(state.withRefresh);
  if (state.place != scrubber_.place()) scrubber_.goTo(state.place);
  if (state.closeUp != scrubber_.slide().closeUp) scrubber_.setCloseUp(state.closeUp);
  if (state.onPlane != onPlane_) showScene(state.onPlane);
  adopting_ = false;
  noted_ = state;
  emit movedOn();
  emit stateChanged();
}

void LearnWorkspace::noteEdit() {
  if (adopting_) return;
  push(noted_, state());
  emit edited();
}

void LearnWorkspace::present(bool on) {
  if (on == beforePresenting_.has_value()) return;
  const Qt::WindowStates states = on ? Qt::WindowFullScreen : beforePresenting_.value_or(Qt::WindowNoState);
  beforePresenting_ = on ? std::optional(window()->windowState()) : std::nullopt;
  window()->setWindowState(states);
  side_->setHidden(on);
  views_->currentWidget()->setFocus();
  emit presentingChanged(on);
  refresh();
}

// Esc ends what the person is waiting for, and otherwise the presentation.
void LearnWorkspace::stopOrLeave() {
  const bool awaited = export_.sampling() || scrubber_.locked();
  if (beforePresenting_ && !awaited) return present(false);
  export_.stop();
  scrubber_.stop();
  lab_.pause();
}

void LearnWorkspace::refresh() {
  const bool playing = scene().playing();
  if (const QString text = playing ? "&Pause" : "&Play"; text != actions_.playPause->text()) {
    actions_.playPause->setText(text);
    actions_.playPause->setIcon(icon(playing ? "pause" : "play"));
  }
  actions_.present->setText(beforePresenting_ ? "Stop &presenting" : "&Present");
  actions_.stop->setEnabled(playing || scrubber_.working() || export_.sampling() || beforePresenting_);
  actions_.compute->setEnabled(!onPlane_ && !scrubber_.locked());
  actions_.undo->setEnabled(history_.canUndo() && !scrubber_.locked());
  actions_.redo->setEnabled(history_.canRedo() && !scrubber_.locked());
  for (QAbstractButton* chip : innerSteps_->buttons())
    chip->setChecked(innerSteps_->id(chip) == scene().innerSteps());
}

void LearnWorkspace::fillMenus(const Menus& menus) {
  menus.file->addAction(actions_.exportFilm);
  menus.edit->addActions({actions_.undo, actions_.redo, actions_.moreSteps, actions_.fewerSteps});
  menus.run->addActions({actions_.compute, actions_.stop});
  menus.run->addSeparator();
  menus.run->addActions({actions_.playPause, actions_.stepBack, actions_.stepForward});
  menus.view->addActions({actions_.switchScene, actions_.present, actions_.controls});
  menus.view->addSeparator();
  menus.view->addActions({actions_.tour, actions_.nextStop, actions_.previousStop});
}

void LearnWorkspace::rememberLayout() const {
  QSettings().setValue(kLearnSceneKey, onPlane_);
}

}  // namespace dcts::ui
