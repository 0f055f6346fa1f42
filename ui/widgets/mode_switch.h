#pragma once

#include <QWidget>

namespace dcts::ui {

/// Tells the two pages of Restore apart, and leads from one to the other. Each page has its own.
class ModeSwitch : public QWidget {
  Q_OBJECT

 public:
  enum class Mode { TryIt, Photo };

  explicit ModeSwitch(Mode shown);

 signals:
  void otherChosen();

 protected:
  void paintEvent(QPaintEvent* event) override;
};

}  // namespace dcts::ui
