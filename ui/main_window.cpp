#include "ui/main_window.h"

#include <QButtonGroup>
#include <QDropEvent>
#include <QMenuBar>
#include <QSettings>
#include <QStackedWidget>

#include "ui/explore/explore_workspace.h"
#include "ui/help.h"
#include "ui/learn/learn_workspace.h"
#include "ui/photo/photo_routing.h"
#include "ui/photo/photo_workspace.h"
#include "ui/priors/prior_dialog.h"
#include "ui/project/project_keeper.h"
#include "ui/restore/restore_workspace.h"
#include "ui/restore/shared.h"
#include "ui/support/convert.h"
#include "ui/theme/icons.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/controls.h"

namespace dcts::ui {
namespace {

constexpr int kSettingsVersion = 1;

}  // namespace

MainWindow::MainWindow(const QString& file) {
  const QSettings settings;
  useTheme(!settings.value("window/light").toBool());
  setWindowTitle("DCTS Studio");
  setWindowIcon(logo());
  setAcceptDrops(true);

  banner_ = new Banner;
  priors_ = new PriorDialog(runner_, this);
  restore_ = new RestoreWorkspace(runner_);
  keeper_ = new ProjectKeeper(shared(), *banner_, *priors_, this);
  pages_ = new QStackedWidget;
  tabs_ = new QButtonGroup(this);
  tabRow_ = row({}, space::kHair);
  quit_ = addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
  switchTheme_ = addAction(icon("theme"), "Switch &theme", QKeySequence("Ctrl+T"), this,
                           [] { useTheme(!theme().dark); });
  switchTheme_->setIconVisibleInMenu(false);
  QWidget* top = group(column({header(), rule()}, 0));
  setLayout(column({top, banner_, {pages_, 1}}, 0));
  addWorkspace(restore_);
  auto* explore = new ExploreWorkspace(shared());
  connect(explore, &ExploreWorkspace::priorWanted, priors_, &PriorDialog::useSaved);
  addWorkspace(explore);
  auto* learn = new LearnWorkspace(shared());
  addWorkspace(learn);
  connect(learn, &LearnWorkspace::presentingChanged, top, &QWidget::setHidden);
  addPhotos();
  showWorkspace(0);

  connect(&runner_, &Runner::noticed, banner_, &Banner::showNotice);
  connect(&restore_->session(), &Session::ran, &history_, &RunHistory::keep);
  connect(&history_, &RunHistory::failed, banner_, &Banner::showError);
  connect(priors_, &PriorDialog::failed, banner_, &Banner::showError);
  connect(&restore_->session(), &Session::changed, this, [this] {
    const Setup& setup = restore_->session().setup();
    priors_->setCallsPerFace(denoiserCalls(setup.settings, setup.problem.task()));
  });
  resize(QSize(1280, 760).boundedTo(screen()->availableSize()));
  restoreGeometry(settings.value("window/geometry").toByteArray());
  restore_->start(file);
  priors_->useRemembered();
  keeper_->start();
}

// These refer to the runner, and the later workspaces to the first, which would otherwise go before them.
MainWindow::~MainWindow() {
  delete keeper_;
  while (pages_->count() > 1) delete pages_->widget(pages_->count() - 1);
  delete pages_;
  delete priors_;
}

Shared MainWindow::shared() {
  return {runner_, restore_->session(), restore_->files(), history_};
}

QWidget* MainWindow::header() {
  QLabel* mark = label();
  mark->setPixmap(logo().pixmap(QSize(22, 22), devicePixelRatio()));
  QLayout* left = row({mark, label(windowTitle(), Type::Strong), space::kHair, menuBar(), kStretch});
  QLayout* right = row({{keeper_->status(), 1}, space::kHair, priorPart(), actionButton(switchTheme_)});
  return group(row({{left, 1}, tabRow_, {right, 1}}), {space::kWide, 6, space::kTight, 6});
}

QWidget* MainWindow::menuBar() {
  auto* bar = new QMenuBar;
  bar->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  menus_ = {bar->addMenu("&File"), bar->addMenu("&Edit"), bar->addMenu("&Run"), bar->addMenu("&View")};
  QMenu* help = bar->addMenu("&Help");
  help->addAction("&Keys and mouse", QKeySequence::HelpContents, this, [this] { showKeys(this); });
  help->addAction("&About", this, [this] { showAbout(this); });
  return bar;
}

QLayout* MainWindow::priorPart() {
  QLabel* device = label({}, Type::Note);
  device->setObjectName("Device");
  device->setWordWrap(false);
  device->setToolTip("Where the prior runs, and at what precision");
  QPushButton* chooser = button("Prior", "chevron-down", Look::Chooser);
  chooser->setToolTip("Choose the network that knows faces");
  connect(chooser, &QPushButton::clicked, priors_, [this] {
    priors_->show();
    priors_->raise();
    priors_->activateWindow();
  });
  connect(priors_, &PriorDialog::summaryChanged, chooser, [this, chooser, device] {
    chooser->setText(
        literalEntry(chooser->fontMetrics().elidedText(priors_->summary(), Qt::ElideMiddle, 220)));
    chooser->setAccessibleDescription(priors_->summary());
    device->setText(qt(runner_.engine().description));
  });
  return row({device, chooser}, space::kNormal);
}

void MainWindow::addWorkspace(Workspace* workspace) {
  const int index = pages_->addWidget(workspace);
  QPushButton* tab = button(workspace->windowTitle(), {}, Look::Tab);
  tab->setAccessibleName(workspace->windowTitle() + " workspace");
  tab->setCheckable(true);
  tab->setShortcut(QKeySequence(QString("Ctrl+%1").arg(index + 1)));
  tabs_->addButton(tab, index);
  tabRow_->addWidget(tab);
  connect(tab, &QPushButton::clicked, this, [this, index] { showWorkspace(index); });
  follow(workspace);
}

// Restore's second page. It comes after every page that has a tab of its own.
void MainWindow::addPhotos() {
  photos_ = new PhotoWorkspace(runner_, restore_->files());
  pages_->addWidget(photos_);
  routing_ = new PhotoRouting(*restore_, restore_->files(), *photos_);
  connect(routing_, &PhotoRouting::changed, this, [this] { showWorkspace(0); });
  follow(photos_);
}

void MainWindow::follow(Workspace* workspace) {
  connect(workspace, &Workspace::failed, banner_, &Banner::showError);
  connect(workspace, &Workspace::movedOn, banner_, &Banner::clearError);
  connect(workspace, &Workspace::remarked, banner_, &Banner::showRemark);
  keeper_->addWorkspace(workspace);
}

void MainWindow::showWorkspace(int index) {
  pages_->setCurrentWidget(index == 0 && routing_->onPhotos() ? photos_ : pages_->widget(index));
  tabs_->button(index)->setChecked(true);
  for (QMenu* menu : {menus_.file, menus_.edit, menus_.run, menus_.view}) menu->clear();
  static_cast<Workspace*>(pages_->currentWidget())->fillMenus(menus_);
  menus_.file->addSeparator();
  menus_.file->addActions(keeper_->actions());
  menus_.file->addSeparator();
  menus_.file->addAction(quit_);
  menus_.view->addSeparator();
  menus_.view->addAction(switchTheme_);
}

void MainWindow::closeEvent(QCloseEvent* event) {
  QSettings settings;
  settings.setValue("version", kSettingsVersion);
  settings.setValue("window/geometry", saveGeometry());
  settings.setValue("window/light", !theme().dark);
  for (const Workspace* workspace : findChildren<Workspace*>()) workspace->rememberLayout();
  if (!keeper_->mayClose()) return event->ignore();
  restore_->session().stop();
  priors_->hide();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!Files::canTake(event->mimeData())) return;
  event->setDropAction(Qt::CopyAction);  // a move would let the source delete the file
  event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->accept();
  showWorkspace(pages_->indexOf(restore_));
  restore_->files().take(event->mimeData());
}

}  // namespace dcts::ui
