#include "common/bench_command.h"

#include <fstream>
#include <nlohmann/json.hpp>
#include <print>

#include "base/error.h"
#include "base/stopwatch.h"
#include "engine/yardsticks.h"

namespace dcts {
namespace {

struct BenchFlags {
  std::string prior;
  std::vector<std::string> tasks;
  std::string preset{kPresets[0]};
  int outerSteps = 0;
  int batch = 1;
  int repeats = 3;
  bool frames = false;
  bool json = false;
  EngineOptions engine;
};

/// Ripples in place of a face, and a blur as wide as any that is drawn: time depends on neither's content.
std::shared_ptr<const Measurement> benchMeasurement(Task task) {
  constexpr int kStreak = 61;
  Image z(3, kFaceSide, kFaceSide);
  for (size_t i = 0; i < z.values.size(); ++i) z.values[i] = 0.5F * std::sin(0.05F * float(i));
  Image streak(1, kStreak, kStreak);
  for (int i = 0; i < kStreak; ++i) streak.at(0, i, i) = 1.0F / kStreak;
  const OperatorSpec op = withPattern({task, {{"kernel", streak}}}, 0);
  return std::make_shared<Measurement>(degrade(z, op, 0.05, 0));
}

/// A task's run of median time, after one that makes the plans.
nlohmann::json timeTask(Engine& engine, const std::string& key, const BenchFlags& flags, bool onCpu) {
  const Task task = taskNamed(key);
  Job job{benchMeasurement(task), preset(flags.preset, task, 0.05)};
  if (flags.outerSteps > 0) job.settings.outerSteps = flags.outerSteps;
  Job warmUp = job;
  warmUp.settings.outerSteps = 2;
  warmUp.settings.innerSteps = 1;
  Observer observer;
  if (flags.frames) observer.frame = [](const Frame&) {};
  engine.restore(std::vector(flags.batch, warmUp), observer);
  std::vector<Result> runs;
  runs.reserve(flags.repeats);
  for (int i = 0; i < flags.repeats; ++i)
    runs.push_back(engine.restore(std::vector(flags.batch, job), observer)[0]);
  std::ranges::sort(runs, {}, &Result::seconds);
  const Result& median = runs[runs.size() / 2];
  nlohmann::json row{{"task", key}, {"denoiser_calls", median.denoiserCalls}, {"seconds", median.seconds}};
  if (onCpu) row["seconds_outside_network"] = secondsOutsideNetwork(job, observer);
  return row;
}

int64_t peakMemoryBytes() {
  std::ifstream status("/proc/self/status");  // getrusage() would count what a parent process had
  int64_t kibibytes = 0;
  for (std::string word; status >> word;)
    if (word == "VmHWM:") status >> kibibytes;
  return 1024 * kibibytes;
}

void printRow(const nlohmann::json& row) {
  const double seconds = row["seconds"];
  const int calls = row["denoiser_calls"];
  std::print("{:10}{:6}{:12.3f}{:13.3f}", row["task"].get<std::string>(), calls, seconds,
             1000 * seconds / calls);
  if (row.contains("seconds_outside_network"))
    std::print("{:20.1f}%", 100 * row["seconds_outside_network"].get<double>() / seconds);
  std::cout << std::endl;
}

void runBench(const BenchFlags& flags, const FindPrior& findPrior) {
  preset(flags.preset, Task::Colorize, 0);  // refuses a wrong name before the prior loads
  const PriorSource prior = findPrior(flags.prior);
  const Stopwatch loading;
  auto engine = std::make_unique<Engine>(flags.engine);
  engine->loadPrior(prior);
  const double loadSeconds = loading.seconds();
  const std::string backend = engine->description();
  const bool onCpu = backend.starts_with("CPU");
  if (!flags.json)
    std::println("{}; loaded in {:.2f} s\ntask       calls  s per face  ms per call{}", backend, loadSeconds,
                 onCpu ? "  outside the network" : "");
  std::vector<nlohmann::json> rows;
  for (const std::string& task : flags.tasks) {
    rows.push_back(timeTask(*engine, task, flags, onCpu));
    if (!flags.json) printRow(rows.back());
  }
  const int64_t peakBytes = peakMemoryBytes();
  engine.reset();

  const ConvolutionFloor floor = onCpu ? convolutionFloor(prior, flags.engine.precision) : ConvolutionFloor{};
  double bestShare = 0;
  for (nlohmann::json& row : rows) {
    row.update({{"backend", backend}, {"load_seconds", loadSeconds}, {"peak_bytes", peakBytes}});
    if (onCpu) {
      const double share = floor.seconds() * row["denoiser_calls"].get<int>() / row["seconds"].get<double>();
      row.update({{"floor_seconds", floor.seconds()}, {"share_of_floor", share}});
      bestShare = std::max(bestShare, share);
    }
    if (flags.json) std::cout << row << "\n";
  }
  if (flags.json) return;
  std::println("Peak memory: {:.2f} GB", double(peakBytes) / 1e9);
  if (onCpu)
    std::println(
        "Convolution floor: {:.1f} ms per call ({:.1f} GFLOP at the {:.0f} GFLOP/s of a large conv2d)\n"
        "The fastest task reaches {:.0f}% of that speed.",
        1000 * floor.seconds(), floor.operations / 1e9, floor.perSecond / 1e9, 100 * bestShare);
}

}  // namespace

void addBenchCommand(CLI::App& app, const FindPrior& findPrior) {
  auto flags = std::make_shared<BenchFlags>();
  for (const TaskInfo& info : tasks()) flags->tasks.emplace_back(info.key);
  CLI::App& command = *app.add_subcommand("bench", "Time whole restorations on this computer");
  command.add_option("--prior", flags->prior, "The prior to time");
  command.add_option("--task", flags->tasks, "The tasks to time")
      ->delimiter(',')
      ->check(CLI::IsMember(flags->tasks));
  command.add_option("--preset", flags->preset, "The settings to time")->capture_default_str();
  command.add_option("--outer-steps", flags->outerSteps, "Shortens the runs, for slow priors")
      ->check(CLI::Range(1, 1000));
  command.add_option("--samples", flags->batch, "Faces restored together")->check(CLI::Range(1, 1024));
  command.add_option("--repeats", flags->repeats, "Runs per task; the median is shown")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  command.add_flag("--frames", flags->frames, "Also make every frame, as for the window");
  command.add_flag("--json", flags->json, "Print one JSON line per task");
  addEngineFlags(command, flags->engine);
  command.callback([=] { runBench(*flags, findPrior); });
}

}  // namespace dcts
