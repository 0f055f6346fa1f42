#pragma once

#include <QTimer>
#include <QWidget>

#include "jobs/history.h"

class QLabel;

namespace dcts::ui {

class Tile;

/// Under the pictures: the input and the original, which show while held, a line of text, and `tools`.
class RunBar : public QWidget {
  Q_OBJECT

 public:
  explicit RunBar(QLayout* tools);

  void setMeasurement(const std::shared_ptr<const Measurement>& measurement);
  /// A line, and a lesser one.
  void setSummary(const QStringList& lines);
  /// It takes the lesser line's place for a moment.
  void announce(const QString& note);

 signals:
  /// A null picture ends it.
  void peeked(const QImage& picture, const QString& caption);

 private:
  void peek(const Tile* tile);

  Tile* input_;
  Tile* original_;
  QLabel* line_;
  QLabel* note_;
  QStringList summary_;
  QTimer announcing_;
  std::shared_ptr<const Measurement> measurement_;
};

}  // namespace dcts::ui
