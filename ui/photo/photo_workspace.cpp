#include "ui/photo/photo_workspace.h"

#include <QApplication>
#include <QClipboard>
#include <QFileInfo>
#include <QMimeData>
#include <QStackedWidget>

#include "io/qt_types.h"
#include "ui/photo/batch_page.h"
#include "ui/photo/batch_panel.h"
#include "ui/photo/dropped_files.h"
#include "ui/photo/editor_page.h"
#include "ui/photo/photo_form.h"
#include "ui/photo/photo_panel.h"
#include "ui/restore/files.h"
#include "ui/support/convert.h"
#include "ui/support/file_filters.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/mode_switch.h"

namespace dcts::ui {

PhotoWorkspace::PhotoWorkspace(Runner& runner, Files& files)
    : files_(files),
      session_(runner),
      batch_(runner),
      actions_(this),
      saver_(session_, files, this),
      pages_(new QStackedWidget),
      panels_(new QStackedWidget),
      editor_(new EditorPage(session_, actions_)),
      name_(label({}, Type::Strong)),
      note_(label({}, Type::Note)),
      back_(actionButton(actions_.review, "Back to the folder", Look::Plain)) {
  auto* batchPage = new BatchPage(batch_, actions_);
  for (QWidget* page : std::array<QWidget*, 3>{welcomePage(), editor_, batchPage}) pages_->addWidget(page);
  for (QWidget* panel :
       std::array<QWidget*, 3>{new QWidget, new PhotoPanel(session_), new BatchPanel(batch_)})
    panels_->addWidget(panel);
  setLayout(row({sidePanel(), columnEdge(), {pages_, 1}}, 0));

  connect(&batchPage->grid(), &ReviewGrid::chosen, this, &PhotoWorkspace::correct);
  connect(&batch_, &BatchSession::opened, this, [this] { showPage(kBatch); });
  connect(&batch_, &BatchSession::changed, this, &PhotoWorkspace::refresh);
  connect(&batch_, &BatchSession::configEdited, this, &Workspace::stateChanged);
  connect(&batch_, &BatchSession::warningPosted, this, &Workspace::remarked);
  connect(&batch_, &BatchSession::failed, this, &Workspace::failed);
  connect(&saver_, &PhotoSaver::newsChanged, &editor_->canvas(), &PhotoCanvas::setNews);
  connect(&saver_, &PhotoSaver::corrected, &batch_, &BatchSession::replace);
  connect(&saver_, &PhotoSaver::saved, this, &Workspace::savedOtherwise);
  connect(&saver_, &PhotoSaver::discarded, this, &Workspace::savedOtherwise);
  connect(&saver_, &PhotoSaver::remarked, this, &Workspace::remarked);
  connect(&saver_, &PhotoSaver::failed, this, &Workspace::failed);
  followSession();
  connectActions();
  refresh();
}

// The pages refer to the members, which would otherwise go first.
PhotoWorkspace::~PhotoWorkspace() {
  session_.history().disconnect();
  delete pages_;
  delete panels_;
}

QWidget* PhotoWorkspace::sidePanel() {
  name_->setObjectName("Photo name");
  name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QLayout* opening = row({actionButton(actions_.open, "Open…", Look::Plain),
                          actionButton(actions_.openFolder, "Folder…", Look::Plain)});
  QWidget* head = group(column({new ModeSwitch(ModeSwitch::Mode::Photo), space::kHair,
                                column({name_, note_}, 0), opening, back_, space::kHair, rule()}),
                        {space::kWide, space::kTight, space::kWide, space::kTight});
  QWidget* side = group(column({head, {panels_, 1}}, 0));
  side->setFixedWidth(248);
  return side;
}

QWidget* PhotoWorkspace::welcomePage() {
  QLabel* title = label("Drop a photo here", Type::Figure);
  QFont large = title->font();
  large.setPixelSize(24);
  title->setFont(large);
  QLabel* words = label(
      "Its faces are found and restored, and the rest stays as it is.\nA whole folder works too. Nothing "
      "leaves this computer.");
  words->setForegroundRole(QPalette::PlaceholderText);
  for (QLabel* each : {title, words}) each->setAlignment(Qt::AlignCenter);
  QWidget* page =
      group(column({kStretch, title, words, space::kTight,
                    row({kStretch, actionButton(actions_.open, "Open a photo…", Look::Primary),
                         actionButton(actions_.openFolder, "Open a folder…", Look::Plain), kStretch}),
                    kStretch},
                   space::kNormal));
  page->setBackgroundRole(QPalette::Shadow);
  page->setAutoFillBackground(true);
  return page;
}

void PhotoWorkspace::followSession() {
  connect(&session_, &PhotoSession::failed, this, &Workspace::failed);
  connect(&session_, &PhotoSession::changed, this, &PhotoWorkspace::refresh);
  connect(&session_, &PhotoSession::arrived, this, [this] {
    const OpenPhoto& photo = *session_.photo();
    photo.review ? files_.protect(photo.path) : files_.remember(photo.path);
    if (openOptions_.showEditor) showPage(kEditor);
  });
  connect(&session_, &PhotoSession::opened, this, [this] {
    const OpenOptions options = std::exchange(openOptions_, {});
    if (options.face && *options.face < session_.plan().faces.size()) session_.select(options.face);
    if (options.unsaved) session_.history().resetClean();
  });
  connect(&session_.history(), &QUndoStack::indexChanged, this, [this] {
    refresh();
    if (session_.history().count() > 0) emit edited();
  });
  connect(&session_, &PhotoSession::movedOn, this, &Workspace::movedOn);
}

void PhotoWorkspace::connectActions() {
  const auto on = [this](QAction* action, auto handler) {
    connect(action, &QAction::triggered, this, handler);
  };
  const auto open = [this](const QString& path) { files_.open(path); };
  on(actions_.open, [this, open] { askToOpen(this, "Open a photo", pictureFilter(), open); });
  on(actions_.openFolder, [this, open] { askForFolder(this, "Open a folder of photos", open); });
  on(actions_.paste, [this] { files_.take(QApplication::clipboard()->mimeData()); });
  on(actions_.save, [this] {
    emit movedOn();
    session_.photo()->review ? saver_.keepCorrection([this] { leaveReview(); }) : saver_.askToSave();
  });
  on(actions_.review, [this] { leaveReview([this] { showPage(kBatch); }); });
  on(actions_.undo, [this] { session_.history().undo(); });
  on(actions_.redo, [this] { session_.history().redo(); });
  on(actions_.restore, [this] { pages_->currentIndex() == kBatch ? batch_.start() : session_.queue().go(); });
  on(actions_.stop, [this] { escape(); });
}

void PhotoWorkspace::take(const QMimeData& data) {
  emit movedOn();
  openOptions_ = {};
  const QStringList paths = localFilesIn(data);
  if (areSeveralPhotos(paths)) return leaveReview([this, paths] { batch_.open(paths); });
  // imageData() would decode a PNG on this thread.
  const QByteArray png = paths.isEmpty() ? data.data("image/png") : QByteArray();
  const QImage given = paths.isEmpty() && png.isEmpty() ? data.imageData().value<QImage>() : QImage();
  const QString path = paths.value(0);
  const QString name = path.isEmpty() ? "Pasted photo" : QFileInfo(path).fileName();
  const auto read = [name, path, png, given] {
    return OpenPhoto::of(name, path,
                         !path.isEmpty() ? readPhoto(toPath(path))
                                         : decodePhoto(png.isEmpty() ? encodePhoto(photoOf(given)) : png));
  };
  saver_.leave([this, name, read] { session_.open(name, read); });
}

void PhotoWorkspace::correct(const PhotoReport& report, std::optional<size_t> face) {
  if (report.output.empty()) return emit failed(qt(report.summary()));
  emit movedOn();
  openOptions_ = {.face = face};
  const QString name = toQString(report.input.filename());
  const auto read = [name, report] {
    return OpenPhoto::of(name, toQString(report.input), reopenPhoto(report), report);
  };
  saver_.leave([this, name, read, plan = report.plan] { session_.open(name, read, plan); });
}

void PhotoWorkspace::leaveReview(const std::function<void()>& then) {
  if (!session_.photo() || !session_.photo()->review) return then ? then() : void();
  saver_.leave([this, then] {
    session_.close();
    showPage(kBatch);
    if (then) then();
  });
}

void PhotoWorkspace::escape() {
  if (pages_->currentIndex() == kBatch) return batch_.stop();
  if (session_.tool().kind != Tool::Kind::Look) return session_.toggleTool({});
  session_.queue().running() ? session_.queue().stop() : session_.select({});
}

void PhotoWorkspace::showPage(Page page) {
  pages_->setCurrentIndex(page);
  panels_->setCurrentIndex(page);
  if (page == kEditor) editor_->canvas().setFocus();
  refresh();
}

void PhotoWorkspace::refresh() {
  const PhotoPointer& photo = session_.photo();
  const bool editing = pages_->currentIndex() == kEditor && photo;
  const bool folder = pages_->currentIndex() == kBatch;
  const size_t count = batch_.photoCount();
  const QString name = editing ? photo->name : folder ? batch_.title() : "Your own photo";
  name_->setText(name_->fontMetrics().elidedText(name, Qt::ElideMiddle, 216));
  name_->setToolTip(literalTip(name));
  note_->setText(
      editing   ? photo->description()
      : !folder ? (session_.activity().isEmpty() ? "A scan, or a soft or grainy shot" : session_.activity())
      : count == 0 ? "The results of a batch"
      : count == 1 ? "1 photo"
                   : QString("%1 photos").arg(count));
  const QUndoStack& history = session_.history();
  actions_.review->setEnabled(editing && !batch_.title().isEmpty());
  back_->setVisible(actions_.review->isEnabled());
  actions_.save->setEnabled(editing && session_.ready());
  actions_.undo->setEnabled(editing && history.canUndo());
  actions_.undo->setText(("&Undo " + history.undoText()).trimmed());
  actions_.redo->setEnabled(editing && history.canRedo());
  actions_.redo->setText(("&Redo " + history.redoText()).trimmed());
  actions_.restore->setEnabled(folder ? batch_.canStart() : session_.queue().waiting());
  actions_.stop->setEnabled(folder ? batch_.running() : editing);
  for (QAction* action :
       {actions_.zoomIn, actions_.zoomOut, actions_.fit, actions_.actualSize, actions_.marks})
    action->setEnabled(editing);
}

void PhotoWorkspace::fillMenus(const Menus& menus) {
  menus.file->addActions({actions_.open, actions_.openFolder, files_.recentMenu()->menuAction()});
  menus.file->addSeparator();
  menus.file->addAction(actions_.save);
  menus.edit->addActions({actions_.undo, actions_.redo, actions_.paste});
  menus.run->addActions({actions_.restore, actions_.stop});
  menus.view->addActions({actions_.zoomIn, actions_.zoomOut, actions_.fit, actions_.actualSize,
                          actions_.marks, actions_.review});
}

}  // namespace dcts::ui
