#pragma once

#include <QWidget>

#include "jobs/sweep/sweep.h"
#include "ui/restore/shared.h"

class QComboBox;
class QLabel;

namespace dcts::ui {

/// What Explore works on: the input, task and settings that it shares with Restore, and its own solver.
class SubjectPanel : public QWidget {
  Q_OBJECT

 public:
  explicit SubjectPanel(const Shared& shared);

  /// Without axes. Nothing while the measurement is being made, or the prior loaded.
  std::optional<SweepPlan> plan() const;
  Solver getSolver() const;
  void setSolver(Solver solver);

 signals:
  /// Only when plan() may have changed.
  void changed();

 private:
  void refresh();
  void listInputs();

  Shared shared_;
  QComboBox* input_;
  QComboBox* task_;
  QComboBox* solver_;
  QLabel* warning_;
  std::vector<InputPointer> inputs_;
  std::tuple<Setup, std::shared_ptr<const Measurement>, std::optional<Prior>, bool> seen_;
};

}  // namespace dcts::ui
