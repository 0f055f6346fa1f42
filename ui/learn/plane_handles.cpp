#include "ui/learn/plane_handles.h"

#include <algorithm>
#include <numbers>

namespace dcts::ui {
namespace {

using plane::Point;

constexpr double kLever = 2.9;     ///< from the line's middle to the handle that turns it
constexpr double kDeviations = 2;  ///< from a Gaussian's centre to its handles

}  // namespace

std::vector<PlaneHandle> PlaneHandle::allOf(const plane::Scene& scene) {
  std::vector<PlaneHandle> all{{Kind::Line}, {Kind::LineAngle}, {Kind::LineWidth}};
  if (!scene.wholeRun) all.insert(all.begin(), {Kind::State});
  for (int index = 0; index < std::ssize(scene.blobs); ++index)
    for (const Kind part : {Kind::Centre, Kind::Along, Kind::Across}) all.push_back({part, index});
  return all;
}

Point PlaneHandle::place(const plane::Scene& scene) const {
  const plane::Reading& line = scene.reading;
  switch (kind) {
    case Kind::State:
      return scene.x;
    case Kind::Line:
      return line.through;
    case Kind::LineAngle:
      return line.through - Point::heading(line.angle) * kLever;
    case Kind::LineWidth:  // aside, so that a thin line still has two handles
      return line.through - Point::heading(line.angle) * 0.4 + line.direction() * line.noise;
    default:
      const plane::Blob& own = scene.blobs.at(blob);
      const Point axis = Point::heading(own.angle) * kDeviations;
      return own.centre + (kind == Kind::Along    ? axis * own.along
                           : kind == Kind::Across ? axis.turned() * own.across
                                                  : Point());
  }
}

void PlaneHandle::moveTo(plane::Scene& scene, Point to) const {
  plane::Reading& line = scene.reading;
  switch (kind) {
    case Kind::State:
      scene.x = to;
      return;
    case Kind::Line:
      line.through = to;
      return;
    case Kind::LineAngle:
      line.angle = (line.through - to).angle();
      return;
    case Kind::LineWidth:
      line.noise = std::clamp(std::round(100 * line.direction().dot(to - line.through)) / 100,
                              plane::Reading::kLeastNoise, plane::Reading::kMostNoise);
      return;
    case Kind::Centre:
      scene.blobs.at(blob).centre = to;
      return;
    default:
      plane::Blob& own = scene.blobs.at(blob);
      const Point arm = to - own.centre;
      own.angle = arm.angle() - (kind == Kind::Across ? std::numbers::pi / 2 : 0);
      (kind == Kind::Along ? own.along : own.across) =
          std::clamp(arm.length() / kDeviations, plane::Blob::kLeastSpread, plane::Blob::kMostSpread);
  }
}

QString PlaneHandle::hint() const {
  switch (kind) {
    case Kind::State:
      return "Move the noisy state $x_t$";
    case Kind::Line:
      return "Move the measurement";
    case Kind::LineAngle:
      return "Turn the measurement";
    case Kind::LineWidth:
      return "Set the measurement's noise $σ_y$";
    case Kind::Centre:
      return "Move it. Scroll for its weight, double-click to remove";
    default:
      return "Stretch and turn it";
  }
}

}  // namespace dcts::ui
