#pragma once

#include <QString>

#include "engine/learn/plane.h"

namespace dcts::ui {

/// A point by which something on the plane is held.
struct PlaneHandle {
  enum class Kind { State, Line, LineAngle, LineWidth, Centre, Along, Across };

  Kind kind;
  int blob = -1;  ///< for the last three kinds

  static std::vector<PlaneHandle> allOf(const plane::Scene& scene);
  plane::Point place(const plane::Scene& scene) const;
  void moveTo(plane::Scene& scene, plane::Point to) const;
  /// What dragging it does, as prose.
  QString hint() const;
  bool operator==(const PlaneHandle&) const = default;
};

}  // namespace dcts::ui
