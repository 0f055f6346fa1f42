#pragma once

#include <QObject>

#include "jobs/history.h"
#include "ui/support/background.h"

namespace dcts::ui {

/// The finished runs of all workspaces. The main window owns it.
class RunHistory : public QObject {
  Q_OBJECT

 public:
  /// Stamps a finished run off the window's thread, and then adds it.
  void keep(const dcts::RunRecord& record);

  const History& data() const { return history_; }
  /// Puts another history in this one's place, such as a project's.
  void replace(History history);
  /// Takes a record from stamped(). See History::add().
  RecordPointer add(RunRecord record);
  void remove(int number);
  void setPinned(int number, bool pin);

 signals:
  /// After every change: of the runs, or of the pins.
  void changed();
  void failed(const QString& message);

 private:
  History history_;
  Background background_;
};

}  // namespace dcts::ui
