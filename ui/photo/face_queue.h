#pragma once

#include <deque>

#include "ui/photo/open_photo.h"
#include "ui/support/errand.h"

namespace dcts::ui {

/// Restores the faces that are wanted, one at a time, and remembers recent results.
class FaceQueue : public QObject {
  Q_OBJECT

 public:
  explicit FaceQueue(Runner& runner);

  /// Works towards `faces`, in order. A run that is still among them goes on.
  void want(const PhotoPointer& photo, const PhotoPlan& plan, const std::vector<FacePlan>& faces);
  /// Under the plan last given, or null.
  const FaceResult* resultFor(const FacePlan& face) const;
  bool running() const { return errand_.running(); }
  /// It was stopped or failed, or the run would be long, and it waits for go().
  bool waiting() const { return !running() && runner_.ready() && next() != nullptr; }
  double secondsPerFace() const;

  void go();
  void stop();

 signals:
  void changed();
  void failed(const QString& message);

 private:
  /// All that decides a face's result.
  struct Order {
    FacePlan face;
    PhotoPlan plan;  ///< without its faces, and what only composing reads
    Prior prior;

    bool operator==(const Order&) const = default;
  };

  Order orderFor(const FacePlan& face) const;
  const FacePlan* next() const;
  void advance();
  void remember(const Order& order, const FaceResult& result);

  Runner& runner_;
  Errand errand_;
  PhotoPointer photo_;
  PhotoPlan plan_;
  std::vector<FacePlan> wanted_;
  std::deque<std::pair<Order, FaceResult>> known_;  ///< oldest first
  Order underWay_;
  bool long_ = false;    ///< the run under way is one that only Stop ends
  bool asked_ = false;   ///< go() was called since the last change
  bool halted_ = false;  ///< until go(), or the next change
};

}  // namespace dcts::ui
