#include "engine/engine.h"

#include "base/stopwatch.h"
#include "engine/run/frame_feed.h"
#include "engine/run/mean_of_runs.h"
#include "engine/run/restorer.h"

namespace dcts {

/// A network on the fastest backend that passed its checks.
struct LoadedNetwork {
  PriorSource source;
  std::unique_ptr<Restorer> restorer = {};
  std::unique_ptr<Restorer> differentiable = {};  ///< made when DPS first runs
  double secondsPerCall = 0;
};

namespace {

/// The conditional network that `job` names, if any.
std::optional<PriorSource> getNetworkSource(const Job& job) {
  return job.measurement->op.blind.transform([](const BlindSpec& blind) { return blind.network; });
}

}  // namespace

struct Engine::State {
  EngineOptions options;
  at::Device device = at::kCPU;
  LoadedNetwork prior;
  LoadedNetwork conditional;

  void notify(const std::string& line) const {
    if (options.notify) options.notify(line);
  }

  /// Does nothing if `network` is `source` already. On failure `network` is unchanged.
  void loadNetwork(LoadedNetwork& network, const PriorSource& source) {
    if (network.restorer && network.source == source) return;
    const c10::InferenceMode noGradients;
    const PriorBuilder build = readPrior(source);
    try {
      std::vector<Backend> candidates{tunedBackend(device, options.precision)};
      if (candidates[0].network->precision() != at::kFloat)
        candidates.push_back(tunedBackend(device, Precision::Float32));
      network = {source, firstSoundRestorer(build, candidates, plainBackend(device), options.notify)};
    } catch (const c10::Error& error) {
      if (device.is_cpu())
        throw Error(text("Cannot run ", source.file.string(), ": ", summarizeError(error)));
      notify("Running on the CPU: the card failed (" + summarizeError(error) + ").");
      device = at::kCPU;
      loadNetwork(network, source);
    }
  }

  /// The network that restores `job`, loaded if the job names it.
  LoadedNetwork& selectNetwork(const Job& job) {
    const auto source = getNetworkSource(job);
    if (!source) return prior;
    loadNetwork(conditional, *source);
    return conditional;
  }

  const Denoiser& differentiableDenoiser() {
    const c10::InferenceMode withGradients(false);
    if (!prior.differentiable)
      prior.differentiable = std::make_unique<Restorer>(differentiableBackend(device, options.precision),
                                                        readPrior(prior.source));
    return prior.differentiable->denoiser();
  }

  /// Runs `work` on the network's restorer. Where the tuned ops overflow or fail, it starts again on the
  /// plain ones, and they stay if they do better. If they do not, the input is at fault.
  template <class Work>
  auto guarded(LoadedNetwork& network, const Work& work) {
    std::unique_ptr<Restorer>& restorer = network.restorer;
    if (!restorer) throw UsageError("No prior is loaded.");
    const c10::InferenceMode noGradients;
    std::string fault;
    const auto attempt = [&](const auto& run) -> std::optional<decltype(work(*restorer))> {
      try {
        return run();
      } catch (const NotFinite&) {
        fault = "the numbers grew too large to stay finite";
      } catch (const c10::OutOfMemoryError&) {
        throw Error("There is too little free memory for one face. Close other programs, or use the CPU.");
      } catch (const c10::Error& error) {
        fault = summarizeError(error);
      }
      return {};
    };
    auto result = attempt([&] { return work(*restorer); });
    if (!result)
      result = attempt([&] {
        auto plain = std::make_unique<Restorer>(plainBackend(device), readPrior(network.source));
        notify(text("With ", restorer->backend().description, ", ", fault, ". Starting again with ",
                    plain->backend().description, "."));
        auto second = work(*plain);
        restorer = std::move(plain);
        network.secondsPerCall = 0;
        return second;
      });
    if (!result) throw Error("This input cannot be processed: " + fault + ".");
    return *std::move(result);
  }
};

Engine::Engine(EngineOptions options) : state_(std::make_unique<State>()) {
  state_->device = chooseDevice(options.device, options.notify);
  state_->options = std::move(options);
}

Engine::~Engine() = default;

void Engine::loadPrior(const PriorSource& source) {
  state_->loadNetwork(source.conditional ? state_->conditional : state_->prior, source);
}

std::string Engine::description() const {
  const auto& restorer = state_->prior.restorer;
  return restorer ? restorer->backend().description : "";
}

double Engine::secondsPerCall() {
  constexpr double kTooSlowToRepeat = 0.2;
  const Image gray(3, kFaceSide, kFaceSide);
  // The first call also makes plans, so a quick prior is timed again.
  for (int attempt = 0; state_->prior.secondsPerCall == 0; ++attempt) {
    const Stopwatch watch;
    denoise(gray, 1);
    if (attempt > 0 || (state_->device.is_cpu() && watch.seconds() > kTooSlowToRepeat))
      state_->prior.secondsPerCall = watch.seconds();
  }
  return state_->prior.secondsPerCall;
}

int Engine::batchLimit() {
  return state_->guarded(state_->prior, [](const Restorer& restorer) {
    return restorer.backend().runtime->batchLimit(restorer.denoiser().bytesPerImage());
  });
}

Image Engine::denoise(const Image& x, double sigma) {
  constexpr double kLeastSigma = 1e-6, kMostSigma = 1e4;
  if (!(sigma >= kLeastSigma && sigma <= kMostSigma))
    throw UsageError(text("sigma must lie between ", kLeastSigma, " and ", kMostSigma, ", not ", sigma, "."));
  if (x.channels != 3 || x.empty())
    throw Error(text("The prior takes three channels, but this array is ", x.shape(), "."));
  if (!x.finite()) throw Error("The array holds NaN or infinite values.");
  return state_->guarded(state_->prior, [&](const Restorer& restorer) {
    restorer.denoiser().checkSize(x.height, x.width);
    const Tensor input = toTensor(x).to(restorer.backend().device());
    Image denoised = toImage(restorer.denoiser()(input, at::full({1}, sigma, input.options()))[0]);
    if (!denoised.finite()) throw NotFinite();
    return denoised;
  });
}

std::vector<Result> Engine::restore(std::span<const Job> jobs, const Observer& observer) {
  if (jobs.empty()) return {};
  for (const Job& job : jobs) {
    validate(job.settings);
    validate(*job.measurement);
    if (getNetworkSource(job) != getNetworkSource(jobs[0]))
      throw UsageError("All jobs of one call must use the same network.");
    if (getNetworkSource(job) && !hasSolver(job.settings.sampler))
      throw UsageError(text("The sampler ", keyOf(job.settings.sampler), " requires a known degradation."));
  }
  LoadedNetwork& network = state_->selectNetwork(jobs[0]);
  const bool needsGradients =
      std::ranges::any_of(jobs, [](const Job& job) { return job.settings.sampler == Sampler::Dps; });
  return state_->guarded(network, [&](Restorer& restorer) {
    const Denoiser* differentiable = needsGradients ? &state_->differentiableDenoiser() : nullptr;
    return restoreMeans(jobs, observer, [&](std::span<const Job> runs, const Observer& watching) {
      return restorer.restore(runs, watching, differentiable);
    });
  });
}

Waypoint Engine::takeInnerStep(const Job& job, const Waypoint& from, InnerStep* opened) {
  return state_->guarded(state_->selectNetwork(job),
                         [&](Restorer& restorer) { return restorer.walkerFor(job).step(job, from, opened); });
}

Measurement degrade(const Image& z, const OperatorSpec& op, double noise, int seed) {
  validate(op, noise);
  const auto [channels, height, width] = measuredShape(op);
  Measurement measurement{op, noise, Image(channels, height, width), z};
  validate(measurement);
  SignalOps ops(at::kCPU);
  const Tensor clean = makeOperator(op, kFaceSide, ops)->apply(toTensor(z))[0];
  measurement.y = toImage(clean + noise * ops.noise(clean.sizes(), {Purpose::Measurement, uint32_t(seed)}));
  clearUnmeasured(measurement);
  return measurement;
}

}  // namespace dcts
