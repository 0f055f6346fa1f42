#include <random>

#include "engine/operators/conjugate_gradients.h"
#include "support.h"

namespace dcts {
namespace {

constexpr int kSmallSide = 16;

ParameterValue seededValue(const Parameter& parameter, int seed, int side) {
  std::mt19937 random(seed);
  if (parameter.kind == Parameter::Kind::Number)
    return parameter.min + (parameter.max - parameter.min) * (seed % 4) / 8;
  if (parameter.kind == Parameter::Kind::Choice)
    return parameter.choices[seed % parameter.choices.size()].value;
  if (parameter.kind == Parameter::Kind::Mask)
    return toImage((at::rand({1, side, side}) < 0.3).to(at::kFloat));
  const Tensor kernel =
      at::rand({1, int64_t(1 + 2 * (random() % 5)), int64_t(1 + 2 * (random() % 5))}).pow(4);
  return toImage(kernel / kernel.sum());
}

/// An operator of the task with seeded parameters, and a point to try it at.
struct Case {
  Case(Task task, int seed, int side = kSmallSide) {
    at::manual_seed(seed);
    spec.task = task;
    for (const Parameter& parameter : infoOf(task).parameters)
      parameter.set(spec.values, seededValue(parameter, seed, side));
    op = makeOperator(spec, side, ops);
    m = at::randn({1, 3, side, side}) / 2;
  }

  /// J at m, in float64, a column per pixel.
  Tensor jacobian() const {
    const Tensor units = at::eye(m.numel()).view({-1, 3, m.size(2), m.size(3)});
    return op->linearize(m.expand_as(units).contiguous()).push(units).flatten(1).t().to(at::kDouble);
  }

  Tensor conditioned(Conditioner& conditioner, const Tensor& y, double c, double noise) const {
    conditioner.begin(y, at::full({1}, noise));
    return (conditioner(m, at::full({1}, c)) - m).flatten();
  }

  SignalOps ops{at::kCPU};
  OperatorSpec spec;
  std::unique_ptr<Operator> op;
  Tensor m;
};

Tensor systemOf(const Tensor& j, double c, double noise) {
  return c * at::mm(j, j.t()) + noise * noise * at::eye(j.size(0), at::kDouble);
}

class EveryOperator : public testing::TestWithParam<std::tuple<int, int>> {
 protected:
  Case case_{Task(std::get<0>(GetParam())), std::get<1>(GetParam())};
};

INSTANTIATE_TEST_SUITE_P(Seeded, EveryOperator,
                         testing::Combine(testing::Range(0, int(tasks().size())), testing::Range(0, 4)));

TEST_P(EveryOperator, HasTheStatedShape) {
  const auto [channels, height, width] = measuredShape(case_.spec, kSmallSide);
  EXPECT_EQ(case_.op->apply(case_.m).sizes().vec(), (std::vector<int64_t>{1, channels, height, width}));
}

TEST_P(EveryOperator, PullIsTheAdjointOfPush) {
  const Linearization near = case_.op->linearize(case_.m);
  const Tensor u = at::randn_like(near.value);
  EXPECT_LT(relativeError(near.pull(u).flatten(), at::mv(case_.jacobian().t(), u.flatten().to(at::kDouble))),
            1e-5);
}

TEST_P(EveryOperator, PushIsTheDerivative) {
  constexpr double kStep = 2e-3;
  const Tensor d = at::randn_like(case_.m);
  const Tensor difference =
      (case_.op->apply(case_.m + kStep * d) - case_.op->apply(case_.m - kStep * d)) / (2 * kStep);
  EXPECT_LT(relativeError(case_.op->linearize(case_.m).push(d), difference), 1e-2);
}

TEST_P(EveryOperator, SolverEqualsADenseSolve) {
  constexpr double kC = 0.3, kNoise = 0.1;
  const Tensor j = case_.jacobian(), residual = at::randn({j.size(0)}, at::kDouble);
  const Tensor value = case_.op->apply(case_.m), y = value + residual.to(at::kFloat).view_as(value);
  const Tensor system = systemOf(j, kC, kNoise);
  const Tensor exact = kC * at::mv(j.t(), at::linalg_solve(system, residual));
  CgConditioner converged(*case_.op, case_.ops, 80);
  EXPECT_LT(relativeError(case_.conditioned(converged, y, kC, kNoise), exact), 1e-4);

  Tensor expected = exact;
  const auto conditioner = case_.op->conditioner(Solver::Paper);
  if (dynamic_cast<CgConditioner*>(conditioner.get()) != nullptr) {
    // Four iterations from zero solve the system within the span of its first four powers on the residual.
    std::vector<Tensor> powers{residual};
    while (powers.size() < 4) powers.push_back(at::mv(system, powers.back()));
    const Tensor q = std::get<0>(at::linalg_qr(at::stack(powers, 1)));
    expected =
        kC * at::mv(j.t(), at::mv(q, at::linalg_solve(q.t().mm(system).mm(q), at::mv(q.t(), residual))));
  }
  EXPECT_LT(relativeError(case_.conditioned(*conditioner, y, kC, kNoise), expected), 1e-3);
}

TEST_P(EveryOperator, LeavesAPerfectFitAloneEvenWithoutNoise) {
  for (const Solver solver : {Solver::Paper, Solver::Tuned})
    EXPECT_LT(case_.conditioned(*case_.op->conditioner(solver), case_.op->apply(case_.m), 1, 0)
                  .abs()
                  .max()
                  .item<double>(),
              1e-4);
}

TEST(Tasks, DescribeThemselvesSoundly) {
  for (const Parameter* parameter : allParameters()) {
    EXPECT_EQ(&parameterNamed(parameter->key), parameter) << parameter->key << " is taken twice";
    EXPECT_NO_THROW(parameter->validate(parameter->standard)) << parameter->key;
  }
  for (const TaskInfo& info : tasks()) {
    SCOPED_TRACE(info.key);
    EXPECT_EQ(taskNamed(info.key), info.task);
    EXPECT_LE(std::ranges::count_if(info.parameters, &Parameter::isPattern), 1);
    EXPECT_TRUE(exists(kSourceDir / "resources/icons" / text(info.icon, ".svg")));
    for (const std::string_view name : kPresets) EXPECT_NO_THROW(validate(preset(name, info.task, 0.05)));
    if (const Parameter* pattern = info.pattern())
      for (const Parameter::Drawing& drawing : pattern->drawings) {
        EXPECT_NO_THROW(pattern->validate(drawing.draw(1))) << drawing.key;
        EXPECT_TRUE(drawing.draw(1) == drawing.draw(1) && drawing.draw(1) != drawing.draw(2)) << drawing.key;
      }
  }
  EXPECT_EQ(
      text(keyOf(Task::SuperResolution), keyOf(Task::Deblur), keyOf(Task::Colorize), keyOf(Task::Phase)),
      "srdeblurcolorizephase");
}

TEST(Inpainting, ZeroesWhatTheMaskMarksAndNothingElse) {
  const Case holes(taskNamed("inpaint"), 1);
  EXPECT_TRUE(
      at::equal(holes.op->apply(holes.m), holes.m.masked_fill(toTensor(*patternOf(holes.spec)) == 1, 0)));
}

TEST(Blur, EqualsADirectCorrelation) {
  for (int seed = 0; seed < 6; ++seed) {
    const Case blur(Task::Deblur, seed, 17 + seed);
    const Image& kernel = *patternOf(blur.spec);
    const int rows = kernel.height / 2, columns = kernel.width / 2;
    const Tensor mirrored = at::reflection_pad2d(blur.m, {columns, columns, rows, rows}).transpose(0, 1);
    EXPECT_LT(relativeError(blur.op->apply(blur.m), at::conv2d(mirrored, toTensor(kernel)).transpose(0, 1)),
              1e-5);
  }
}

TEST(Phase, FeedbackEqualsItsDefinitionInComplexFfts) {
  constexpr double kC = 0.2, kNoise = 0.05, kW = kC / (kC + 4 * kNoise * kNoise);
  constexpr int kPad = 4;
  const Case phase(Task::Phase, 2);
  const Tensor clean = phase.op->apply(at::randn_like(phase.m) / 2),
               y = clean + kNoise * at::randn_like(clean);
  const auto conditioner = phase.op->conditioner(Solver::Tuned);
  conditioner->begin(y, at::full({1}, kNoise));

  const auto padded = [](const Tensor& x) { return at::constant_pad_nd(x, {kPad, kPad, kPad, kPad}); };
  const Tensor magnitudes = at::fft_ifftshift(y, at::IntArrayRef{2, 3}),
               outside = 1 - padded(at::ones_like(phase.m));
  const Tensor f = at::fft_fftfreq(y.size(3), 1, at::kFloat);
  const Tensor c = kC / (1 + (at::hypot(f, f.unsqueeze(1)) / 0.085).pow(1.8) * std::pow(kC, 0.56));
  Tensor feedback = at::zeros_like(y);
  for (int step = 0; step < 3; ++step) {
    const Tensor m = at::randn_like(phase.m) / 2, u = m / 2 + 0.5;
    const Tensor g = at::fft_fft2(padded(u) + feedback, {}, {2, 3}, "ortho");
    // Taking the real part is averaging y with its mirror.
    const Tensor change = at::real(
        at::fft_ifft2(c / (c / 2 + 4 * kNoise * kNoise) * (magnitudes * g.sgn() - g), {}, {2, 3}, "ortho"));
    const Tensor expected = 2 * (u + change.slice(2, kPad, -kPad).slice(3, kPad, -kPad)) - 1;
    EXPECT_LT(relativeError((*conditioner)(m, at::full({1}, kC)), expected), 1e-4) << "step " << step;
    feedback = kW * (feedback - 0.9 * (feedback + (1 - kW / 2) * change)) * outside;
  }
}

}  // namespace
}  // namespace dcts
