#pragma once

#include "base/settings.h"
#include "engine/backends/backend.h"

namespace dcts {

/// A sampler at work on a batch of tensors of any shape. Each step calls the denoiser once.
class Stepper {
 public:
  /// (x̃, √v, c) → m_y: equations (8) to (11). The scalars are [B].
  using Moment = std::function<Tensor(const Tensor&, const Tensor&, const Tensor&)>;
  /// Fills one sample's field with unit noise. Draw 0 starts x.
  using Noise = std::function<void(int sample, int draw, const Tensor& field)>;

  /// `shape` starts with the batch size.
  Stepper(const Backend& backend, at::IntArrayRef shape);
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  virtual ~Stepper() = default;

  /// One Settings per sample, all with the same L and M; for DCTS, the same L·M. Without `noise`, it follows
  /// from their seeds.
  void start(std::vector<Settings> settings, Noise noise = {});
  /// From now on every second draw after draw 0 is the one before, negated. The two cancel in a mean.
  void pairNoise() { paired_ = true; }
  /// From now on x starts at `mean` + σ_max·ε, not at σ_max·ε.
  void setInitialMean(Tensor mean) { initialMean_ = std::move(mean); }
  void step() {
    advance();
    ++taken_;
  }

  int stepsTaken() const { return taken_; }
  bool done() const { return taken_ == totalSteps(settings_[0]); }
  /// x_t, and the latest clean estimate. The next step overwrites them.
  const Tensor& x() const { return x_; }
  const Tensor& estimate() const { return estimate_; }

 protected:
  /// Where one sample stands in its schedule.
  struct Place {
    const Settings& settings;
    int k;             ///< the outer step
    int j;             ///< the step within it
    double sigmaT;     ///< σ_k
    double sigmaNext;  ///< σ_(k+1)
  };

  /// Called once x holds the starting noise.
  virtual void begin() {}
  virtual void advance() = 0;

  Place placeOf(int sample) const;
  /// A number for each sample, [B].
  Tensor each(const std::function<double(const Place&)>& number) const;
  /// The same, shaped to multiply x.
  Tensor factor(const std::function<double(const Place&)>& number) const {
    return perSample(each(number), x_);
  }
  /// The next draw of unit noise, shaped like x.
  Tensor freshNoise();

  SignalOps& ops_;
  std::vector<Settings> settings_;
  Noise noise_;
  Tensor x_;
  Tensor estimate_;
  int taken_ = 0;

 private:
  std::vector<std::vector<double>> levels_;
  Tensor initialMean_;
  int draws_ = 0;
  bool paired_ = false;
};

}  // namespace dcts
