#include "ui/explore/exports.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QStandardPaths>

#include "base/atomic_file.h"
#include "io/file.h"
#include "io/image_file.h"
#include "io/qt_types.h"
#include "jobs/outputs.h"
#include "jobs/sweep/shell_command.h"
#include "ui/support/convert.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"

namespace dcts::ui {
namespace {

void writeExportedPicture(const std::filesystem::path& file, const QImage& picture,
                          std::string_view endings) {
  if (!hasImageSuffix(file))
    throw Error(text("Cannot tell a format from the name ", file.string(), ". End it in ", endings, "."));
  writeImage(file, picture);
}

}  // namespace

Exports::Exports(const Files& files, QWidget* parent) : files_(files), parent_(parent) {}

void Exports::askToSaveSheet(const QString& name, const std::function<Sheet()>& sheet) {
  askToSave(parent_, "Export a labelled sheet", "Pictures (*.png *.jpg)", name + ".png",
            [this, sheet](const QString& path) {
              write(path, [sheet](const auto& file) {
                writeExportedPicture(file, drawSheet(sheet()), ".png or .jpg");
              });
            });
}

void Exports::askToSaveTable(const QString& name, const std::function<std::string()>& table) {
  askToSave(parent_, "Export the numbers", "Table (*.csv)", name + ".csv",
            [this, table](const QString& path) {
              write(path, [table](const auto& file) { writeAtomically(file, table()); });
            });
}

// A plot is a widget, so it is drawn on this thread.
void Exports::askToSaveChart(const QString& name, const Chart& chart) {
  askToSave(parent_, "Export the plot", "Picture (*.png);;Vector drawing (*.pdf);;Its numbers (*.csv)",
            name + ".png", [this, chart](const QString& path) {
              const std::string suffix = suffixOf(toPath(path));
              if (suffix != "pdf" && suffix != "csv")
                return write(path, [picture = chartPicture(chart)](const auto& file) {
                  writeExportedPicture(file, picture, ".png, .pdf or .csv");
                });
              write(path, [bytes = suffix == "pdf" ? chartPdf(chart).toStdString() : chartTable(chart)](
                              const auto& file) { writeAtomically(file, bytes); });
            });
}

void Exports::askToSaveRun(const RecordPointer& run) {
  askToSave(parent_, "Save the picture",
            "Pictures (*.png *.jpg *.jpeg *.tif *.tiff);;Unclipped array (*.npy)",
            qt(text(fileStem(run->input), '-', keyOf(run->recipe.op.task), "-restored.png")),
            [this, run](const QString& path) {
              write(path, [run](const auto& file) {
                SavedRecipe saved{run->recipe, run->priorSha256, run->version};
                // Sweep runs in a project of format 1 have no origin.
                if (Origin& origin = saved.recipe.origin; origin.measurementSha256.empty())
                  origin = originOf(run->input, *run->measurement);
                saveResult(file, run->result.image, saved);
              });
            });
}

void Exports::write(const QString& path, const Files::Write& work) {
  background_.run(
      files_.saving(path, work), [this](const QString& news) { emit done(news); },
      [this](const QString& message) { emit failed(message); });
}

void Exports::copyCommand(const RecordPointer& run) {
  copy([run](const auto& folder) { return commandFor(*run, folder); });
}

void Exports::copyCommand(const Sweep& sweep) {
  copy([sweep](const auto& folder) { return commandFor(sweep, folder); });
}

void Exports::copy(const std::function<std::string(const std::filesystem::path&)>& command) {
  const QString folder =
      QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/dcts/measurements";
  background_.run([command, folder] { return qt(command(toPath(folder))); },
                  [this](const QString& line) {
                    QGuiApplication::clipboard()->setText(line);
                    emit done("Copied, and its input saved");
                  },
                  [this](const QString& message) { emit failed(message); });
}

}  // namespace dcts::ui
