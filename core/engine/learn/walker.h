#pragma once

#include "engine/learn/inner_step.h"
#include "engine/run/face_moment.h"
#include "engine/sampler/dcts.h"

namespace dcts {

/// Takes single inner steps of one job, from anywhere in its run. Keeping it keeps the operator's plans.
class Walker {
 public:
  Walker(const Backend& backend, const Denoiser& denoiser, const Job& job);

  /// Whether it has the job's operator and solver.
  bool serves(const Job& job) const;
  /// See Engine::takeInnerStep(). Throws Stopped and NotFinite.
  Waypoint step(const Job& job, const Waypoint& from, InnerStep* opened);

 private:
  void goTo(const Job& job, const Waypoint& place);
  Tensor upload(const Image& image) const { return toTensor(image).to(backend_.device()); }
  Picture pictureOf(const Tensor& field, double spread) const;

  const Backend& backend_;
  const Denoiser& denoiser_;
  OperatorSpec spec_;
  Solver solver_;
  std::unique_ptr<Operator> op_;
  FaceMoment moment_;
  Dcts sampler_;
  Job started_;
  std::vector<double> levels_;
  Tensor y_;
  Tensor m_;  ///< of the latest step; undefined with a solver that forms no m
};

}  // namespace dcts
