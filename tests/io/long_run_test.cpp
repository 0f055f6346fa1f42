#include <gtest/gtest.h>

#include "engine/engine.h"
#include "engine/tasks.h"
#include "jobs/face.h"
#include "jobs/priors.h"

namespace dcts {
namespace {

TEST(LongRun, HardEdgesDoNotRing) {
  Engine engine({Device::Cpu});
  engine.loadPrior(findPrior().source);
  Job job{std::make_shared<Measurement>(degrade(samples().at(1).image, {Task::SuperResolution}, 0.05, 1)),
          preset("fast", Task::SuperResolution, 0.05)};
  const double brief = *engine.restore({&job, 1})[0].psnr;
  job.settings.outerSteps = 200;
  job.settings.innerSteps = 1;
  EXPECT_GT(*engine.restore({&job, 1})[0].psnr, brief);
}

}  // namespace
}  // namespace dcts
