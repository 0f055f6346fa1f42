#include "engine/run/face_moment.h"

namespace dcts {

FaceMoment::FaceMoment(const Denoiser& denoiser, const Operator& op, const OperatorSpec& spec, Solver solver)
    : denoiser_(denoiser) {
  if (spec.blind && solver == Solver::Tuned) {
    learned_.emplace(dynamic_cast<const ConditionalNet&>(denoiser), spec.blind->detail);
    return;
  }
  if (solver == Solver::Tuned && denoiser.takesColouredNoise())
    if (auto stationary = op.stationary())
      exact_.emplace(denoiser, op, std::move(*stationary), preset("paper", spec.task, 0).kappa);
  if (!exact_) conditioner_ = op.conditioner(solver);
}

void FaceMoment::begin(const Tensor& y, const Tensor& noise, std::span<const Settings> settings) {
  if (learned_)
    learned_->beginRun(y);
  else if (exact_)
    exact_->begin(y, noise, settings);
  else
    conditioner_->begin(y, noise);
}

Tensor FaceMoment::operator()(const Tensor& xTilde, const Tensor& sigma, const Tensor& c, Tensor* m) {
  if (learned_) return (*learned_)(xTilde, sigma);
  if (exact_) return (*exact_)(xTilde, sigma, c);
  const Tensor denoised = denoiser_(xTilde, sigma);
  if (m != nullptr) *m = denoised.clone();
  return (*conditioner_)(denoised, c);
}

std::vector<Tensor> FaceMoment::memory() const {
  return learned_ ? std::vector<Tensor>() : exact_ ? exact_->memory() : conditioner_->memory();
}

}  // namespace dcts
