#pragma once

#include "engine/learn/plane.h"
#include "jobs/learn/step_text.h"

namespace dcts::learn {

/// What a person, or the tour, has set up in Learn.
struct LearnState {
  bool onPlane = true;  ///< which of the two scenes shows
  plane::Scene plane = {};
  bool withRefresh = false;
  StepPlace place = {};
  std::optional<StepPart> closeUp = {};

  bool operator==(const LearnState&) const = default;
};

}  // namespace dcts::learn
