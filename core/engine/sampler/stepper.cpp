#include "engine/sampler/stepper.h"

#include "engine/sampler/schedule.h"

namespace dcts {

Stepper::Stepper(const Backend& backend, at::IntArrayRef shape)
    : ops_(*backend.signal), x_(at::zeros(shape, ops_.device())) {}

void Stepper::start(std::vector<Settings> settings, Noise noise) {
  TORCH_CHECK(int64_t(settings.size()) == x_.size(0), "one Settings per sample");
  settings_ = std::move(settings);
  noise_ = noise ? std::move(noise) : [this](int sample, int draw, const Tensor& field) {
    const bool second = paired_ && draw > 0 && draw % 2 == 0;
    ops_.fillNoise(field,
                   {Purpose::Sampler, uint32_t(settings_[sample].seed), uint32_t(second ? draw - 1 : draw)});
    if (second) field.neg_();
  };
  levels_.clear();
  for (const Settings& own : settings_) levels_.push_back(noiseLevels(own));
  taken_ = draws_ = 0;
  x_.copy_(freshNoise()).mul_(factor([](const Place& at) { return at.sigmaT; }));
  if (initialMean_.defined()) x_.add_(initialMean_);
  begin();
}

Stepper::Place Stepper::placeOf(int sample) const {
  const int inner = stepsPerLevel(settings_[sample]), k = taken_ / inner;
  return {settings_[sample], k, taken_ % inner, levels_[sample][k], levels_[sample][k + 1]};
}

Tensor Stepper::each(const std::function<double(const Place&)>& number) const {
  std::vector<float> numbers(settings_.size());
  for (int sample = 0; sample < std::ssize(numbers); ++sample)
    numbers[sample] = float(number(placeOf(sample)));
  return at::tensor(numbers).to(ops_.device());
}

Tensor Stepper::freshNoise() {
  Tensor field = at::empty_like(x_);
  for (int sample = 0; sample < std::ssize(settings_); ++sample) noise_(sample, draws_, field[sample]);
  ++draws_;
  return field;
}

}  // namespace dcts
