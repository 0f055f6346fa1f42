// Every corner of the settings' ranges gives a finite picture. With DCTS_TEST_FULL set, none is left out.

#include "engine/run/face_moment.h"
#include "engine/sampler/ddim.h"
#include "engine/tasks.h"
#include "support.h"

namespace dcts {
namespace {

struct Corner {
  Settings settings;
  double noise;
};

bool testsAllCorners() {
  return std::getenv("DCTS_TEST_FULL") != nullptr;
}

/// Both ends of σ_y, and of each setting that `base`'s sampler reads but for the whole numbers.
std::vector<Corner> cornersAround(const Settings& base) {
  std::vector<Corner> corners{{base, 0}, {base, kMaxNoise}};
  for (const Option& option : options())
    if (option.appliesTo(base.sampler) && !option.whole())
      for (Corner corner : std::exchange(corners, {}))
        for (const double end : {option.min, option.max}) {
          option.set(corner.settings, end);
          corners.push_back(corner);
        }
  for (auto& [settings, noise] : corners) settings.sigmaMin = std::min(settings.sigmaMin, settings.sigmaMax);
  return corners;
}

/// The least or the most of the task's parameter.
OperatorSpec operatorAtEnd(Task task, bool most, int side) {
  OperatorSpec spec = exampleOperator(task, side);
  const int width = most ? side - 1 : 1;
  for (const Parameter& parameter : infoOf(task).parameters)
    if (parameter.kind == Parameter::Kind::Number)
      parameter.set(spec.values, most ? parameter.max : parameter.min);
    else if (parameter.kind == Parameter::Kind::Choice)
      parameter.set(spec.values, (most ? parameter.choices.back() : parameter.choices.front()).value);
    else if (parameter.kind == Parameter::Kind::Kernel)
      parameter.set(spec.values, Image(1, width, width, 1.0F / float(width * width)));
  return spec;
}

testing::Message describe(const Corner& corner) {
  testing::Message words;
  words << keyOf(corner.settings.sampler) << ", " << keyOf(corner.settings.solver) << ", noise "
        << corner.noise;
  for (const Option& option : options()) words << ", " << option.key << " " << option.get(corner.settings);
  return words;
}

/// The exact denoiser of white Gaussian pictures.
class TrivialPrior : public Denoiser {
 public:
  Tensor operator()(const Tensor& x, const Tensor& sigma) const override {
    return gaussianDenoiser(x, sigma);
  }
  bool takesColouredNoise() const override { return true; }
  Tensor coloured(const Tensor& x, const Tensor& variance, const Tensor& /*guidance*/) const override {
    return at::fft_irfft2(at::fft_rfft2(x) * (0.25 / (0.25 + variance.mean(1, true))));
  }
  void checkSize(int /*height*/, int /*width*/) const override {}
  int probeSide() const override { return 0; }
  int64_t bytesPerImage() const override { return 0; }
};

/// All corners of one L and M as a batch of small pictures.
void expectFiniteCorners(const OperatorSpec& spec, int side, const Settings& base) {
  const Backend backend = plainBackend(at::kCPU);
  const TrivialPrior prior;
  const auto op = makeOperator(spec, side, *backend.signal);
  FaceMoment moment(prior, *op, spec, base.solver);
  const std::vector<Corner> corners = cornersAround(base);
  std::vector<Settings> settings;
  std::vector<float> noises;
  for (const Corner& corner : corners) {
    settings.push_back(corner.settings);
    noises.push_back(float(corner.noise));
  }
  const std::vector<int64_t> shape{std::ssize(corners), 3, side, side};
  at::manual_seed(0);
  const Tensor clean = op->apply(2 * at::rand(shape) - 1), noise = at::tensor(noises);
  moment.begin(clean + perSample(noise, clean) * at::randn_like(clean), noise, settings);
  std::unique_ptr<Stepper> sampler;
  if (base.sampler == Sampler::Ddim)
    sampler = std::make_unique<Ddim>(backend, shape, std::ref(moment));
  else
    sampler = std::make_unique<Dcts>(backend, shape, std::ref(moment));
  sampler->start(settings);
  const Tensor pictures = runToEnd(*sampler);
  for (int i = 0; i < std::ssize(corners); ++i)
    EXPECT_TRUE(pictures[i].isfinite().all().item<bool>())
        << keyOf(spec.task) << ", " << describe(corners[i]);
}

TEST(Corners, OfLAndMAreFiniteWithATrivialPrior) {
  constexpr int kSide = 16, kQuickCalls = 1000;
  const c10::InferenceMode noGradients;
  const Option &levels = optionNamed("outer-steps"), &steps = optionNamed("inner-steps");
  for (const TaskInfo& info : tasks())
    for (const Sampler sampler : {Sampler::Dcts, Sampler::Ddim})
      for (const Solver solver : {Solver::Paper, Solver::Tuned})
        for (const int outer : {int(levels.min), int(levels.max)})
          for (const int inner : {int(steps.min), int(steps.max)}) {
            const int calls = outer * inner;
            if (calls > kQuickCalls && !testsAllCorners()) continue;
            const Settings base{
                .outerSteps = outer, .innerSteps = inner, .solver = solver, .sampler = sampler};
            expectFiniteCorners(operatorAtEnd(info.task, false, kSide), kSide, base);
            if (calls < kQuickCalls) expectFiniteCorners(operatorAtEnd(info.task, true, kSide), kSide, base);
          }
}

TEST(Corners, OfShortRunsAreFiniteWithTheBundledPrior) {
  const int stride = testsAllCorners() ? 1 : 13;
  Engine engine;
  engine.loadPrior(kBundledPrior);
  const Image face = *exampleJob(Task::Colorize, 1, 0).measurement->truth;
  int count = 0;
  for (const TaskInfo& info : tasks())
    for (const SamplerInfo& sampler : kSamplers)
      for (const Solver solver : {Solver::Paper, Solver::Tuned}) {
        if (solver == Solver::Tuned && !hasSolver(sampler.sampler)) continue;
        for (const Corner& corner : cornersAround(
                 {.outerSteps = 2, .innerSteps = 1, .solver = solver, .sampler = sampler.sampler})) {
          if (++count % stride != 0) continue;
          SCOPED_TRACE(describe(corner) << ", " << info.key);
          const OperatorSpec spec = operatorAtEnd(info.task, count % 3 == 0, kFaceSide);
          const Job job{std::make_shared<Measurement>(degrade(face, spec, corner.noise, 0)), corner.settings};
          EXPECT_NO_THROW(EXPECT_TRUE(engine.restore({&job, 1})[0].image.finite()));
        }
      }
}

}  // namespace
}  // namespace dcts
