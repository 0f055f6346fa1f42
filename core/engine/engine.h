#pragma once

// What the layers above see of the engine: no LibTorch types.

#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "base/frame.h"
#include "base/measurement.h"
#include "base/prior_source.h"
#include "engine/tasks.h"

namespace dcts {

struct InnerStep;
struct Waypoint;

enum class Device { Auto, Cpu, Cuda };
enum class Precision { Auto, Float32 };

/// Receives one line whenever the engine goes on in a slower way than was asked for.
using Notify = std::function<void(const std::string&)>;

struct EngineOptions {
  Device device = Device::Auto;
  Precision precision = Precision::Auto;
  Notify notify = {};
};

struct Job {
  std::shared_ptr<const Measurement> measurement;
  Settings settings;
};

/// Both callbacks are optional, and run on the sampling thread.
struct Observer {
  /// Every outer step of the first job, in order.
  std::function<void(Frame)> frame = {};
  /// Denoiser calls made and due, over all jobs. Time spent in here is not counted as sampling.
  std::function<void(int done, int total)> progress = {};
  /// Once requested, restore() throws Stopped, also from the middle of a denoiser call.
  std::stop_token stop = {};
};

/// Keeps weights and plans between runs. For one thread at a time. Failures are thrown as Error.
class Engine {
 public:
  explicit Engine(EngineOptions options = {});
  ~Engine();

  /// Does nothing if `source` is loaded already. On failure the earlier prior stays. A conditional network is
  /// held beside the prior; a job that names one loads it on demand.
  void loadPrior(const PriorSource& source);
  /// Where and how the prior runs, such as "CPU, AVX2, 16-bit".
  std::string description() const;
  /// The measured time of one denoiser call with the loaded prior.
  double secondsPerCall();
  /// How many jobs the device can run together with the loaded prior: one on a CPU.
  int batchLimit();

  /// D(x, σ).
  Image denoise(const Image& x, double sigma);
  /// One result per job. Neighbours that share an operator, a sampler, a solver and L·M may run as a batch.
  std::vector<Result> restore(std::span<const Job> jobs, const Observer& observer = {});
  /// Takes the inner step after `from` in a valid DCTS job, and fills `opened` unless that is null.
  /// Trace (engine/learn/trace.h) is built on it.
  Waypoint takeInnerStep(const Job& job, const Waypoint& from, InnerStep* opened);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Synthesizes y = A(z) + σ_y·n on the CPU, with z as its truth. Safe on any thread; takes milliseconds.
Measurement degrade(const Image& z, const OperatorSpec& op, double noise, int seed);

}  // namespace dcts
