#include "engine/run/exact_moment.h"

#include <numbers>

#include "base/camera_shake.h"
#include "engine/operators/conjugate_gradients.h"
#include "engine/priors/colour_basis.h"
#include "engine/priors/prior_file.h"
#include "engine/priors/spectra.h"
#include "support.h"

namespace dcts {
namespace {

/// The prior N(0, 0.25), under any noise.
class WhitePrior : public Denoiser {
 public:
  Tensor operator()(const Tensor& x, const Tensor& sigma) const override {
    return gaussianDenoiser(x, sigma);
  }
  Tensor coloured(const Tensor& x, const Tensor& variance, const Tensor& /*guidance*/) const override {
    SignalOps ops(at::kCPU);
    const Tensor basis = colourBasis(at::kCPU);
    return mixChannels(basis.t(), filtered(ops, mixChannels(basis, x), 0.25 / (0.25 + variance)));
  }
  void checkSize(int /*height*/, int /*width*/) const override {}
  int probeSide() const override { return kFaceSide; }
  int64_t bytesPerImage() const override { return 1; }
};

TEST(ExactMoment, IsThePosteriorMeanOfAGaussianPrior) {
  // For this prior equation (10) is exact, with c its posterior variance.
  const Backend backend = tunedBackend(at::kCPU, Precision::Auto);
  const WhitePrior prior;
  const Tensor sigma = at::tensor({0.3F}), v = sigma.square(), noise = at::tensor({0.05F});
  for (const auto& [task, tolerance] :
       {std::pair{Task::Colorize, 1e-5}, {Task::Deblur, 0.05}, {Task::SuperResolution, 0.1}}) {
    const Job job = exampleJob(task, 1, 1);
    const Tensor y = toTensor(job.measurement->y), z = toTensor(*job.measurement->truth);
    const Tensor xTilde = z + 0.3 * SeededInputs(at::kCPU)(z.sizes());
    const auto op = makeOperator(job.measurement->op, kFaceSide, *backend.signal);
    CgConditioner converged(*op, *backend.signal, 40);
    converged.begin(y, noise);
    const Tensor expected = converged(prior(xTilde, sigma), 0.25 * v / (0.25 + v));

    ExactMoment moment(prior, *op, op->stationary().value(), 2);
    moment.begin(y, noise, {&job.settings, 1});
    Tensor mean;
    for (int i = 0; i < 9; ++i) mean = moment(xTilde, sigma, 2 * v);  // ends in the unshifted view
    EXPECT_LT(relativeError(mean, expected.clamp(-1, 1)), tolerance) << keyOf(task);
  }
}

TEST(ViewCycle, EveryViewGivesTheSameAnswerOfAPriorWithoutASide) {
  const WhitePrior prior;
  const Tensor x = SeededInputs(at::kCPU)({2, 3, kFaceSide, kFaceSide});
  const Frequencies f(at::kCPU);
  // A diagonal blur's, which a mirror does not leave as it is.
  const Tensor variance =
      (1.1 + (2 * std::numbers::pi * (f.down + f.across)).cos()).expand({2, 3, -1, -1}) * 0.1;
  const auto inner = [](const Tensor& field) { return field.slice(2, 24, -24).slice(3, 24, -24); };
  ViewCycle views(prior);
  views.begin(x);
  for (int turn = 0; turn < 10; ++turn)
    EXPECT_LT(relativeError(inner(views(x, variance, {})), inner(prior.coloured(x, variance, {}))), 1e-4)
        << turn;
}

TEST(ExactMoment, TheBundledPriorTakesAFlatSpectrumAsWhiteNoise) {
  const Backend backend = plainBackend(at::kCPU);
  const auto prior = readPrior(kBundledPrior)(backend);
  ASSERT_TRUE(prior->takesColouredNoise());
  const Tensor x = toTensor(*exampleJob(Task::Colorize, 1, 1).measurement->truth);
  EXPECT_LT(relativeError(prior->coloured(x, at::full({1, 3, kFaceSide, kFaceSide / 2 + 1}, 0.25), {}),
                          (*prior)(x, at::full({1}, 0.5))),
            1e-4);
}

TEST(ExactMoment, TheFirstGuessOfALopsidedBlurHasNoGhostAtTheBorder) {
  Image kernel(1, 15, 15);
  kernel.at(0, 0, 7) = 0.7F;
  kernel.at(0, 7, 7) = 0.3F;
  SignalOps ops(at::kCPU);
  const auto op = makeOperator({.task = Task::Deblur, .values = {{"kernel", kernel}}}, kFaceSide, ops);
  // A white band along the edge that the kernel looks away from.
  const Tensor z = at::zeros({1, 3, kFaceSide, kFaceSide});
  z.slice(2, -12).fill_(1);
  const auto missed = [](const Tensor& picture) {
    return (picture.slice(2, -8, -5) - 1).abs().max().item<double>();
  };
  const Tensor y = op->apply(z);
  EXPECT_NEAR(missed(y), 0.7, 1e-3);
  EXPECT_LT(missed(op->stationary().value().guess(y)), 0.2);
}

TEST(ExactMoment, ALopsidedBlurStaysTameAtTheBorder) {
  Engine engine({Device::Cpu});
  engine.loadPrior(kBundledPrior);
  const Image z = *exampleJob(Task::Deblur, 1, 1).measurement->truth;
  for (const double noise : {0.0, 0.05})
    for (const double sigmaMax : {1, 200}) {
      const OperatorSpec op{.task = Task::Deblur, .values = {{"kernel", cameraShake(3)}}};
      const Job job{std::make_shared<Measurement>(degrade(z, op, noise, 1)),
                    {.kappa = 0.5, .outerSteps = 8, .sigmaMax = sigmaMax, .solver = Solver::Tuned}};
      EXPECT_GT(*engine.restore({&job, 1})[0].psnr, psnr(job.measurement->y, z) + 3)
          << noise << ", " << sigmaMax;
    }
}

}  // namespace
}  // namespace dcts
