#pragma once

#include <memory>

#include "engine/learn/plane.h"
#include "jobs/learn/canvas.h"

namespace dcts::learn {

/// Where the plane's points lie in a box of a slide.
struct PlaneMap {
  /// The plane reaches at least this far from its origin, each way.
  static constexpr double kReach = 3.4;

  QRectF box;

  double unit() const { return std::min(box.width(), box.height()) / (2 * kReach); }
  QPointF operator()(plane::Point point) const { return box.center() + QPointF(point.x, -point.y) * unit(); }
  plane::Point operator()(QPointF place) const {
    return plane::Point{place.x() - box.center().x(), box.center().y() - place.y()} * (1 / unit());
  }
};

/// The particles on their way to the target, and beside them how near they get.
struct PlaneSlide {
  static constexpr QSizeF kLeast{960, 500};

  std::shared_ptr<const plane::Outcome> outcome;
  std::shared_ptr<const plane::Distances> distances = {};  ///< may be null, or of an earlier scene
  double position = 1;                                     ///< along the flow, from 0 to 1
  bool withRefresh = false;                                ///< whether point refresh's particles show too

  void paint(SlideCanvas& canvas, const QRectF& page) const;
  static PlaneMap mapOf(const QRectF& page);
  /// The plane alone.
  void paintPlane(SlideCanvas& canvas, const PlaneMap& map) const;
  /// Prose, such as "DCTS, $M = 8$".
  QString title() const;
  /// Prose, such as "$s = 0.50$".
  QString progress() const;
};

}  // namespace dcts::learn
