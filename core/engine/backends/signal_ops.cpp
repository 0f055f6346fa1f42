#include "engine/backends/signal_ops.h"

#include <ATen/Parallel.h>

namespace dcts {
namespace {

Tensor foldAxis(const Tensor& padded, int axis, int size, int mirrored) {
  if (mirrored == 0) return padded.narrow(axis, 0, size);
  Tensor folded = padded.narrow(axis, mirrored, size).clone();
  folded.narrow(axis, 1, mirrored) += padded.narrow(axis, 0, mirrored).flip(axis);
  folded.narrow(axis, size - 1 - mirrored, mirrored) +=
      padded.narrow(axis, mirrored + size, mirrored).flip(axis);
  return folded;
}

/// Index k → -k, modulo the axis's length.
Tensor negatedIndex(const Tensor& field, int axis) {
  return field.flip(axis).roll(1, axis);
}

Tensor scaled(const Term& term) {
  if (!term.numerator.defined()) return term.sign == 1 ? term.values : term.sign * term.values;
  const auto total = [&](const Tensor& parts) { return parts.reshape({term.values.size(0), -1}).sum(1); };
  Tensor factor = term.sign * total(term.numerator);
  if (term.denominator.defined()) {
    const Tensor denominator = total(term.denominator);
    constexpr float kMinDenominator = 1e-30F;  // below it, the summed squares have underflowed
    factor = at::where(denominator > kMinDenominator, factor / denominator, 0);
  }
  return perSample(factor, term.values) * term.values;
}

}  // namespace

Tensor SignalOps::pad(const Tensor& x, const Canvas& canvas, float gain, float offset) {
  const int rows = canvas.mirroredRows, columns = canvas.mirroredColumns;
  Tensor picture = gain == 1 && offset == 0 ? x : (x * gain).add_(offset);
  if (rows + columns > 0) picture = at::reflection_pad2d(picture, {columns, columns, rows, rows});
  return at::constant_pad_nd(picture, {0, canvas.width - picture.size(3), 0, canvas.height - picture.size(2)})
      .contiguous();
}

Tensor SignalOps::fold(const Tensor& padded, const Canvas& canvas, float gain) {
  const Tensor rows = foldAxis(padded, 2, canvas.pictureHeight, canvas.mirroredRows);
  return foldAxis(rows, 3, canvas.pictureWidth, canvas.mirroredColumns) * gain;
}

Tensor SignalOps::rfft(const Tensor& x) {
  return at::fft_rfft2(x);
}

Tensor SignalOps::irfft(const Tensor& spectrum, int width) {
  return at::fft_irfft2(spectrum, at::IntArrayRef{spectrum.size(-2), width}, {-2, -1}, "forward");
}

Tensor SignalOps::filter(const Tensor& spectrum, const Tensor& filter) {
  return spectrum * filter;
}

Tensor SignalOps::unitPhase(const Tensor& spectrum) {
  return spectrum.sgn();
}

Tensor SignalOps::project(const Tensor& spectrum, const Tensor& phase) {
  const Tensor half = at::real(phase) * at::real(spectrum) + at::imag(phase) * at::imag(spectrum);
  const Tensor mirror = negatedIndex(half.narrow(3, 1, half.size(3) - 2), 2).flip(3);
  return at::fft_fftshift(at::cat({half, mirror}, 3), at::IntArrayRef{2, 3});
}

Tensor SignalOps::lift(const Tensor& u, const Tensor& phase) {
  const Tensor even = at::fft_ifftshift(u + negatedIndex(negatedIndex(u, 2), 3), at::IntArrayRef{2, 3});
  return phase * (even.narrow(3, 0, phase.size(3)) * 0.5);
}

Combination SignalOps::combine(const Term& a, const Term& b, const Tensor& other) {
  const Tensor sum = scaled(a) + scaled(b);
  return {sum, (sum * (other.defined() ? other : sum)).flatten(1).sum(1, true)};
}

void SignalOps::advance(const FlowState& state, const Tensor& estimate, const Tensor& step) {
  const auto row = [&](StepRow index) { return perSample(step[index], state.x); };
  const Tensor moved = (row(kKeep) * state.r).addcmul_(row(kPull), estimate);
  const Tensor ends = row(kEndsStep), goesOn = 1 - ends;
  state.x.mul_(goesOn).addcmul_(ends, moved);
  state.r.copy_(moved).mul_(goesOn).addcmul_(ends * row(kSource), state.fresh);
  state.xTilde.copy_(state.x).mul_(row(kNextX)).addcmul_(row(kNextR), state.r);
}

void SignalOps::fillNoise(const Tensor& field, const NoiseKey& key) {
  const Tensor host = field.is_cpu() ? field : at::empty(field.sizes());
  const int count = int(host.numel());
  auto* values = host.data_ptr<float>();
  at::parallel_for(0, (count + 3) / 4, 1024, [&](int64_t begin, int64_t end) {
    for (int64_t quad = begin; quad < end; ++quad) writeNormals(key, int(quad), values, count);
  });
  if (!field.is_cpu()) field.copy_(host);
}

Tensor SignalOps::toBytes(const Tensor& image, float gain) {
  const Tensor levels = (image * (127.5F * gain)).add_(127.5F).clamp_(0, 255).round_();
  return levels.to(at::kByte).permute({1, 2, 0}).contiguous();
}

Tensor SignalOps::noise(at::IntArrayRef shape, const NoiseKey& key) {
  Tensor field = at::empty(shape, device_);
  fillNoise(field, key);
  return field;
}

}  // namespace dcts
