#include "ui/restore/restore_workspace.h"

#include <QApplication>
#include <QClipboard>
#include <QSettings>
#include <QSplitter>

#include "ui/restore/input_panel.h"
#include "ui/restore/sampler_panel.h"
#include "ui/restore/scores.h"
#include "ui/restore/stage.h"
#include "ui/restore/stored_setup.h"
#include "ui/restore/timeline.h"
#include "ui/theme/icons.h"
#include "ui/widgets/controls.h"

namespace dcts::ui {
namespace {

constexpr const char* kColumnsKey = "restore/columns";

}  // namespace

RestoreWorkspace::RestoreWorkspace(Runner& runner)
    : session_(runner),
      actions_(this),
      files_(session_, this),
      input_(new InputPanel(session_, files_, actions_)),
      stage_(new Stage(session_)),
      columns_(new QSplitter) {
  setWindowTitle("Restore");
  QWidget* ground = group(row({stage_}), QMargins() + space::kNormal);
  for (QWidget* widget : {ground, static_cast<QWidget*>(stage_)}) widget->setBackgroundRole(QPalette::Shadow);
  ground->setAutoFillBackground(true);
  QWidget* middle = group(column({{ground, 1}, rule(), new Timeline(session_.playback(), actions_)}, 0));

  auto* sampler = new SamplerPanel(session_, actions_);
  QWidget* right = group(column({sampler, rule(), {new Scores(session_), 1}}, 0));
  input_->setMinimumWidth(248);
  right->setMinimumWidth(272);
  for (QWidget* part : {static_cast<QWidget*>(input_), middle, right}) columns_->addWidget(part);
  columns_->setHandleWidth(1);
  columns_->setChildrenCollapsible(false);
  columns_->setStretchFactor(1, 1);
  columns_->setSizes({248, 700, 288});
  columns_->restoreState(QSettings().value(kColumnsKey).toByteArray());
  setLayout(row({columns_}));

  connect(&session_, &Session::failed, this, &Workspace::failed);
  connect(&session_, &Session::movedOn, this, &Workspace::movedOn);
  connect(&session_, &Session::remarked, this, &Workspace::remarked);
  connect(&session_.history(), &QUndoStack::indexChanged, this, &Workspace::edited);
  connect(&files_, &Files::failed, this, &Workspace::failed);
  connect(&files_, &Files::activityChanged, stage_, &Stage::setActivity);
  connect(input_, &InputPanel::refused, this, &Workspace::failed);
  connect(input_, &InputPanel::brushChosen, stage_, &Stage::setBrush);
  connect(sampler, &SamplerPanel::refused, this, &Workspace::failed);
  connectActions();
  refreshActions();
}

// The panels refer to the members, which would otherwise go first.
RestoreWorkspace::~RestoreWorkspace() {
  session_.history().disconnect();
  delete columns_;
}

void RestoreWorkspace::start(const QString& file) {
  input_->chooseFirstSample();
  if (!file.isEmpty()) files_.open(file);
  stage_->setFocus();
}

void RestoreWorkspace::connectActions() {
  const auto on = [this](QAction* action, auto handler) {
    connect(action, &QAction::triggered, this, handler);
  };
  on(actions_.open, [this] { files_.askForPicture(); });
  on(actions_.import, [this] { files_.askForMeasurement(); });
  on(actions_.save, [this] { files_.askToSaveResult(); });
  on(actions_.saveFrame, [this] { files_.askToSaveFrame(stage_->after()); });
  on(actions_.saveMeasurement, [this] { files_.askToSaveMeasurement(); });
  on(actions_.undo, [this] { session_.history().undo(); });
  on(actions_.redo, [this] { session_.history().redo(); });
  on(actions_.paste, [this] { files_.take(QApplication::clipboard()->mimeData()); });
  on(actions_.restore, [this] { session_.restore(); });
  on(actions_.stop, [this] { session_.stop(); });
  on(actions_.playPause, [this] { session_.togglePause(); });
  on(actions_.stepBack, [this] { session_.playback().stepBack(); });
  on(actions_.stepForward, [this] { session_.stepForward(); });
  on(actions_.zoomIn, [this] { stage_->viewport().zoomBy(1.5); });
  on(actions_.zoomOut, [this] { stage_->viewport().zoomBy(1 / 1.5); });
  on(actions_.fit, [this] { stage_->viewport().fit(); });

  connect(&session_, &Session::changed, this, &RestoreWorkspace::refreshActions);
  connect(&session_.playback(), &Playback::changed, this, &RestoreWorkspace::refreshActions);
  connect(&session_.history(), &QUndoStack::indexChanged, this, &RestoreWorkspace::refreshActions);
  connect(&stage_->viewport(), &Viewport::changed, this, &RestoreWorkspace::refreshActions);
}

void RestoreWorkspace::refreshActions() {
  const Runner& runner = session_.runner();
  const Playback& playback = session_.playback();
  const QUndoStack& history = session_.history();
  const bool hasFrame = playback.shown() != nullptr;
  actions_.save->setEnabled(session_.finished().has_value());
  actions_.saveFrame->setEnabled(hasFrame);
  actions_.saveMeasurement->setEnabled(session_.scene().measurement != nullptr);
  actions_.undo->setEnabled(history.canUndo());
  actions_.undo->setText(("&Undo " + history.undoText()).trimmed());
  actions_.redo->setEnabled(history.canRedo());
  actions_.redo->setText(("&Redo " + history.redoText()).trimmed());
  actions_.restore->setEnabled(!runner.inLongRun() && (runner.prior() || runner.loadingPrior()));
  actions_.stop->setEnabled(runner.running() || playback.playing());
  for (QAction* action : {actions_.playPause, actions_.stepBack, actions_.stepForward})
    action->setEnabled(hasFrame || runner.running());
  if (const QString text = playback.playing() ? "&Pause" : "&Play"; text != actions_.playPause->text()) {
    actions_.playPause->setText(text);
    actions_.playPause->setIcon(icon(playback.playing() ? "pause" : "play"));
  }
  for (QAction* action : {actions_.zoomOut, actions_.fit}) action->setEnabled(stage_->viewport().zoom() > 1);
}

void RestoreWorkspace::fillMenus(const Menus& menus) {
  menus.file->addActions({actions_.open, actions_.import, files_.recentMenu()->menuAction()});
  menus.file->addSeparator();
  menus.file->addActions({actions_.save, actions_.saveFrame, actions_.saveMeasurement});
  menus.edit->addActions({actions_.undo, actions_.redo, actions_.paste});
  menus.run->addActions({actions_.restore, actions_.stop});
  menus.run->addSeparator();
  menus.run->addActions({actions_.playPause, actions_.stepBack, actions_.stepForward});
  menus.view->addActions({actions_.zoomIn, actions_.zoomOut, actions_.fit});
}

void RestoreWorkspace::storeIn(Project& project) const {
  storeSetup(project, session_.setup());
}

std::function<void()> RestoreWorkspace::readFrom(const Project& project) {
  return [this, setup = setupIn(project)] {
    session_.stop();
    session_.bringBack("project", setup);
  };
}

void RestoreWorkspace::rememberLayout() const {
  QSettings().setValue(kColumnsKey, columns_->saveState());
}

}  // namespace dcts::ui
