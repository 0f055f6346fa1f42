#pragma once

#include "engine/operators/operator.h"
#include "engine/priors/denoiser.h"
#include "engine/sampler/stepper.h"

namespace dcts {

/// What a sampler may use. All of it outlives the sampler.
struct FaceProblem {
  const Denoiser& denoiser;  ///< for DPS, one that carries gradients
  const Operator& op;
  Stepper::Moment moment;
  const Tensor& y;  ///< read at each step
  Task task;
};

/// The named sampler, for a batch of faces.
std::unique_ptr<Stepper> makeStepper(Sampler sampler, const Backend& backend, at::IntArrayRef shape,
                                     const FaceProblem& problem);

}  // namespace dcts
