#pragma once

#include <QObject>

namespace dcts::ui {

/// What the transport bar and the keys do, in either scene of Learn. Scenes hold no widgets.
class LearnScene : public QObject {
  Q_OBJECT

 public:
  /// A scene computes nothing while it is out of sight.
  virtual void setActive(bool active) = 0;
  /// By one inner step.
  virtual void stepBy(int direction) = 0;
  /// From the start, if it stands at the end.
  virtual void play() = 0;
  virtual void pause() = 0;
  virtual bool playing() const = 0;
  /// M
  virtual int innerSteps() const = 0;
  virtual void setInnerSteps(int count) = 0;

 signals:
  /// Something on show has changed.
  void changed();
  /// The person has changed a setting.
  void edited();
  void failed(const QString& message);
};

}  // namespace dcts::ui
