#include "engine/run/mean_of_runs.h"

#include "engine/run/frame_feed.h"

namespace dcts {
namespace {

std::vector<Job> runsOf(const Job& job) {
  std::vector<Job> runs(job.settings.runs, job);
  for (int i = 0; i < std::ssize(runs); ++i) {
    runs[i].settings.runs = 1;
    runs[i].settings.seed ^= i << 20;  // far from the seeds of other samples, and of retries
  }
  return runs;
}

Result meanOf(const Measurement& measurement, const std::vector<Result>& runs) {
  constexpr double kSamePicture = 20;  // dB
  const Result& leader = *std::ranges::min_element(
      runs, {}, [](const Result& run) { return std::pair(run.doubtful, run.residual); });
  Result mean{.image = {}, .psnr = {}, .doubtful = leader.doubtful};
  std::vector<Tensor> kept;
  for (const Result& run : runs) {
    mean.denoiserCalls += run.denoiserCalls;
    mean.seconds += run.seconds;
    // A phase retrieval may end in a wrong picture, or in the right one turned.
    if (!infoOf(measurement.op.task).magnitudes ||
        (run.doubtful == leader.doubtful && psnr(run.image, leader.image) > kSamePicture))
      kept.push_back(toTensor(run.image));
  }
  const Tensor picture = at::cat(kept).mean(0, true);
  SignalOps host(at::kCPU);
  mean.image = toImage(picture[0]);
  mean.residual = residualOf(*makeOperator(measurement.op, kFaceSide, host), toTensor(measurement.y), picture)
                      .item<double>();
  if (measurement.truth) mean.psnr = psnr(mean.image, *measurement.truth);
  return mean;
}

Result restoreMean(const Job& job, const Observer& observer, const SingleRuns& restore) {
  std::deque<Frame> held;
  const auto showUpTo = [&](double share) {
    for (; !held.empty() && held.front().step <= std::ceil(share * held.front().steps); held.pop_front())
      observer.frame(std::move(held.front()));
  };
  Observer paced = observer;
  if (observer.frame) {
    paced.frame = [&](Frame frame) {
      if (frame.step < frame.steps) held.push_back(std::move(frame));
    };
    paced.progress = [&](int done, int total) {
      showUpTo(double(done) / total);
      if (observer.progress) observer.progress(done, total);
    };
  }
  Result mean = meanOf(*job.measurement, restore(runsOf(job), paced));
  showUpTo(1);
  if (observer.frame) observer.frame(lastFrame(job, mean));
  return mean;
}

}  // namespace

std::vector<Result> restoreMeans(std::span<const Job> jobs, const Observer& observer,
                                 const SingleRuns& restore) {
  std::vector<Result> results;
  int spent = 0;
  for (Observer current = observer; !jobs.empty(); current.frame = {}) {
    // Neighbours of one run each stay together, so that they can share a batch.
    const auto singles = size_t(
        std::ranges::find_if(jobs, [](const Job& job) { return job.settings.runs > 1; }) - jobs.begin());
    const auto now = jobs.first(std::max<size_t>(singles, 1));
    jobs = jobs.subspan(now.size());
    if (observer.progress)
      current.progress = [&, later = denoiserCalls(jobs)](int done, int due) {
        observer.progress(spent + done, spent + due + later);
      };
    for (Result& result :
         singles > 0 ? restore(now, current) : std::vector{restoreMean(now[0], current, restore)}) {
      spent += result.denoiserCalls;
      results.push_back(std::move(result));
    }
  }
  return results;
}

int denoiserCalls(std::span<const Job> jobs) {
  int calls = 0;
  for (const Job& job : jobs) calls += denoiserCalls(job.settings, job.measurement->op.task);
  return calls;
}

Frame lastFrame(const Job& job, const Result& result) {
  const Picture picture = toPicture(result.image);
  const int steps = job.settings.outerSteps;
  return {steps, steps, 0, picture, picture, result.residual, result.psnr};
}

}  // namespace dcts
