#include <gtest/gtest.h>

#include "engine/engine.h"
#include "jobs/face.h"
#include "jobs/priors.h"

namespace dcts {
namespace {

TEST(PhaseRetrieval, KnowsWhetherItSucceeded) {
  Engine engine({Device::Cpu});
  engine.loadPrior(findPrior().source);
  Job job{std::make_shared<Measurement>(degrade(samples()[0].image, {.task = Task::Phase}, 0.05, 0)),
          preset("fast", Task::Phase, 0.05)};
  const Result solved = engine.restore({&job, 1})[0];
  EXPECT_GT(solved.psnr.value_or(0), 22);
  EXPECT_FALSE(solved.doubtful);

  job.settings.outerSteps = 6;  // too few to find it
  Frame last;
  const Result failed = engine.restore({&job, 1}, {[&](Frame frame) { last = std::move(frame); }})[0];
  EXPECT_LT(failed.psnr.value_or(99), 18);
  EXPECT_TRUE(failed.doubtful);
  EXPECT_EQ(failed.denoiserCalls, 4 * (6 + 8));
  EXPECT_NEAR(last.psnr.value_or(0), failed.psnr.value_or(99), 1e-3);
}

}  // namespace
}  // namespace dcts
