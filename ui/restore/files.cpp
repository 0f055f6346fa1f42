#include "ui/restore/files.h"

#include <QFileInfo>
#include <QMimeData>
#include <QSettings>

#include "base/error.h"
#include "io/qt_types.h"
#include "jobs/face.h"
#include "jobs/outputs.h"
#include "jobs/pattern.h"
#include "jobs/picture_notes.h"
#include "jobs/synthesize.h"
#include "ui/restore/import_dialog.h"
#include "ui/restore/session.h"
#include "ui/support/convert.h"
#include "ui/support/file_filters.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"

namespace dcts::ui {
namespace {

constexpr int kRecentCount = 10;
constexpr const char* kRecentKey = "files/recent";
constexpr const char* kPictureFormats = "Pictures (*.png *.jpg *.jpeg *.tif *.tiff)";

QString nameOf(const QString& path) {
  return QFileInfo(path).fileName();
}

/// The start of a name to save under.
QString stemOf(const Problem& problem) {
  return QFileInfo(problem.input->name).completeBaseName() + "-" + qt(keyOf(problem.task()));
}

InputPointer inputOf(const QString& name, const Face& face) {
  const QString note = face.framing == Face::Framing::AsIs      ? "Taken as it is"
                       : face.framing == Face::Framing::Aligned ? "Its largest face, aligned"
                                                                : "No face found: its central square";
  return faceInput(name, note, face.image);
}

}  // namespace

Files::Files(Session& session, QWidget* parent)
    : session_(session), parent_(parent), recent_(new QMenu("Open &recent", parent)) {
  savedShown_.setSingleShot(true);
  connect(&savedShown_, &QTimer::timeout, this, [this] { emit activityChanged({}); });
  listRecent();
}

template <class Work, class Done>
void Files::read(const QString& name, Work work, Done done) {
  savedShown_.stop();
  emit activityChanged("Reading " + name + "…");
  background_.run(
      std::move(work),
      [this, done = std::move(done)](const auto& value) {
        emit activityChanged({});
        done(value);
      },
      [this](const QString& message) {
        emit activityChanged({});
        emit failed(message);
      });
}

void Files::open(const QString& path, bool heedRecipe) {
  QMimeData data;
  data.setUrls({toFileUrl(path)});
  if (divert && divert(data)) return;
  const QString suffix = QFileInfo(path).suffix().toLower();
  if (suffix == kProjectEnding) return emit projectChosen(path);
  if (kArraySuffixes.contains(suffix)) return importFrom(path);
  takePicture(nameOf(path), path, [path] { return readImage(toPath(path)); }, heedRecipe);
}

void Files::takePicture(const QString& name, const QString& path, const std::function<QImage()>& decode,
                        bool heedRecipe) {
  using Content = std::variant<InputPointer, SavedRecipe>;
  const auto work = [name, decode, heedRecipe]() -> Content {
    const QImage picture = decode();
    if (const auto recipe = heedRecipe ? recipeIn(picture) : std::nullopt) return *recipe;
    return inputOf(name, faceOf(picture));
  };
  read(name, work, [this, name, path](const Content& content) {
    if (const auto* recipe = std::get_if<SavedRecipe>(&content)) return emit recipeDropped(name, *recipe);
    remember(path);
    session_.setInput(std::get<InputPointer>(content));
  });
}

bool Files::canTake(const QMimeData* data) {
  return data != nullptr && (data->urls().value(0).isLocalFile() || data->hasImage());
}

void Files::take(const QMimeData* data) {
  if (!canTake(data)) return emit failed("There is no picture to paste. Copy a picture or its file first.");
  if (divert && divert(*data)) return;
  if (const QUrl url = data->urls().value(0); url.isLocalFile()) return open(getLocalFile(url), true);
  // imageData() would decode a PNG on this thread.
  const QByteArray png = data->data("image/png");
  const QImage given = png.isEmpty() ? data->imageData().value<QImage>() : QImage();
  const auto decode = [png, given] {
    QImage photo = png.isEmpty() ? given : QImage::fromData(png);
    if (photo.isNull()) throw Error("That picture cannot be read. Save it as a file, and open that.");
    return photo;
  };
  takePicture("Pasted picture", {}, decode, true);
}

void Files::askForPicture() {
  askToOpen(parent_, "Open a picture to try", pictureFilter(), [this](const QString& path) { open(path); });
}

void Files::askForMeasurement() {
  askToOpen(parent_, "Import a measurement", measurementFilter(),
            [this](const QString& path) { importFrom(path); });
}

void Files::askForPattern(const Parameter* parameter) {
  askToOpen(parent_, "Open a " + qt(parameter->key), patternFilter(), [this, parameter](const QString& path) {
    read(
        nameOf(path), [parameter, path] { return loadPattern(*parameter, toPath(path)); },
        [this, parameter, path](const Image& pattern) {
          protect(path);
          session_.edit(qt(parameter->key),
                        [&](Setup& setup) { setup.problem.setPattern(*parameter, pattern, nameOf(path)); });
        });
  });
}

void Files::importFrom(const QString& path) {
  read(
      nameOf(path),
      [path] { return std::make_shared<const MeasurementFile>(readMeasurementFile(toPath(path))); },
      [this, path](const auto& file) {
        showImport({path, file}, !file->stated.task || !file->stated.noise);
      });
}

void Files::reviseImport() {
  showImport(session_.setup().problem.input->origin, true);
}

void Files::showImport(const Import& import, bool alwaysAsk) {
  read(
      nameOf(import.path), [import] { return ImportReview::of(import); },
      [this, alwaysAsk](const ImportReview& review) {
        if (review.input && !alwaysAsk) return adoptImport(review.input);
        auto* dialog = new ImportDialog(review, parent_);
        connect(dialog, &ImportDialog::imported, this, &Files::adoptImport);
        dialog->open();
      });
}

void Files::adoptImport(const InputPointer& input) {
  remember(input->origin.path, true);
  for (const QString& path : input->origin.patternPaths) protect(path);
  protect(input->origin.truthPath);
  session_.setInput(input);
}

void Files::askToSaveResult() {
  const auto& finished = session_.finished();
  if (!finished) return;
  save("Save the result", QString(kPictureFormats) + ";;Unclipped array (*.npy)",
       stemOf(finished->run.setup.problem) + "-restored.png",
       [image = finished->result.image, run = finished->run](const auto& file) {
         saveResult(file, image, run.saved());
       });
}

void Files::askToSaveFrame(const QImage& picture) {
  const FramePointer& frame = session_.playback().shown();
  const auto& run = session_.framed();
  if (!frame || !run) return;
  save("Save this frame", kPictureFormats,
       stemOf(session_.scene().problem) + QString("-step-%1.png").arg(frame->step),
       [picture, run = *run, step = text(frame->step, " of ", frame->steps)](const auto& file) {
         Notes notes = notesOf(run.saved());
         notes[kStepNote] = step;
         writeImage(file, picture, notes);
       });
}

void Files::askToSaveMeasurement() {
  const Scene& scene = session_.scene();
  save("Save the measurement", "With its operator and original (*.npz);;Array (*.npy);;Picture (*.png)",
       stemOf(scene.problem) + ".npz",
       [measurement = scene.measurement](const auto& file) { saveMeasurement(file, *measurement); });
}

void Files::save(const QString& title, const QString& filter, const QString& name,
                 const std::function<void(const std::filesystem::path&)>& write) {
  askToSave(parent_, title, filter, name, [this, write](const QString& path) {
    const auto done = [this](const QString& news) {
      emit activityChanged(news);
      savedShown_.start(2500);
    };
    background_.run(saving(path, write), done, [this](const QString& message) { emit failed(message); });
  });
}

std::function<QString()> Files::saving(const QString& path, const Write& write) const {
  // An input that came from a project is known only by its name.
  const InputPointer& input = session_.setup().problem.input;
  const bool hasInputName = input && input->name == nameOf(path);
  return [write, path, hasInputName, inputs = inputs_] {
    const std::filesystem::path file = toPath(path);
    if (hasInputName) requireSafeOutput(file, {&file, 1});
    OutputFile(file, inputs, Overwrite::Writable).write(write, {inputs});
    return QString("Saved " + nameOf(path));
  };
}

void Files::protect(const QString& path) {
  if (!path.isEmpty()) inputs_.push_back(toPath(path));
}

// Each entry starts with how the file was used, since a picture may be a measurement too.
void Files::remember(const QString& path, bool imported) {
  if (!QFileInfo::exists(path)) return;  // it was pasted, or came with a project
  protect(path);
  const QString entry = (imported ? "import:" : "open:") + QFileInfo(path).absoluteFilePath();
  QStringList entries = QSettings().value(kRecentKey).toStringList();
  entries.removeAll(entry);
  entries.prepend(entry);
  QSettings().setValue(kRecentKey, entries.mid(0, kRecentCount));
  listRecent();
}

void Files::listRecent() {
  recent_->clear();
  for (const QString& entry : QSettings().value(kRecentKey).toStringList()) {
    const QString path = entry.section(':', 1);
    const bool imported = entry.startsWith("import:");
    QAction* action =
        recent_->addAction(literalEntry(nameOf(path)) + (imported ? " (measurement)" : ""), this,
                           [this, path, imported] { imported ? importFrom(path) : open(path); });
    action->setToolTip(literalTip(path));
  }
  recent_->setToolTipsVisible(true);
  recent_->setEnabled(!recent_->isEmpty());
}

}  // namespace dcts::ui
