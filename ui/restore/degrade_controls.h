#pragma once

#include <QWidget>
#include <functional>

#include "ui/restore/setup.h"

namespace dcts::ui {

class Session;

/// How a good picture is degraded: the task, the noise, and a control for each of the task's parameters.
class DegradeControls : public QWidget {
  Q_OBJECT

 public:
  explicit DegradeControls(Session& session);

 signals:
  void patternWanted(const dcts::Parameter* parameter);
  /// See BrushControls::widthChosen().
  void brushChosen(double width);
  void refused(const QString& message);

 private:
  QLayout* taskList();
  QWidget* noisePart();
  QWidget* numberPart(const Parameter& parameter);
  QWidget* choicePart(const Parameter& parameter);
  QWidget* patternPart(const Parameter& parameter);
  QWidget* brushPart(const Parameter& parameter);
  void choose(const Parameter& parameter, const ParameterValue& value);
  void chooseBrush(double width);
  /// Calls `show` whenever the session changes.
  void follow(const std::function<void(const Problem&)>& show);
  void refresh();

  Session& session_;
  std::vector<std::function<void(const Problem&)>> followers_;
  std::optional<Task> brushed_;  ///< the task whose brush is in hand
};

}  // namespace dcts::ui
