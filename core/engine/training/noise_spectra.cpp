#include "engine/training/noise_spectra.h"

#include <numbers>

#include "engine/priors/spectra.h"

namespace dcts {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

/// Between `least` and `most`, evenly in the logarithm. `even` lies between 0 and 1.
Tensor logSpread(const Tensor& even, double least, double most) {
  return least * (even * std::log(most / least)).exp();
}

/// |H|² of a smooth random path, about `length` pixels long.
Tensor shakeGain(const Frequencies& f, const Tensor& length) {
  constexpr int kPoints = 48;
  const auto draw = [&](int64_t points) {
    return at::randn({2, length.size(0), 1, points}, length.options());
  };
  const Tensor velocity = draw(1) + draw(kPoints).cumsum(3) * 0.25;
  const Tensor path = velocity.cumsum(3) * length * (kTurn / (2 * kPoints));
  const Tensor down = f.down * path[0], across = (f.across.t() * path[1]).mT();
  const Tensor re = at::bmm(down.cos(), across.cos()) - at::bmm(down.sin(), across.sin());
  const Tensor im = at::bmm(down.sin(), across.cos()) + at::bmm(down.cos(), across.sin());
  return (re.square() + im.square()) / (kPoints * kPoints);
}

/// |H|² of a bicubic reduction along one axis, nearly.
Tensor reductionGain(const Tensor& frequency, const Tensor& factor) {
  const Tensor ofNyquist = 2 * factor * frequency.abs();
  return (ofNyquist < 1) * (-1.42 * ofNyquist.pow(3.7)).exp() / factor;
}

}  // namespace

Tensor randomPrecisions(int64_t batch, at::Device device) {
  const Frequencies f(device);
  const auto even = [&] { return at::rand({batch, 1, 1}, device); };
  const Tensor kind = even();
  const Tensor reduced = kind < 0.45, shaken = (kind >= 0.45) & (kind < 0.7),
               defocused = (kind >= 0.7) & (kind < 0.8);
  const Tensor gray = (kind >= 0.8) | (even() < 0.08);

  const Tensor factor = logSpread((even() + even()) / 2, 1.5, 12), width = logSpread(even(), 0.6, 4);
  Tensor gain = at::where(reduced, reductionGain(f.down, factor) * reductionGain(f.across, factor), 1);
  gain = gain * shakeGain(f, shaken * logSpread(even(), 5, 45));
  const Tensor blur = defocused * width + shaken * even() * 0.8;
  gain = gain * (-(kTurn * blur).square() * (f.down.square() + f.across.square())).exp();

  const Tensor noise = logSpread((even() + even()) / 2, 0.008, 0.25);
  const Tensor colour = gray.logical_not().to(at::kFloat), brightness = at::where(gray, 1.0 / 3, colour);
  return (gain / noise.square()).unsqueeze(1) * at::stack({brightness, colour, colour}, 1);
}

}  // namespace dcts
