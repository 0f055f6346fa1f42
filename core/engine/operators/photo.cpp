#include "base/error.h"
#include "engine/operators/composed.h"

namespace dcts {
namespace {

/// A for an unknown degradation. It only defines the residual y - z: LearnedMoment does the conditioning.
class Identity : public LinearOperator {
 public:
  Tensor apply(const Tensor& z) const override { return z; }
  Tensor adjoint(const Tensor& u) const override { return u; }
  std::unique_ptr<Conditioner> conditioner(Solver /*solver*/) const override {
    throw UsageError("An unknown degradation requires the tuned solver.");
  }
};

std::unique_ptr<Operator> makePhotoOperator(const OperatorSpec& spec, int /*size*/, SignalOps& ops) {
  if (spec.composed) return makeComposed(*spec.composed, ops);
  return std::make_unique<Identity>();
}

/// For a specified degradation. Tuned on the prior's validation faces.
Settings getPhotoPreset(std::string_view name, Task task, double noise) {
  Settings settings = namedTaskPreset(name, task, noise);
  if (settings.solver == Solver::Paper) return settings;
  settings.kappa = settings.sigmaSrc = 1;
  settings.outerSteps = 15;
  settings.sigmaMax = 1.5;
  settings.sigmaMin = std::clamp(2 * noise, 0.03, 1.0);
  return settings;
}

}  // namespace

const TaskInfo& getPhotoTask() {
  static const TaskInfo kInfo{.key = "photo",
                              .label = "Photo",
                              .help = "A face in a real photo.",
                              .icon = "photo",
                              .make = makePhotoOperator,
                              .preset = getPhotoPreset,
                              .task = Task::Photo};
  return kInfo;
}

}  // namespace dcts
