#pragma once

#include <QPushButton>

#include "jobs/sweep/sweep.h"
#include "ui/restore/shared.h"

namespace dcts::ui {

/// Chooses more faces for a sweep to average over, and degrades them as the current one is.
class ExtraFaces : public QPushButton {
  Q_OBJECT

 public:
  static constexpr size_t kMaxFaces = 100;

  explicit ExtraFaces(const Shared& shared);

  /// False while they are read or degraded; changed() follows. An imported measurement gets none.
  bool addTo(SweepPlan& plan);
  const std::vector<InputPointer>& getFaces() const { return faces_; }
  void setFaces(std::vector<InputPointer> faces);

 signals:
  void changed();
  void failed(const QString& message);

 private:
  void askForPictures();
  void read(const QStringList& paths);
  /// Without the current one.
  std::vector<InputPointer> others() const;

  Shared shared_;
  std::vector<InputPointer> faces_;
  std::vector<SweepInput> degraded_;
  std::optional<Problem> degradedFor_;
  int pending_ = 0;
  Background background_;
};

}  // namespace dcts::ui
