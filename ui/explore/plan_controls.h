#pragma once

#include <QWidget>

#include "jobs/project/project.h"
#include "jobs/sweep/sweep.h"
#include "ui/restore/shared.h"

class QCheckBox;

namespace dcts::ui {

class AxisEditor;
class ExtraFaces;
class NumberBox;

/// The controls that turn the subject into a whole plan.
class PlanControls : public QWidget {
  Q_OBJECT

 public:
  /// False while something that the plan needs is being made; changed() follows. Throws UsageError.
  virtual bool complete(SweepPlan& plan) = 0;
  /// Zooms the ranges in on a cell, or past the edge at which it lies.
  virtual void narrowAround(const Sweep& /*sweep*/, size_t /*cell*/) {}
  /// As in Workspace.
  virtual Project::Json storeIn(Project& project) const = 0;
  virtual std::function<void()> readFrom(const Project& project, const Project::Json& json) = 0;

 signals:
  void changed();
  void refused(const QString& message);

 protected:
  void follow(const NumberBox* box);
};

/// One or two axes, equal calls, and what to average over.
class SweepControls : public PlanControls {
 public:
  explicit SweepControls(const Shared& shared);

  bool complete(SweepPlan& plan) override;
  void narrowAround(const Sweep& sweep, size_t cell) override;
  Project::Json storeIn(Project& project) const override;
  std::function<void()> readFrom(const Project& project, const Project::Json& json) override;

 private:
  Shared shared_;
  std::array<AxisEditor*, 2> axes_;
  QCheckBox* equal_;
  NumberBox* calls_;
  ExtraFaces* faces_;
  NumberBox* seeds_;
};

/// Several samples of one measurement are a sweep over the seed.
class SampleControls : public PlanControls {
 public:
  SampleControls();

  bool complete(SweepPlan& plan) override;
  Project::Json storeIn(Project& project) const override;
  std::function<void()> readFrom(const Project& project, const Project::Json& json) override;

 private:
  NumberBox* count_;
  NumberBox* first_;
};

}  // namespace dcts::ui
