#include "engine/run/mean_of_runs.h"

#include <set>

#include "support.h"

namespace dcts {
namespace {

Job jobOfRuns(Task task, int runs) {
  Job job = exampleJob(task, 4, 7);
  job.settings.runs = runs;
  return job;
}

Result flatResult(float value, double residual, bool doubtful = false) {
  return {Image(3, kFaceSide, kFaceSide, value), residual, {}, 10, 1, doubtful};
}

TEST(MeanOfRuns, AveragesEachJobsOwnRunsUnderDistinctSeeds) {
  const std::vector jobs{jobOfRuns(Task::Colorize, 1), jobOfRuns(Task::Colorize, 1),
                         jobOfRuns(Task::Colorize, 3)};
  std::vector<std::set<int>> seeds;
  std::vector<size_t> batches;
  const auto results = restoreMeans(jobs, {}, [&](std::span<const Job> runs, const Observer&) {
    std::vector<Result> made;
    batches.push_back(runs.size());
    seeds.emplace_back();
    for (const Job& run : runs) {
      seeds.back().insert(run.settings.seed);
      made.push_back(flatResult(0.25F * float(made.size()), 0));
    }
    return made;
  });
  EXPECT_EQ(batches, (std::vector<size_t>{2, 3}));
  EXPECT_EQ(seeds.at(1).size(), 3U);
  ASSERT_EQ(results.size(), 3U);
  EXPECT_TRUE(results[2].image == Image(3, kFaceSide, kFaceSide, 0.25F));
  EXPECT_EQ(results[2].denoiserCalls, 30);
  EXPECT_NEAR(results[2].residual,
              (toTensor(jobs[2].measurement->y) - 0.25).square().mean().sqrt().item<double>(), 1e-5);
}

TEST(MeanOfRuns, LeavesOutWrongPhaseRetrievals) {
  const Job job = jobOfRuns(Task::Phase, 4);
  const Result mean = restoreMeans({&job, 1}, {}, [](std::span<const Job>, const Observer&) {
    return std::vector{flatResult(0.45F, 1, true), flatResult(-0.5F, 3), flatResult(0.5F, 2),
                       flatResult(0.625F, 4)};
  })[0];
  EXPECT_TRUE(mean.image == Image(3, kFaceSide, kFaceSide, 0.5625F));
  EXPECT_FALSE(mean.doubtful);
}

TEST(MeanOfRuns, ShowsEachStepOnceOverTheWholeTimeAndEndsInTheMean) {
  Engine engine;
  engine.loadPrior(kBundledPrior);
  const Job job = jobOfRuns(Task::Deblur, 4);
  std::vector<Frame> frames;
  std::vector<int> callsAtFrame;
  int calls = 0, due = 0;
  const Result result = engine.restore({&job, 1}, {[&](Frame frame) {
                                                     frames.push_back(std::move(frame));
                                                     callsAtFrame.push_back(calls);
                                                   },
                                                   [&](int done, int total) {
                                                     EXPECT_GE(done, calls);
                                                     calls = done;
                                                     due = total;
                                                   }})[0];
  ASSERT_EQ(frames.size(), 5U);
  for (int step = 0; step < 5; ++step) EXPECT_EQ(frames[step].step, step);
  EXPECT_GE(2 * callsAtFrame[3], due);
  EXPECT_EQ(due, 4 * totalSteps(job.settings));
  EXPECT_EQ(calls, due);
  EXPECT_EQ(result.denoiserCalls, due);
  EXPECT_TRUE(frames[4].state == toPicture(result.image));
  const Job single = jobOfRuns(Task::Deblur, 1);
  EXPECT_GT(*result.psnr, *engine.restore({&single, 1})[0].psnr);
}

}  // namespace
}  // namespace dcts
