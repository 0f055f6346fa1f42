#pragma once

#include "jobs/sheet.h"
#include "jobs/sweep/sweep.h"
#include "ui/explore/chart.h"
#include "ui/restore/files.h"

namespace dcts::ui {

/// All that leaves Explore, as files or on the clipboard. The writing is off the window's thread.
class Exports : public QObject {
  Q_OBJECT

 public:
  /// Dialogs open over `parent`. No input of `files` is ever replaced.
  Exports(const Files& files, QWidget* parent);

  /// `name` is suggested, with the right ending.
  void askToSaveSheet(const QString& name, const std::function<Sheet()>& sheet);
  void askToSaveTable(const QString& name, const std::function<std::string()>& table);
  void askToSaveChart(const QString& name, const Chart& chart);
  void askToSaveRun(const RecordPointer& run);
  void copyCommand(const RecordPointer& run);
  void copyCommand(const Sweep& sweep);

 signals:
  void done(const QString& note);
  void failed(const QString& message);

 private:
  void write(const QString& path, const Files::Write& work);
  void copy(const std::function<std::string(const std::filesystem::path& folder)>& command);

  const Files& files_;
  QWidget* parent_;
  Background background_;
};

}  // namespace dcts::ui
