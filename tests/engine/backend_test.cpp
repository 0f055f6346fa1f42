// `dcts-engine check` holds the float32 kernels against the plain ops. These are the rest of the safety net.

#include "engine/backends/gpu_diagnosis.h"
#include "engine/run/frame_feed.h"
#include "engine/run/restorer.h"
#include "support.h"

namespace dcts {
namespace {

std::unique_ptr<Denoiser> buildRandomCompact(const Backend& backend) {
  Weights weights = randomCompactPrior();
  Layers layers(weights, *backend.network);
  return std::make_unique<CompactNet>(layers, *backend.signal, CompactShape::of(weights));
}

/// Ops whose activations are spoiled.
class SpoiledOps : public NetworkOps {
 public:
  explicit SpoiledOps(double factor) : NetworkOps(at::kCPU, at::kFloat), factor_(factor) {}
  Features activate(Joined input, const Activation& activation) override {
    TORCH_CHECK(factor_ != 0, "no kernel image");
    return {NetworkOps::activate(input, activation).values * factor_};
  }

 private:
  double factor_;
};

Backend spoiledBackend(double factor) {
  Backend backend = plainBackend(at::kCPU);
  backend.network = std::make_shared<SpoiledOps>(factor);
  backend.description = "spoiled";
  return backend;
}

/// A device that promises eight images, and has room for three.
struct CrampedDevice : Runtime, Denoiser {
  int batchLimit(int64_t /*bytesPerImage*/) override { return 8; }
  Tensor operator()(const Tensor& x, const Tensor& sigma) const override {
    batches->push_back(int(x.size(0)));
    TORCH_CHECK_WITH(OutOfMemoryError, x.size(0) <= 3, "out of memory");
    return gaussianDenoiser(x, sigma);
  }
  void checkSize(int /*height*/, int /*width*/) const override {}
  int probeSide() const override { return 8; }
  int64_t bytesPerImage() const override { return 1; }

  std::shared_ptr<std::vector<int>> batches = std::make_shared<std::vector<int>>();
};

TEST(Backend, HalfPrecisionKernelsMatchThePlainOps) {
  expectAllPass(checkNetworkOps(emulatedBackend(at::kHalf), plainBackend(at::kCPU)));
}

TEST(Backend, ChecksNoticeASmallFault) {
  const auto failures = [](const std::vector<Check>& checks) {
    return std::ranges::count(checks, false, &Check::passed);
  };
  EXPECT_GT(failures(checkNetworkOps(spoiledBackend(1.001), plainBackend(at::kCPU))), 0);
  EXPECT_EQ(failures(checkNetworks(spoiledBackend(1.01), plainBackend(at::kCPU), false)), 3);
}

TEST(Backend, AFaultyOneIsPassedOverAndReported) {
  for (const auto& [factor, cause] :
       {std::pair{2.0, "% off float32"}, {NAN, "not finite"}, {0.0, "no kernel image"}}) {
    std::vector<std::string> notices;
    const auto restorer =
        firstSoundRestorer(buildRandomCompact, {spoiledBackend(factor), emulatedBackend(at::kFloat)},
                           plainBackend(at::kCPU), [&](const std::string& line) { notices.push_back(line); });
    EXPECT_EQ(restorer->backend().description, "emulated kernels, float32");
    ASSERT_EQ(notices.size(), 1U);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, notices[0]);
  }
}

TEST(Backend, ARunThatOverflowsShowsNoEstimate) {
  Restorer restorer(spoiledBackend(NAN), buildRandomCompact);
  const Job job = exampleJob(Task::Colorize, 3, 0);
  std::vector<int> steps;
  EXPECT_THROW(restorer.restore({&job, 1}, {[&](const Frame& frame) { steps.push_back(frame.step); }}),
               NotFinite);
  EXPECT_EQ(steps, std::vector{0});
}

TEST(Backend, RunningOutOfMemoryHalvesTheBatch) {
  const CrampedDevice device;
  Backend backend = plainBackend(at::kCPU);
  backend.runtime = std::make_shared<CrampedDevice>(device);
  Restorer restorer(backend, [&](const Backend&) { return std::make_unique<CrampedDevice>(device); });
  std::vector<Job> jobs(9, exampleJob(Task::SuperResolution, 1, 0));
  for (int i = 0; i < 9; ++i) jobs[i].settings = {.outerSteps = 1, .innerSteps = 1, .seed = i};

  int done = 0;
  const auto results = restorer.restore(jobs, {.progress = [&](int calls, int) { done = calls; }});
  EXPECT_EQ(*device.batches, (std::vector{8, 4, 2, 2, 2, 2, 1}));
  EXPECT_EQ(done, 9);
  ASSERT_EQ(results.size(), 9U);
  for (int i = 0; i < 9; ++i)
    EXPECT_LT(
        relativeError(toTensor(results[i].image), toTensor(restorer.restore({&jobs[i], 1}, {})[0].image)),
        1e-5);
}

TEST(Backend, AskingForCudaGivesACardOrOneLine) {
  std::vector<std::string> notices;
  const at::Device device =
      chooseDevice(Device::Cuda, [&](const std::string& line) { notices.push_back(line); });
  ASSERT_EQ(notices.size(), device.is_cuda() ? 0U : 1U);
  for (const std::string& line : notices)
    EXPECT_TRUE(line.starts_with("Running on the CPU: ") && line.find('\n') == line.npos) << line;
}

TEST(Backend, UnusedGpuIsReportedWithCauseAndRemedy) {
  EXPECT_EQ(diagnoseGpu({true, 13000, 75}, true), "");
  EXPECT_EQ(diagnoseGpu({true, 13020, 120}, true), "");
  EXPECT_TRUE(diagnoseGpu({true, 13000, 86}, false).contains("./dev build --cuda"));
  for (const bool cudaBuilt : {false, true}) {
    const std::string debian12 = diagnoseGpu({true, 12020, 86}, cudaBuilt);  // driver 535
    EXPECT_TRUE(debian12.contains("CUDA 12.2") && debian12.contains("driver 580")) << debian12;
    EXPECT_TRUE(diagnoseGpu({true, 0, 0}, cudaBuilt).contains("driver 580"));
    const std::string pascal = diagnoseGpu({true, 12040, 61}, cudaBuilt);  // no driver would help
    EXPECT_TRUE(pascal.contains("capability 6.1") && !pascal.contains("driver")) << pascal;
  }
}

TEST(Backend, TuringDoesNotTrainInBfloat16) {
  EXPECT_FALSE(gpuHasBfloat16({true, 13000, 75}));
  EXPECT_TRUE(gpuHasBfloat16({true, 13000, 80}));
}

TEST(Backend, ErrorSummaryIsNeverBlank) {
  const auto summarize = [](const char* message) { return summarizeError(c10::Error({"", "", 0}, message)); };
  EXPECT_EQ(summarize("\n  \nout of range\nadvice"), "out of range");
  EXPECT_EQ(summarize("\n#define X\nnvrtc: error: failed to open builtins\nadvice"),
            "nvrtc: error: failed to open builtins");
}

}  // namespace
}  // namespace dcts
