#include "ui/explore/explore_workspace.h"

#include <QButtonGroup>
#include <QMenu>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>

#include "ui/explore/chart_view.h"
#include "ui/explore/compare_page.h"
#include "ui/explore/form.h"
#include "ui/explore/plan_controls.h"
#include "ui/explore/run_bar.h"
#include "ui/explore/subject_panel.h"
#include "ui/explore/sweep_page.h"
#include "ui/support/convert.h"
#include "ui/widgets/keyed_action.h"

namespace dcts::ui {
namespace {

constexpr const char* kExploreColumnsKey = "explore/columns";
constexpr const char* kExplorePart = "explore";
constexpr int kHistoryPage = 2;

QStringList runSummary(const RunRecord& run) {
  const Result& result = run.result;
  return {(result.psnr ? formatMeasure(Measure::Psnr, *result.psnr)
                       : "Residual " + shortNumber(result.residual)) +
              (result.doubtful ? ", no face found" : ""),
          QString("%1 calls in %2").arg(result.denoiserCalls).arg(duration(result.seconds))};
}

}  // namespace

ExploreWorkspace::ExploreWorkspace(const Shared& shared)
    : shared_(shared),
      exports_(shared.files, this),
      tabs_(new QButtonGroup(this)),
      tabRow_(row({}, space::kHair)),
      subject_(new SubjectPanel(shared)),
      sweepControls_(new SweepControls(shared)),
      sampleControls_(new SampleControls),
      stacks_{new QStackedWidget, new QStackedWidget, new QStackedWidget},
      status_(label({}, Type::Note)),
      columns_(new QSplitter) {
  setWindowTitle("Explore");
  makeActions();
  run_ = actionButton(actions_.run, "Run", Look::Primary);
  stop_ = actionButton(actions_.stop, "Stop", Look::Plain);
  status_->setObjectName("Sweep status");
  launcher_ = group(column({row({run_, stop_}), status_}, 6),
                    {space::kWide, space::kHair, space::kWide, space::kTight});
  bar_ = new RunBar(tools());

  const QMargins margins(space::kWide, space::kTight, space::kWide, space::kTight);
  QWidget* controls =
      group(column({subject_, {stacks_[0], 1}}, space::kWide), {space::kWide, 0, space::kWide, space::kHair});
  QWidget* left = group(column({group(tabRow_, margins), {scrolling(controls), 1}, launcher_}, 0));
  QWidget* ground = group(row({stacks_[1]}), QMargins() + space::kTight);
  ground->setBackgroundRole(QPalette::Shadow);
  ground->setAutoFillBackground(true);
  QWidget* right = group(row({stacks_[2]}), {space::kNormal, space::kTight, space::kTight, space::kTight});
  left->setMinimumWidth(276);
  right->setMinimumWidth(290);
  for (QWidget* part : {left, group(column({{ground, 1}, rule(), bar_}, 0)), right})
    columns_->addWidget(part);
  columns_->setHandleWidth(1);
  columns_->setChildrenCollapsible(false);
  columns_->setStretchFactor(1, 1);
  columns_->setSizes({276, 680, 320});
  columns_->restoreState(QSettings().value(kExploreColumnsKey).toByteArray());
  setLayout(row({columns_}));

  addPage("Sweep", "Vary one or two settings", new SweepPage(shared, *subject_, sweepControls_, viewport_));
  addPage("Samples", "Several results for one measurement, with their mean and spread",
          new SweepPage(shared, *subject_, sampleControls_, viewport_));
  addPage("History", "Every run so far, and two of them compared",
          new ComparePage(shared.history, viewport_));
  for (ChartView* view : findChildren<ChartView*>())
    connect(view, &ChartView::exportWanted, this, [this, view] {
      exports_.askToSaveChart(page().exportName() + "-" + view->accessibleName().section(' ', 0, 0).toLower(),
                              view->chart());
    });
  connect(tabs_, &QButtonGroup::idClicked, this, &ExploreWorkspace::showPage);
  connect(bar_, &RunBar::peeked, this,
          [this](const QImage& picture, const QString& caption) { page().setCover(picture, caption); });
  connect(&exports_, &Exports::done, bar_, &RunBar::announce);
  connect(&exports_, &Exports::failed, this, &Workspace::failed);
  connect(&viewport_, &Viewport::changed, this, &ExploreWorkspace::refresh);
  connect(&shared.session, &Session::changed, this, &ExploreWorkspace::refresh);
  showPage(0);
  detectEdit();
  for (const PlanControls* planControls : {sweepControls_, sampleControls_})
    connect(planControls, &PlanControls::changed, this, &ExploreWorkspace::detectEdit);
  connect(subject_, &SubjectPanel::changed, this, &ExploreWorkspace::detectEdit);
}

// The widgets refer to the pages and the viewport, which would otherwise go first.
ExploreWorkspace::~ExploreWorkspace() {
  for (QObject* part : columns_->findChildren<QObject*>()) part->blockSignals(true);
  pages_.clear();
  delete columns_;
}

void ExploreWorkspace::makeActions() {
  const auto make = [this](const QString& text, const QString& keys, const QString& iconName, auto handler) {
    QAction* action = keyedAction(this, text, keys, iconName);
    connect(action, &QAction::triggered, this, handler);
    return action;
  };
  actions_ = {
      .open = make("&Open picture…", "Ctrl+O", {}, [this] { shared_.files.askForPicture(); }),
      .save =
          make("&Save the chosen picture…", "Ctrl+S", {}, [this] { exports_.askToSaveRun(page().chosen()); }),
      .sheet = make("Export a labelled s&heet…", "Ctrl+E", {},
                    [this] { exports_.askToSaveSheet(page().exportName(), page().sheet()); }),
      .table = make("Export the &numbers…", {}, {},
                    [this] { exports_.askToSaveTable(page().exportName(), page().table()); }),
      .undo = make("&Undo", "Ctrl+Z", {}, [this] { shared_.session.history().undo(); }),
      .redo = make("&Redo", "Ctrl+Shift+Z; Ctrl+Y", {}, [this] { shared_.session.history().redo(); }),
      .adopt = make("&Take this run's settings", {}, {}, [this] { adopt(); }),
      .pin = make("&Pin", "P", "pin", [this] { togglePin(); }),
      .remove = make("Re&move from the history", "Del", {},
                     [this] { shared_.history.remove(page().chosen()->number); }),
      .copyRun = make("&Copy as command", "Ctrl+Shift+C", "terminal",
                      [this] { exports_.copyCommand(page().chosen()); }),
      .copySweep = make("Copy the &whole sweep as command", {}, {},
                        [this] { exports_.copyCommand(sweepPage()->sweeper().results()->sweep()); }),
      .run = make("&Run", "Ctrl+R", "play",
                  [this] {
                    if (QWidget* typing = focusWidget();
                        typing != nullptr && subject_->parentWidget()->isAncestorOf(typing))
                      stacks_[1]->currentWidget()->setFocus();  // what is being typed counts
                    emit movedOn();
                    sweepPage()->run();
                  }),
      .stop = make("&Stop", "Esc", "stop",
                   [this] {
                     sweepPage()->stop();
                     if (shared_.runner.inLongRun()) shared_.session.stop();
                   }),
      .zoomIn = make("Zoom &in", "Ctrl++; Ctrl+=", {}, [this] { viewport_.zoomBy(1.5); }),
      .zoomOut = make("Zoom &out", "Ctrl+-", {}, [this] { viewport_.zoomBy(1 / 1.5); }),
      .fit = make("&Whole picture", "Ctrl+0", "fit", [this] { viewport_.fit(); }),
  };
}

QLayout* ExploreWorkspace::tools() {
  QPushButton* more = button("Export", "chevron-down", Look::Chooser);
  auto* menu = new QMenu(more);
  menu->addActions({actions_.sheet, actions_.table, actions_.save, actions_.copySweep});
  connect(more, &QPushButton::clicked, menu, [more, menu] {
    menu->popup(more->mapToGlobal(
        QPoint(more->width() - menu->sizeHint().width(), -menu->sizeHint().height() - space::kHair)));
  });
  pin_ = actionButton(actions_.pin, "Pin");
  return row({actionButton(actions_.fit), pin_, actionButton(actions_.copyRun, "Copy as command"), more}, 2);
}

void ExploreWorkspace::addPage(const QString& name, const QString& help, ExplorePage* page) {
  QPushButton* tab = choiceButton(name);
  tab->setToolTip(help);
  tabs_->addButton(tab, int(pages_.size()));
  tabRow_->addWidget(tab);
  pages_.emplace_back(page);
  const auto [controls, stage, details] = page->columns();
  stacks_[0]->addWidget(controls);
  stacks_[1]->addWidget(stage);
  stacks_[2]->addWidget(details);
  connect(page, &ExplorePage::changed, this, &ExploreWorkspace::refresh);
  connect(page, &ExplorePage::activated, this, &ExploreWorkspace::adopt);
  connect(page, &ExplorePage::failed, this, &Workspace::failed);
}

ExplorePage& ExploreWorkspace::page() const {
  return *pages_.at(stacks_[1]->currentIndex());
}

SweepPage* ExploreWorkspace::sweepPage() const {
  return qobject_cast<SweepPage*>(&page());
}

void ExploreWorkspace::showPage(int index) {
  page().setCover({}, {});
  page().setShown(false);
  tabs_->button(index)->setChecked(true);
  for (QStackedWidget* stack : stacks_) stack->setCurrentIndex(index);
  for (QWidget* part : {static_cast<QWidget*>(subject_), launcher_}) part->setHidden(sweepPage() == nullptr);
  page().setShown(isVisible());
  refresh();
}

void ExploreWorkspace::showEvent(QShowEvent* /*event*/) {
  page().setShown(true);
  stacks_[1]->currentWidget()->setFocus();
  refresh();
}

void ExploreWorkspace::hideEvent(QHideEvent* /*event*/) {
  page().setCover({}, {});
  page().setShown(false);
}

void ExploreWorkspace::adopt() {
  const RecordPointer run = page().chosen();
  if (!run) return;
  const Recipe& recipe = run->recipe;
  const bool sameInput = shared_.session.scene().measurement &&
                         sameMeasurement(*shared_.session.scene().measurement, *run->measurement);
  // A sweep has its own solver, which Restore takes only if it is what the cells differ in.
  const Solver previousSolver = shared_.session.setup().settings.solver;
  const bool keepsSolver =
      sweepPage() != nullptr && !sweepPage()->sweeper().results()->sweep().varies("solver");
  shared_.session.edit("run's settings", [&](Setup& setup) {
    setup.settings = recipe.settings;
    if (keepsSolver) setup.settings.solver = previousSolver;
    if (sameInput)
      setup.assumedNoise =
          recipe.noise == setup.problem.noiseLevel() ? std::nullopt : std::optional(recipe.noise);
  });
  // A project holds no paths, so the prior of one of its runs may have no file.
  if (!recipe.prior.source.file.empty())
    emit priorWanted(recipe.prior);
  else if (shared_.runner.prior().value_or(Prior()).name != recipe.prior.name)
    emit remarked("That run's prior, " + qt(recipe.prior.name) + ", is not loaded, so the one in use stays.");
  if (recipe.settings.solver == previousSolver || !hasSolver(recipe.settings.sampler))
    bar_->announce("Settings taken. Ctrl+Z undoes that.");
  else if (keepsSolver)
    bar_->announce("Settings taken. Restore keeps the " + qt(keyOf(previousSolver)) + " solver.");
  else
    bar_->announce("Settings taken, with the " + qt(keyOf(recipe.settings.solver)) + " solver.");
}

void ExploreWorkspace::storeIn(Project& project) const {
  project.parts[kExplorePart] = {{"solver", keyOf(subject_->getSolver())},
                                 {"sweep", sweepControls_->storeIn(project)},
                                 {"samples", sampleControls_->storeIn(project)}};
}

std::function<void()> ExploreWorkspace::readFrom(const Project& project) {
  if (!project.parts.contains(kExplorePart)) return {};
  const Project::Json& part = project.parts[kExplorePart];
  return [this, solver = solverNamed(part.at("solver").get<std::string>()),
          applySweep = sweepControls_->readFrom(project, part.at("sweep")),
          applySamples = sampleControls_->readFrom(project, part.at("samples"))] {
    subject_->setSolver(solver);
    applySweep();
    applySamples();
  };
}

void ExploreWorkspace::detectEdit() {
  Project project;
  storeIn(project);
  const std::string controls = project.parts.dump();
  if (std::exchange(lastControls_, controls) != controls) emit edited();
}

// Pinning is for comparing, so the second pin leads there.
void ExploreWorkspace::togglePin() {
  RunHistory& history = shared_.history;
  const size_t pins = history.data().pinned.size();
  const int number = history.add(*page().chosen())->number;
  history.setPinned(number, !history.data().isPinned(number));
  if (history.data().pinned.size() <= pins || sweepPage() == nullptr) return;
  pins == 0 ? bar_->announce("Pin a second run to compare") : showPage(kHistoryPage);
}

void ExploreWorkspace::refresh() {
  if (!isVisible()) return;
  const SweepPage* sweep = sweepPage();
  const RecordPointer run = page().chosen();
  for (QAction* action : {actions_.save, actions_.adopt, actions_.pin, actions_.copyRun})
    action->setEnabled(run != nullptr);
  for (QAction* action : {actions_.sheet, actions_.table}) action->setEnabled(page().hasResults());
  for (QAction* action : {actions_.zoomOut, actions_.fit}) action->setEnabled(viewport_.zoom() > 1);
  actions_.remove->setEnabled(run && sweep == nullptr);
  actions_.copySweep->setEnabled(sweep != nullptr && sweep->sweeper().results() != nullptr);
  actions_.undo->setEnabled(shared_.session.history().canUndo());
  actions_.redo->setEnabled(shared_.session.history().canRedo());
  actions_.pin->setText(run && !shared_.history.data().pinLetter(*run).empty() ? "Un&pin" : "&Pin");
  pin_->setText(actions_.pin->iconText());
  bar_->setMeasurement(page().measurement());
  bar_->setSummary(run ? runSummary(*run) : QStringList());

  const bool running = sweep != nullptr && (sweep->sweeper().running() || shared_.runner.inLongRun());
  actions_.run->setEnabled(sweep != nullptr && !running);
  actions_.stop->setEnabled(running);
  if (sweep == nullptr) return;
  const bool focused = run_->hasFocus() || stop_->hasFocus();
  run_->setText(sweep->resumable() ? "Continue" : "Run");
  run_->setHidden(running);
  stop_->setVisible(running);
  if (focused) (running ? stop_ : run_)->setFocus();
  status_->setText(sweep->status());
  status_->setForegroundRole(sweep->problem().isEmpty() ? QPalette::PlaceholderText : QPalette::BrightText);
}

void ExploreWorkspace::fillMenus(const Menus& menus) {
  menus.file->addActions({actions_.open, shared_.files.recentMenu()->menuAction()});
  menus.file->addSeparator();
  menus.file->addActions({actions_.save, actions_.sheet, actions_.table});
  menus.edit->addActions({actions_.undo, actions_.redo});
  menus.edit->addSeparator();
  menus.edit->addActions(
      {actions_.adopt, actions_.pin, actions_.remove, actions_.copyRun, actions_.copySweep});
  menus.run->addActions({actions_.run, actions_.stop});
  menus.view->addActions({actions_.zoomIn, actions_.zoomOut, actions_.fit});
}

void ExploreWorkspace::rememberLayout() const {
  QSettings().setValue(kExploreColumnsKey, columns_->saveState());
}

}  // namespace dcts::ui
