#include "engine/learn/trace.h"

#include <random>

#include "base/camera_shake.h"
#include "engine/stop_scope.h"
#include "support.h"

namespace dcts {
namespace {

class TraceTest : public testing::Test {
 protected:
  TraceTest() { engine.loadPrior(kBundledPrior); }

  static Job jobFor(Task task, int outer, int inner, Solver solver = Solver::Paper) {
    Image face(3, kFaceSide, kFaceSide);
    for (size_t i = 0; i < face.values.size(); ++i) face.values[i] = 0.6F * std::sin(float(i % 4099) / 40);
    const OperatorSpec op = withPattern({task}, 1);
    return {
        std::make_shared<const Measurement>(degrade(face, op, 0.05, 0)),
        {.kappa = 0.5, .outerSteps = outer, .innerSteps = inner, .sigmaMax = 3, .seed = 5, .solver = solver}};
  }

  Engine engine;
};

TEST_F(TraceTest, AResumedSamplerGoesOnBitForBit) {
  const Settings settings{.sigmaSrc = 0.7, .outerSteps = 3, .innerSteps = 3, .sigmaMax = 5};
  for (const Backend& backend : hostBackends()) {
    Dcts sampler(backend, {1, 3, 8, 8}, [](const Tensor& x, const Tensor& sigma, const Tensor&) {
      return gaussianDenoiser(x, sigma);
    });
    std::vector<std::pair<Tensor, Tensor>> states;
    for (sampler.start({settings}); !sampler.done(); sampler.step())
      states.emplace_back(sampler.x().clone(), sampler.flow().r.clone());
    const Tensor end = sampler.x().clone();
    for (int taken = 8; taken > 0; --taken) {
      sampler.resume(taken, states[taken].first, taken % 3 == 0 ? Tensor() : states[taken].second);
      EXPECT_TRUE(at::equal(runToEnd(sampler), end)) << backend.description << ", from " << taken;
    }
  }
}

// A solver with a memory that Conditioner::memory() does not name fails here.
TEST_F(TraceTest, AStepIsTheSameFromAnyDirectionAndTheSameAsInARun) {
  for (const TaskInfo& task : tasks())
    for (const Solver solver : {Solver::Paper, Solver::Tuned}) {
      SCOPED_TRACE(text(task.key, " ", keyOf(solver)));
      const Job job = jobFor(task.task, 2, 2, solver);
      std::vector<Frame> frames;
      const Observer keepFrames{.frame = [&](Frame frame) { frames.push_back(std::move(frame)); }};
      engine.restore({&job, 1}, keepFrames);
      Trace trace(job, 12'000'000);  // room for one opened step
      const InnerStep third = *trace.at(engine, 2), last = *trace.at(engine, 3);
      EXPECT_TRUE(third.x == frames[1].state);
      if (task.task != Task::Phase && solver == Solver::Paper) {  // others end by a turn, or in a mean
        EXPECT_TRUE(last.next == frames[2].state);
      }
      EXPECT_TRUE(trace.at(engine, 1)->mY == frames[1].estimate);
      EXPECT_TRUE(*trace.at(engine, 2) == third);
    }
}

TEST_F(TraceTest, ThePicturesObeyTheEquations) {
  const Job job = jobFor(Task::Colorize, 1, 1);
  Trace trace(job);
  const StepPointer step = trace.at(engine, 0);
  EXPECT_TRUE(step->xTilde == step->x);  // (7) at s = 0
  EXPECT_TRUE(step->next == step->mY);   // point refresh to σ = 0
  // (10) on gray: the misfit shrinks by σ_y² / (c·|w|² + σ_y²).
  EXPECT_NEAR(step->misfitAfter / step->misfitBefore, 0.0025 / (0.5 * 9 / 3 + 0.0025), 1e-5);
  EXPECT_FALSE(step->m == step->mY);
}

TEST_F(TraceTest, ScrubbingKeepsToItsMemoryAndItsPromiseOfCalls) {
  constexpr size_t kLimit = 16'000'000;
  const Job job = jobFor(Task::Colorize, 8, 3);
  std::vector<StepPointer> straight;
  Trace roomy(job), tight(job, kLimit);
  straight.reserve(roomy.steps());
  for (int step = 0; step < roomy.steps(); ++step) straight.push_back(roomy.at(engine, step));
  EXPECT_GT(roomy.bytes(), 2 * kLimit);

  std::mt19937 random(1);
  for (int scrub = 0; scrub < 12; ++scrub) {
    if (scrub == 3) tight.complete(engine);
    const int step = int(random() % straight.size()), promised = tight.callsFor(step);
    int calls = 0;
    EXPECT_TRUE(*tight.at(engine, step, [&] { ++calls; }) == *straight[step]) << step;
    EXPECT_LE(calls, scrub < 3 ? promised : std::min(promised, 2));
    EXPECT_LE(tight.bytes(), kLimit + 4 * 786'432);  // the two moving waypoints weigh on so small a limit
  }
}

TEST_F(TraceTest, TheLongestRunFitsItsLimitWithAWaypointEverySecondOuterStep) {
  Trace trace(jobFor(Task::Colorize, 1000, 32));
  trace.at(engine, 0);
  EXPECT_EQ(trace.spacing(), 64);  // 499 states of 786 kB
}

TEST_F(TraceTest, StoppedWorkIsKept) {
  const Job job = jobFor(Task::SuperResolution, 3, 2);
  Trace trace(job);
  std::stop_source stop;
  {
    const StopScope scope(stop.get_token());
    EXPECT_THROW(trace.at(engine, 5, [&] { trace.reached() == 4 && stop.request_stop(); }), Stopped);
  }
  int calls = 0;
  EXPECT_TRUE(trace.at(engine, 5, [&] { ++calls; })->next == Trace(job).at(engine, 5)->next);
  EXPECT_EQ(calls, 2);
  EXPECT_ERROR(trace.at(engine, 6), "no inner step 6");
}

}  // namespace
}  // namespace dcts
