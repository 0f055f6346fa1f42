#include "ui/learn/film_export.h"

#include <QFileInfo>
#include <QFormLayout>
#include <QLocale>

#include "base/error.h"
#include "io/qt_types.h"
#include "jobs/outputs.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/file_dialogs.h"

namespace dcts::ui {

FilmExport::FilmExport(Runner& runner, const Files& files, QWidget* parent)
    : files_(files), parent_(parent), errand_(runner) {
  connect(&errand_, &Errand::failed, this, &FilmExport::fail);
}

void FilmExport::fail(const QString& message) {
  emit activityChanged({});
  emit failed(message);
}

void FilmExport::stop() {
  if (!sampling()) return;
  errand_.stop();
  emit activityChanged({});
}

void FilmExport::askAmong(const QStringList& subjects, const QStringList& names,
                          const std::function<void(const Choice&)>& chosen) {
  auto* dialog = new Dialog(parent_);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Export for slides");
  QComboBox* subject = comboBox("Show", subjects);
  QComboBox* format = comboBox("Format", {});
  format->addItem("GIF, 1280×720, looping", "gif");
  format->addItem("MP4, 1920×1080", "mp4");
  format->addItem("Film strip, PNG", "png");
  QComboBox* ground = comboBox("Background", {"Light", "Dark"});
  ground->setCurrentIndex(int(theme().dark));
  auto* form = new QFormLayout;
  form->setSpacing(space::kTight);
  for (QComboBox* box : {subject, format, ground}) form->addRow(label(box->accessibleName()), box);
  QPushButton* cancel = button("Cancel");
  QPushButton* save = button("Save…", "save", Look::Primary);
  save->setDefault(true);
  dialog->setLayout(column(
      {form, label("The settings, and any departure from the paper, are printed at the foot.", Type::Note),
       row({kStretch, cancel, save})},
      space::kWide));
  dialog->layout()->setContentsMargins(QMargins() + space::kWide);
  dialog->setMinimumWidth(440);
  connect(cancel, &QPushButton::clicked, dialog, &QDialog::reject);
  connect(save, &QPushButton::clicked, dialog, &QDialog::accept);
  connect(dialog, &QDialog::accepted, this, [=, this] {
    const QString suffix = format->currentData().toString();
    const int index = subject->currentIndex();
    askToSave(parent_, "Export for slides", format->currentText() + " (*." + suffix + ")",
              names[index] + "." + suffix,
              [this, chosen, index, dark = ground->currentIndex() == 1](const QString& path) {
                try {
                  learn::requireFilmSuffix(toPath(path));
                  requireSafeOutput(toPath(path), files_.inputs());
                  chosen({index, toPath(path), dark});
                } catch (const Error& error) {
                  fail(error.what());
                }
              });
  });
  dialog->open();
}

void FilmExport::write(const std::filesystem::path& file, const std::function<void()>& save) {
  emit activityChanged("Writing " + toQString(file.filename()) + "…");
  background_.run(
      [file, save] {
        save();
        return QFileInfo(toQString(file)).size();
      },
      [this, file](qint64 bytes) {
        emit activityChanged("Saved " + toQString(file.filename()) + ", " +
                             QLocale::c().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat));
      },
      [this](const QString& message) { fail(message); });
}

void FilmExport::ask(const PlaneLab& lab) {
  askAmong({lab.scene().wholeRun ? "The whole run, on the plane" : "This transition, on the plane"},
           {"plane"}, [this, &lab](const Choice& choice) {
             write(choice.file, [choice, scene = lab.scene(), withRefresh = lab.slide().withRefresh] {
               const auto outcome = std::make_shared<const plane::Outcome>(scene);
               saveFilm(choice.file, learn::PlaneSlide{outcome, {}, 1, withRefresh}, choice.dark);
             });
           });
}

void FilmExport::ask(const Scrubber& scrubber) {
  enum Subject { kFlow, kOpened, kRun };
  askAmong({"This inner flow, as three large pictures", "This inner flow, as on screen", "The whole run"},
           {"inner-flow", "inner-flow", "run"}, [this, &scrubber](const Choice& choice) {
             const std::optional<Prior>& prior = scrubber.runner().prior();
             if (!scrubber.trace() || !prior)
               throw Error("There is nothing to export until a prior is loaded.");
             if (sampling()) throw Error("Another export is still sampling. Wait for it, or press Esc.");
             const auto film = std::make_shared<learn::FaceFilm>(learn::FaceFilm{
                 scrubber.trace()->job(), *prior, {}, choice.subject == kOpened, scrubber.slide().closeUp});
             if (choice.subject != kRun) film->outer = scrubber.place().outer;
             errand_.start([this, film, choice, trace = scrubber.trace()](const Errand::Context& context) {
               const int last = film->stepsDue().back();
               film->shoot(context.engine, *trace, [&] {
                 context.post([this, share = 100 * std::min(trace->reached(), last) / (last + 1)] {
                   emit activityChanged(QString("Sampling for the export: %1%").arg(share));
                 });
               });
               context.post([this, film, choice] {
                 write(choice.file, [film, choice] { saveFilm(choice.file, *film, choice.dark); });
               });
             });
             emit activityChanged("Sampling for the export…");
           });
}

}  // namespace dcts::ui
