#include "jobs/learn/step_text.h"

#include <algorithm>
#include <cmath>
#include "engine/tasks.h"

#include "jobs/learn/formula.h"

namespace dcts::learn {
namespace {

QString weightedSum(double first, const QString& one, double second, const QString& other) {
  return figure(first) + "\\," + one + (second < 0 ? "-" : "+") + figure(std::abs(second)) + "\\," + other;
}

PartText conditionedText(const StepPlace& place, Task task, double noise, const InnerStep* opened) {
  const bool linear = !infoOf(task).magnitudes;
  PartText part{"m_y",
                "Pulled towards $y$",
                linear ? "(9), (10)" : "(9), (11)",
                linear ? "m_y = m + c A^⊤ S^{-1} (y - A m)" : "m_y = m + c J^⊤ S^{-1} (y - A(m))",
                linear ? "S = c A A^⊤ + σ_y^2 I, \\quad c = κ v" : "S = c J J^⊤ + σ_y^2 I, \\quad c = κ v",
                "c = " + figure(place.numbersAt(place.s()).c) + ", \\quad σ_y = " + figure(noise),
                "The measurement corrects the estimate, as if $m$ were uncertain by $c$ in every direction."};
  if (opened != nullptr)
    part.meaning += " The misfit to $y$ goes from $" + figure(opened->misfitBefore) + "$ to $" +
                    figure(opened->misfitAfter) + "$.";
  if (place.settings.solver != Solver::Paper) {
    part.tag = "tuned solver";
    part.meaning += " The tuned solver that you chose may find $m_y$ in another way.";
  }
  return part;
}

}  // namespace

StepPlace StepPlace::of(const Settings& settings, int step) {
  return {settings, step / stepsPerLevel(settings), step % stepsPerLevel(settings)};
}

FlowNumbers StepPlace::numbersAt(double time) const {
  const std::vector<double> levels = noiseLevels(settings);
  return {settings, levels.at(outer), levels.at(outer + 1), time};
}

Settings lessonSettings(Task task, double noise) {
  Settings settings = preset("paper", task, noise);
  if (task == Task::Phase) return settings;  // with fewer steps no face appears
  settings.outerSteps = 10;
  settings.innerSteps = 8;
  settings.sigmaMax = task == Task::Colorize ? 40 : 4;
  return settings;
}

int outerStepNear(const Settings& settings, double sigma) {
  const std::vector<double> levels = noiseLevels(settings);
  const auto gap = [sigma](double level) { return std::abs(std::log(level / sigma)); };
  return int(std::ranges::min_element(levels.begin(), levels.end() - 1, {}, gap) - levels.begin());
}

int tellingOuterStep(const Settings& settings) {
  return outerStepNear(settings, 0.45);
}

PartText textOf(StepPart part, const StepPlace& place, Task task, double noise, const InnerStep* opened) {
  const FlowNumbers flow = place.numbersAt(place.s());
  const int count = place.innerSteps();
  const bool last = place.inner + 1 == count;
  const QString r = "r_{" + figure(flow.s) + "}";
  switch (part) {
    case StepPart::State:
      return {"x_t",
              QString("State, at outer step %1 of %2").arg(place.outer + 1).arg(place.settings.outerSteps),
              "",
              "x_t = z + σ_t ε",
              "",
              "σ_t = " + figure(flow.sigmaT) + ", \\quad σ_{t'} = " + figure(flow.sigmaNext),
              "The unknown face $z$ under noise. It stays fixed while the inner flow builds the next state, "
              "which has less noise, $σ_{t'}$."};
    case StepPart::Flow:
      return {
          "r_s",
          QString("Inner flow, step %1 of %2").arg(place.inner + 1).arg(count),
          "(5)",
          "r_s ∼ s Z + \\bar σ_s η",
          "\\bar σ_s = (1 - s) σ_{\\rm{src}} + s σ_{t'}",
          r + " ∼ " + weightedSum(flow.s, "Z", flow.sigmaBar, "η"),
          "It starts as fresh noise at $s = 0$, and ends as the next state at $s = 1$. The clean face $Z$ "
          "that it heads for is never drawn."};
    case StepPart::Statistic:
      return {"\\tilde x",
              "Both views in one",
              "(7)",
              "\\tilde x = v \\tall{\\frac{x_t}{σ_t^2} + \\frac{s \\, r_s}{\\bar σ_s^2}}",
              "",
              "\\tilde x = " + weightedSum(flow.weightX, "x_t", flow.weightR, "r_s"),
              "$x_t$ and $r_s$ are two noisy views of one face. This weighted sum holds all that they say "
              "about it, with less noise than either: $\\sqrt v = " +
                  figure(std::sqrt(flow.v)) + "$."};
    case StepPart::Estimate:
      return {"m",
              "The prior's estimate",
              "(8)",
              "m = D(\\tilde x, \\sqrt v)",
              "1/v = 1/σ_t^2 + s^2/\\bar σ_s^2",
              "m = D(\\tilde x, " + figure(std::sqrt(flow.v)) + ")",
              "The one call of the network in this step: the mean of all faces that could lie under "
              "$\\tilde x$. The network never sees the measurement."};
    case StepPart::Conditioned:
      return conditionedText(place, task, noise, opened);
    case StepPart::Velocity:
      return {"u",
              "Velocity",
              "(12)",
              "u = b \\, r_s + (1 - s b) \\, m_y",
              "b = (σ_{t'} - σ_{\\rm{src}})/\\bar σ_s",
              "u = " + weightedSum(flow.b, "r_s", flow.pull, "m_y"),
              "Where the flow moves now. It takes on more of the face, and scales its own noise from "
              "$σ_{\\rm{src}}$ towards $σ_{t'}$."};
    case StepPart::Next:
      return {last ? "x_{t'}" : "r_{s + 1/M}",
              last ? "The next state" : "The next $r$",
              "(13)",
              "r_{s + 1/M} = r_s + \\frac u M",
              "",
              QString("%1 = %2 + u/%3")
                  .arg(last ? "x_{t'} = r_1" : "r_{" + figure(flow.s + 1.0 / count) + "}", r)
                  .arg(count),
              "One Euler step. After $M$ of them the flow is the next state $x_{t'}$, and a new flow starts "
              "from fresh noise."};
    case StepPart::Curves:
      break;
  }
  return {
      "s",
      "Over $s$",
      "",
      "",
      "",
      "",
      "As the flow goes on it says more about the face, so weight moves from $x_t$ to $r_s$, and the noise "
      "$\\sqrt v$ that the denoiser sees falls. The dots are the $M$ inner steps."};
}

}  // namespace dcts::learn
