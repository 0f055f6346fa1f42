#pragma once

#include <QWidget>
#include <array>

#include "base/strokes.h"
#include "ui/restore/session.h"
#include "ui/widgets/viewport.h"

namespace dcts::ui {

class Tile;
class WipeView;

/// The wipe, and the strip of original, y, x_t and estimate that chooses its two sides.
class Stage : public QWidget {
  Q_OBJECT

 public:
  static constexpr Qt::Key kPeekKey = Qt::Key_B;

  explicit Stage(Session& session);

  Viewport& viewport() { return viewport_; }
  /// What the right side of the wipe shows.
  const QImage& after() const;
  /// Shown over the picture until it is set to nothing.
  void setActivity(const QString& text);
  /// While this width on the screen is not 0, a drag on the picture adds to the task's mask.
  void setBrush(double width);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  enum View { kOriginal, kMeasured, kState, kEstimate, kViewCount };

  void addToMask(const Stroke& stroke);
  void refresh();
  QString hint() const;

  Session& session_;
  Viewport viewport_;
  WipeView* wipe_;
  std::array<Tile*, kViewCount> tiles_{};
  FramePointer drawn_;
  View before_ = kMeasured;
  View after_ = kState;
  bool spectrum_ = false;  ///< whether y is one
  bool peeking_ = false;
  QString activity_;
};

}  // namespace dcts::ui
