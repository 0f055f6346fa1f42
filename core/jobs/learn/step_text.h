#pragma once

// What is said about each part of an inner step.

#include <QString>

#include "engine/learn/inner_step.h"
#include "engine/sampler/schedule.h"

namespace dcts::learn {

/// In the order in which a step makes them, and then the curves over s.
enum class StepPart { State, Flow, Statistic, Estimate, Conditioned, Velocity, Next, Curves };
inline constexpr std::array<std::string_view, 8> kStepPartKeys{
    "state", "flow", "statistic", "estimate", "conditioned", "velocity", "next", "curves"};

/// One inner step of a run.
struct StepPlace {
  Settings settings;
  int outer = 0;  ///< k
  int inner = 0;  ///< j

  static StepPlace of(const Settings& settings, int step);
  int innerSteps() const { return stepsPerLevel(settings); }
  int step() const { return outer * innerSteps() + inner; }
  double s() const { return double(inner) / innerSteps(); }
  FlowNumbers numbersAt(double time) const;
  bool operator==(const StepPlace&) const = default;
};

/// Settings that show the inner flow well on a face, in a second or two.
Settings lessonSettings(Task task, double noise);
/// The outer step to open first: the face has emerged, and there is still noise to see.
int tellingOuterStep(const Settings& settings);
/// The outer step that starts nearest to this noise level.
int outerStepNear(const Settings& settings, double sigma);

struct PartText {
  QString symbol;  ///< a formula, like law, aside and numbers
  QString title;   ///< prose, like meaning
  QString tag;     ///< the paper's number of the equation
  QString law;
  QString aside;  ///< defines a symbol of the law
  QString numbers;
  QString meaning;
};

/// `opened` may be null.
PartText textOf(StepPart part, const StepPlace& place, Task task, double noise, const InnerStep* opened);

}  // namespace dcts::learn
