#pragma once

#include <QTimer>
#include <memory>

#include "ui/support/background.h"

namespace dcts {
class Project;
class Recovery;
}  // namespace dcts

namespace dcts::ui {

/// Keeps unsaved work on disk for the case of a crash, and removes it when it is destroyed.
class Autosave : public QObject {
  Q_OBJECT

 public:
  /// Called on the window's thread. What it returns is called on another.
  using Capture = std::function<std::function<Project()>()>;

  explicit Autosave(Capture capture);
  ~Autosave() override;

  /// Writes the work within `milliseconds`, or as soon as the write under way has ended.
  void schedule(int milliseconds);
  /// The work is saved, or given up.
  void clear();
  /// The work came from `crashed`, which goes as soon as a copy is kept here, or none is needed.
  void takeOver(std::shared_ptr<Recovery> crashed) { crashed_ = std::move(crashed); }

 signals:
  /// Once, until a write has succeeded again.
  void failed(const QString& message);

 private:
  void write();
  void endWrite(const QString& failure);

  Capture capture_;
  std::shared_ptr<Recovery> recovery_;
  std::shared_ptr<Recovery> crashed_;
  QTimer timer_;
  bool due_ = false;
  bool writing_ = false;
  bool failing_ = false;
  Background background_;
};

}  // namespace dcts::ui
