#pragma once

#include "jobs/learn/film.h"
#include "ui/learn/plane_lab.h"
#include "ui/learn/scrubber.h"
#include "ui/restore/files.h"

namespace dcts::ui {

/// Asks what to export and where, and makes the film off the window's thread.
class FilmExport : public QObject {
  Q_OBJECT

 public:
  /// Dialogs open over `parent`.
  FilmExport(Runner& runner, const Files& files, QWidget* parent);

  void ask(const PlaneLab& lab);
  void ask(const Scrubber& scrubber);
  /// Whether it is still sampling, which stop() ends.
  bool sampling() const { return errand_.running(); }
  void stop();

 signals:
  /// What is being made or was just saved; empty for nothing.
  void activityChanged(const QString& text);
  void failed(const QString& message);

 private:
  struct Choice {
    int subject;
    std::filesystem::path file;
    bool dark;
  };

  /// `names` are the files to suggest for each of `subjects`.
  void askAmong(const QStringList& subjects, const QStringList& names,
                const std::function<void(const Choice&)>& chosen);
  void write(const std::filesystem::path& file, const std::function<void()>& save);
  void fail(const QString& message);

  const Files& files_;
  QWidget* parent_;
  Errand errand_;
  Background background_;
};

}  // namespace dcts::ui
