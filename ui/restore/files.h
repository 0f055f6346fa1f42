#pragma once

#include <QMenu>
#include <QTimer>

#include "jobs/saved_recipe.h"
#include "ui/restore/setup.h"
#include "ui/support/background.h"

class QMimeData;

namespace dcts::ui {

class Session;

/// Everything that the Restore workspace reads or writes, off the window's thread.
class Files : public QObject {
  Q_OBJECT

 public:
  /// Dialogs open over `parent`.
  Files(Session& session, QWidget* parent);

  /// An array is imported as a measurement, and a project is handed on. Anything else is a picture to
  /// degrade.
  void open(const QString& path, bool heedRecipe = false);
  static bool canTake(const QMimeData* data);
  /// A dropped or pasted file or picture. One that carries a recipe is handed on, and is no input.
  void take(const QMimeData* data);
  QMenu* recentMenu() const { return recent_; }
  /// Lists a file among the recent ones.
  void remember(const QString& path, bool imported = false);

  /// Sees each file or picture first, and returns whether it has taken it elsewhere.
  std::function<bool(const QMimeData&)> divert;

  /// Counts a file among the inputs(), which are never overwritten.
  void protect(const QString& path);
  const std::vector<std::filesystem::path>& inputs() const { return inputs_; }

  using Write = std::function<void(const std::filesystem::path&)>;
  /// Work for another thread that calls `write` unless `path` is an input, and returns the news of it.
  std::function<QString()> saving(const QString& path, const Write& write) const;

  void askForPicture();
  void askForMeasurement();
  void askForPattern(const Parameter* parameter);
  void reviseImport();
  void askToSaveResult();
  void askToSaveFrame(const QImage& picture);
  void askToSaveMeasurement();

 signals:
  /// What is being read or was just saved; empty for nothing.
  void activityChanged(const QString& text);
  void failed(const QString& message);
  void projectChosen(const QString& path);
  void recipeDropped(const QString& name, const dcts::SavedRecipe& recipe);

 private:
  template <class Work, class Done>
  void read(const QString& name, Work work, Done done);
  void takePicture(const QString& name, const QString& path, const std::function<QImage()>& decode,
                   bool heedRecipe);
  void importFrom(const QString& path);
  void showImport(const Import& import, bool alwaysAsk);
  void adoptImport(const InputPointer& input);
  void save(const QString& title, const QString& filter, const QString& name,
            const std::function<void(const std::filesystem::path&)>& write);
  void listRecent();

  Session& session_;
  QWidget* parent_;
  QMenu* recent_;
  std::vector<std::filesystem::path> inputs_;  ///< never to be overwritten
  QTimer savedShown_;
  Background background_;
};

}  // namespace dcts::ui
