#include "engine/run/steppers.h"

#include "engine/sampler/daps.h"
#include "engine/sampler/dcts.h"
#include "engine/sampler/ddim.h"
#include "engine/sampler/dps.h"

namespace dcts {

std::unique_ptr<Stepper> makeStepper(Sampler sampler, const Backend& backend, at::IntArrayRef shape,
                                     const FaceProblem& problem) {
  const auto denoise = std::cref(problem.denoiser);
  const auto misfit = [=](const Tensor& z) {
    const Linearization near = problem.op.linearize(z);
    return near.pull(near.value - problem.y);
  };
  const auto slope = [=](const Tensor& z) {
    const Linearization near = problem.op.linearize(z);
    const Tensor residual = near.value - problem.y;
    return near.pull(residual / residual.norm(2, {1, 2, 3}, true).clamp_min(1e-12));
  };
  const TaskInfo& info = infoOf(problem.task);
  switch (sampler) {
    case Sampler::Ddim:
      return std::make_unique<Ddim>(backend, shape, problem.moment);
    case Sampler::Daps:
      return std::make_unique<Daps>(backend, shape, denoise, misfit, info.dapsStep);
    case Sampler::Dps:
      return std::make_unique<Dps>(backend, shape, denoise, slope, info.dpsStep);
    default:
      return std::make_unique<Dcts>(backend, shape, problem.moment);
  }
}

}  // namespace dcts
