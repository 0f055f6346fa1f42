#include "engine/run/restorer.h"

#include <format>

#include "engine/checks/op_checks.h"
#include "engine/run/mean_of_runs.h"

namespace dcts {
namespace {

constexpr int kPhaseAttempts = 4;
constexpr double kMostProbeError = 0.025;

/// The noise that the prior finds in a fixed, picture-like input.
Tensor probe(const Restorer& restorer) {
  constexpr double kSigma = 0.5;
  const int side = restorer.denoiser().probeSide();
  SignalOps host(at::kCPU);
  const Tensor blobs =
      at::upsample_bilinear2d(host.noise({1, 3, 8, 8}, {Purpose::Scoring, 0, 1}), {side, side}, false);
  const Tensor x = (0.4 * blobs + kSigma * host.noise(blobs.sizes(), {Purpose::Scoring, 0, 2}))
                       .to(restorer.backend().device());
  return (x - restorer.denoiser()(x, at::full({1}, kSigma, x.options()))).cpu();
}

/// What is wrong with the backend, or nothing.
std::string faultOf(const Restorer& restorer, const Backend& reference, const Tensor& expected) {
  if (restorer.backend().device().is_cuda())  // the network's kernels are covered by the probe
    for (const Check& check : checkSignalOps(restorer.backend(), reference))
      if (!check.passed()) return "fails the check of " + check.name;
  const double error = relativeError(probe(restorer), expected);
  if (!std::isfinite(error)) return "gives numbers that are not finite";
  return error <= kMostProbeError ? "" : std::format("is {:.2g}% off float32", 100 * error);
}

}  // namespace

std::vector<Attempt> Restorer::attempt(std::span<const Job> jobs, const Observer& observer,
                                       const Denoiser* differentiable) {
  const int total = denoiserCalls(jobs);
  int done = 0;
  Observer current = observer;
  if (observer.progress)
    current.progress = [&](int inBatch, int) { observer.progress(done + inBatch, total); };

  std::vector<Attempt> attempts;
  size_t limit = jobs.size() > 1 ? backend_.runtime->batchLimit(denoiser_->bytesPerImage()) : 1;
  while (!jobs.empty()) {
    size_t count = 1;
    while (count < std::min(limit, jobs.size()) && batchable(jobs[0], jobs[count])) ++count;
    const auto batch = jobs.first(count);
    try {
      if (latest_ && !latest_->serves(batch)) latest_.reset();
      const Denoiser* denoiser = batch[0].settings.sampler == Sampler::Dps ? differentiable : denoiser_.get();
      TORCH_CHECK(denoiser != nullptr, "DPS needs a denoiser that carries gradients");
      if (!latest_) latest_ = std::make_unique<BatchRun>(backend_, *denoiser, batch);
      for (Attempt& made : (*latest_)(batch, current)) {
        done += made.result.denoiserCalls;
        attempts.push_back(std::move(made));
      }
    } catch (const c10::OutOfMemoryError&) {
      latest_.reset();
      if (count == 1) throw;
      limit = count / 2;
      continue;
    }
    current.frame = {};
    jobs = jobs.subspan(count);
  }
  return attempts;
}

std::vector<Result> Restorer::restore(std::span<const Job> jobs, const Observer& observer,
                                      const Denoiser* differentiable) {
  const StopScope scope(observer.stop);
  std::vector<Attempt> best = attempt(jobs, observer, differentiable);
  for (int round = 1; round < kPhaseAttempts; ++round) {
    std::vector<size_t> failed;
    std::vector<Job> again;
    int spent = 0;
    for (size_t i = 0; i < jobs.size(); ++i) {
      spent += best[i].result.denoiserCalls;
      if (!best[i].result.doubtful || !usesFeedback(jobs[i].measurement->op.task, jobs[i].settings)) continue;
      failed.push_back(i);
      int& seed = again.emplace_back(jobs[i]).settings.seed;
      seed ^= round << 27;  // far from the consecutive seeds of other samples
    }
    if (failed.empty()) break;

    Observer later = observer;
    if (failed[0] > 0) later.frame = {};
    if (observer.progress)
      later.progress = [&](int done, int due) { observer.progress(spent + done, spent + due); };
    std::vector<Attempt> retried = attempt(again, later, differentiable);
    for (size_t i = 0; i < failed.size(); ++i) {
      Attempt &kept = best[failed[i]], &other = retried[i];
      if (other.doubt < kept.doubt) {
        std::swap(kept, other);
      } else if (later.frame && i == 0) {  // the last frame is always the result
        later.frame(lastFrame(jobs[0], kept.result));
      }
      kept.result.denoiserCalls += other.result.denoiserCalls;
      kept.result.seconds += other.result.seconds;
    }
  }
  std::vector<Result> results;
  results.reserve(best.size());
  for (Attempt& kept : best) results.push_back(std::move(kept.result));
  return results;
}

std::unique_ptr<Restorer> firstSoundRestorer(const PriorBuilder& build,
                                             const std::vector<Backend>& candidates, const Backend& reference,
                                             const Notify& notify) {
  const Tensor expected = probe(Restorer(reference, build));
  if (!expected.isfinite().all().item<bool>())
    throw Error("This prior's weights give numbers that are not finite.");
  for (size_t i = 0; i < candidates.size(); ++i) {
    std::string fault;
    try {
      auto restorer = std::make_unique<Restorer>(candidates[i], build);
      fault = faultOf(*restorer, reference, expected);
      if (fault.empty()) return restorer;
    } catch (const c10::Error& error) {
      fault = "fails (" + summarizeError(error) + ")";
    }
    const Backend& next = i + 1 < candidates.size() ? candidates[i + 1] : reference;
    if (notify)
      notify(text("With this prior, ", candidates[i].description, " ", fault, ". Using ", next.description,
                  "."));
  }
  return std::make_unique<Restorer>(reference, build);
}

}  // namespace dcts
