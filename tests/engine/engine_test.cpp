#include "support.h"

namespace dcts {
namespace {

class EngineWithBundledPrior : public testing::Test {
 protected:
  EngineWithBundledPrior() { engine_.loadPrior(kBundledPrior); }

  Result restore(const Job& job) { return engine_.restore({&job, 1})[0]; }

  Engine engine_;
};

TEST_F(EngineWithBundledPrior, TheSameSeedGivesTheSamePicture) {
  for (const TaskInfo& info : tasks()) {
    Job job = exampleJob(info.task, 2, 5);
    job.settings.solver = Solver::Tuned;
    const Image first = restore(job).image;
    Job other = job;
    ++other.settings.seed;
    EXPECT_FALSE(restore(other).image == first) << info.key;
    EXPECT_TRUE(restore(job).image == first) << info.key;
  }
}

TEST_F(EngineWithBundledPrior, GroundTruthDoesNotSteer) {
  const Job job = exampleJob(Task::Phase, 2, 1);
  Measurement blind = *job.measurement;
  blind.truth.reset();
  const Result result = restore({std::make_shared<Measurement>(blind), job.settings});
  EXPECT_FALSE(result.psnr);
  EXPECT_TRUE(result.image == restore(job).image);
}

TEST_F(EngineWithBundledPrior, FramesCoverEveryOuterStepAndEndInTheResult) {
  const Job job = exampleJob(Task::Phase, 3, 0);
  std::vector<Frame> frames;
  int calls = 0;
  const Result result = engine_.restore({&job, 1}, {[&](Frame frame) { frames.push_back(std::move(frame)); },
                                                    [&](int done, int) { calls = done; }})[0];
  ASSERT_EQ(frames.size(), 4U);
  for (int step = 0; step < 4; ++step) EXPECT_EQ(frames[step].step, step);
  EXPECT_EQ(calls, result.denoiserCalls);
  EXPECT_EQ(frames[3].sigma, 0);
  EXPECT_GT(psnr(toImage(frames[3].state), result.image), 55);  // 8-bit rounding alone gives 59 dB
  EXPECT_NEAR(*frames[3].psnr, *result.psnr, 1e-3);
  EXPECT_NEAR(*frames[3].residual, result.residual, 1e-5);
}

TEST_F(EngineWithBundledPrior, CornersOfTheRangesGiveFinitePictures) {
  const Image z = *exampleJob(Task::Colorize, 1, 0).measurement->truth;
  for (const TaskInfo& info : tasks()) {
    const auto noiseless = std::make_shared<Measurement>(degrade(z, exampleOperator(info.task), 0, 0));
    for (const Solver solver : {Solver::Paper, Solver::Tuned})
      for (const Settings& corner :
           {Settings{0.05, 10, 2, 2, 200, 0.005, 0, solver}, {20, 0.01, 1, 2, 0.1, 0.1, 0, solver}})
        EXPECT_TRUE(restore({noiseless, corner}).image.finite()) << info.key;
  }
}

TEST_F(EngineWithBundledPrior, BadInputIsNamed) {
  const Job good = exampleJob(Task::SuperResolution, 1, 0);
  const auto with = [&](const auto& spoil) {
    Measurement measurement = *good.measurement;
    Settings settings = good.settings;
    spoil(measurement, settings);
    restore({std::make_shared<Measurement>(measurement), settings});
  };
  EXPECT_ERROR(with([](Measurement& m, Settings&) { m.y.values[7] = NAN; }), "NaN");
  EXPECT_ERROR(with([](Measurement& m, Settings&) { m.op.values["factor"] = 8.0; }), "needs 3×32×32");
  EXPECT_ERROR(with([](Measurement& m, Settings&) { m.noise = -1; }), "σ_y must lie between");
  EXPECT_ERROR(with([](Measurement&, Settings& s) { s.kappa = NAN; }), "kappa must be");
  EXPECT_ERROR(with([](Measurement&, Settings& s) { s.sigmaMin = 1.5; }), "must not exceed sigma-max");
  EXPECT_ERROR(engine_.denoise(Image(3, 64, 64), 1), "takes 256×256");
  EXPECT_ERROR(engine_.loadPrior({"/no/such/prior.safetensors"}), "/no/such/prior.safetensors");
  EXPECT_TRUE(restore(good).image.finite()) << "the earlier prior stays";
}

TEST(Engine, AnOverflowIsTriedOnThePlainOpsAndLeavesTheTunedOnes) {
  std::vector<std::string> notices;
  Engine engine({.notify = [&](const std::string& line) { notices.push_back(line); }});
  engine.loadPrior(kBundledPrior);
  notices.clear();
  EXPECT_ERROR(engine.denoise(Image(3, kFaceSide, kFaceSide, 3e38F), 1), "too large");
  ASSERT_EQ(notices.size(), 1U);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "plain float32", notices[0]);
  EXPECT_EQ(engine.description().find("plain"), std::string::npos);
}

TEST(Degrade, AddsUnclippedNoiseOfTheStatedSize) {
  const Image white(3, kFaceSide, kFaceSide, 1);
  const Tensor noise = toTensor(degrade(white, exampleOperator(Task::Deblur), 0.1, 3).y) - 1;
  EXPECT_NEAR(noise.mean().item<double>(), 0, 1e-3);
  EXPECT_NEAR(noise.std().item<double>(), 0.1, 1e-3);
}

}  // namespace
}  // namespace dcts
