#include "ui/widgets/file_dialogs.h"

#include <QFileDialog>
#include <QSettings>

#include "io/qt_types.h"
#include "jobs/outputs.h"

namespace dcts::ui {
namespace {

constexpr const char* kLastFolderKey = "files/folder";

QFileDialog* fileDialog(QWidget* parent, const QString& title, const QString& filter,
                        QFileDialog::FileMode mode, const TakePath& chosen) {
  auto* dialog = new QFileDialog(parent, title, QSettings().value(kLastFolderKey).toString(), filter);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(mode);
  dialog->resize(800, 500);
  QObject::connect(dialog, &QFileDialog::filesSelected, parent, [](const QStringList& files) {
    QSettings().setValue(kLastFolderKey, QFileInfo(files.value(0)).absolutePath());
  });
  if (chosen) QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen);
  return dialog;
}

}  // namespace

void askToOpen(QWidget* parent, const QString& title, const QString& filter, const TakePath& chosen) {
  fileDialog(parent, title, filter, QFileDialog::ExistingFile, chosen)->open();
}

void askToOpenSeveral(QWidget* parent, const QString& title, const QString& filter,
                      const std::function<void(const QStringList&)>& chosen) {
  QFileDialog* dialog = fileDialog(parent, title, filter, QFileDialog::ExistingFiles, {});
  QObject::connect(dialog, &QFileDialog::filesSelected, parent, chosen);
  dialog->open();
}

void askForFolder(QWidget* parent, const QString& title, const TakePath& chosen) {
  fileDialog(parent, title, {}, QFileDialog::Directory, chosen)->open();
}

void askToSave(QWidget* parent, const QString& title, const QString& filter, const QString& suggestedName,
               const TakePath& chosen) {
  QFileDialog* dialog = fileDialog(parent, title, filter, QFileDialog::AnyFile, chosen);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(QFileInfo(suggestedName).suffix());
  std::filesystem::path file = toPath(suggestedName);
  dialog->selectFile(
      toQString(file.replace_filename(makeFileName(file.stem().string(), file.extension().string()))));
  dialog->open();
}

}  // namespace dcts::ui
