#include "engine/operators/composed.h"

#include "support.h"

namespace dcts {
namespace {

/// A random 5×5 blur with coloured noise: in colour, gray, or gray with hints.
struct ComposedCase {
  ComposedCase(bool gray, bool hinted) {
    at::manual_seed(1);
    kernel = at::rand({5, 5}) / 12.5;
    const Tensor transfer = at::fft_rfft2(
        at::constant_pad_nd(kernel, {0, kFaceSide - 5, 0, kFaceSide - 5}).roll({-2, -2}, {0, 1}));
    hints = at::rand({1, kFaceSide, kFaceSide}) * int(hinted);
    noise = at::fft_rfft2(at::rand({3, 3, 3}), at::IntArrayRef{kFaceSide, kFaceSide}).abs() + 0.5;
    op = makeComposed({toImage(at::stack({at::real(transfer), at::imag(transfer)})), toImage(noise),
                       gray ? toImage(hints) : Image()},
                      ops);
    z = at::randn({1, 3, kFaceSide, kFaceSide});
  }

  SignalOps ops{at::kCPU};
  Tensor kernel, hints, noise, z;
  std::unique_ptr<Operator> op;
};

TEST(Composed, SeesNothingUnderAScratch) {
  SignalOps ops(at::kCPU);
  const Tensor transfer = at::tensor({0.7F, 0.0F}).view({2, 1, 1}).expand({2, kFaceSide, kFaceSide / 2 + 1});
  const Tensor mask = at::rand({1, kFaceSide, kFaceSide}) < 0.2, z = at::randn({1, 3, kFaceSide, kFaceSide}),
               u = z + at::randn_like(z);
  ComposedSpec spec{toImage(transfer.contiguous()), Image(3, kFaceSide, kFaceSide / 2 + 1, 1), {}};
  const auto whole = makeComposed(spec, ops);
  spec.mask = toImage(mask.to(at::kFloat));
  const auto scratched = makeComposed(spec, ops);
  EXPECT_LT(relativeError(scratched->apply(z), whole->apply(z).masked_fill(mask, 0)), 1e-6);
  EXPECT_LT(relativeError(scratched->linearize(z).pull(u), whole->linearize(z).pull(u.masked_fill(mask, 0))),
            1e-6);
}

TEST(Composed, IsAPeriodicBlurOfLumaAndChromaAndPullsByItsAdjoint) {
  for (const auto& [gray, hinted] : {std::pair(false, false), {true, false}, {true, true}}) {
    const ComposedCase c(gray, hinted);
    const Tensor r = c.z[0][0], g = c.z[0][1], b = c.z[0][2];
    const Tensor planes = at::stack({(0.299 * r + 0.587 * g + 0.114 * b) * std::sqrt(3),
                                     (r - b) / std::sqrt(2), (r - 2 * g + b) / std::sqrt(6)});
    Tensor expected = at::zeros_like(planes);
    for (int i = 0; i < 25; ++i)
      expected += c.kernel.flatten()[i] * planes.roll({i / 5 - 2, i % 5 - 2}, {1, 2});
    if (gray) expected.narrow(0, 1, 2).copy_(c.hints * planes.narrow(0, 1, 2));
    EXPECT_LT(relativeError(c.op->apply(c.z)[0], expected), 1e-5);

    const Tensor u = expected.unsqueeze(0) + at::randn_like(c.z);
    EXPECT_LT(relativeError((c.op->linearize(c.z).pull(u) * c.z).sum(), (u * expected).sum()), 1e-4);
  }
}

TEST(Composed, ConditionsByEquation10WhereTheTrustIsBelowEveryPower) {
  constexpr double kC = 1e-7, kNoise = 1e-3;
  const ComposedCase c(false, false);
  const auto conditioner = c.op->conditioner(Solver::Tuned);
  const Tensor y = c.op->apply(c.z);
  conditioner->begin(y, at::full({1}, kNoise));
  const Tensor seen = c.op->apply((*conditioner)(at::zeros_like(c.z), at::full({1}, kC)));
  const Tensor power = kC * at::fft_rfft2(c.kernel, at::IntArrayRef{kFaceSide, kFaceSide}).abs().square();
  EXPECT_LT(
      relativeError(seen, at::fft_irfft2(at::fft_rfft2(y) * power / (power + kNoise * kNoise * c.noise))),
      1e-3);
}

}  // namespace
}  // namespace dcts
