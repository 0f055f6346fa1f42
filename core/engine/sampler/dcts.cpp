#include "engine/sampler/dcts.h"

#include "engine/sampler/schedule.h"

namespace dcts {

Dcts::Dcts(const Backend& backend, at::IntArrayRef shape, Moment moment)
    : Stepper(backend, shape),
      moment_(std::move(moment)),
      state_{x_, at::zeros_like(x_), at::zeros_like(x_), at::zeros_like(x_)},
      current_(at::empty({kStepRows, shape[0]}, ops_.device())),
      recorded_(backend.runtime->repeatable([this] {
        estimate_ = moment_(state_.xTilde, current_[kSigma], current_[kTrust]);
        ops_.advance(state_, estimate_, current_);
      })) {}

void Dcts::begin() {
  std::vector<Tensor> tables;
  for (const Settings& own : settings_) {
    auto table = stepTable(own);
    tables.push_back(at::from_blob(table.data(), {int64_t(table.size()), kStepRows}).clone());
  }
  table_ = at::stack(tables, 2).to(ops_.device());
  state_.r.copy_(freshNoise()).mul_(factor([](const Place& at) { return at.settings.sigmaSrc; }));
  state_.xTilde.copy_(x_);  // (7) at s = 0
}

void Dcts::prepare(int step) {
  current_.copy_(table_[step]);
  const int after = step + 1;
  for (int sample = 0; sample < int(settings_.size()); ++sample) {
    const int inner = stepsPerLevel(settings_[sample]);
    if (after % inner == 0 && after < table_.size(0)) noise_(sample, after / inner + 1, state_.fresh[sample]);
  }
}

void Dcts::advance() {
  prepare(taken_);
  recorded_();
}

// The step before is taken again without moving, so that the same op forms r and x̃ with the same rounding.
void Dcts::resume(int taken, const Tensor& x, const Tensor& r) {
  prepare(taken - 1);
  current_[kKeep].fill_(1);
  current_[kPull].zero_();
  state_.x.copy_(x);
  state_.r.copy_(r.defined() ? r : x);
  ops_.advance(state_, x, current_);
  taken_ = taken;
}

}  // namespace dcts
