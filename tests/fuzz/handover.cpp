// The real Worker under ThreadSanitizer, on an Engine that only counts. That one is quick, so the threads
// meet far more often than they would around a network.

#include <iostream>
#include <map>
#include <random>

#include "engine/stop_scope.h"
#include "engine/worker.h"

namespace dcts {

struct Engine::State {
  EngineOptions options;
  PriorSource prior = {};
};

Engine::Engine(EngineOptions options) : state_(std::make_unique<State>(State{std::move(options)})) {}

Engine::~Engine() = default;

void Engine::loadPrior(const PriorSource& source) {
  if (source.file == "bad") throw Error("A bad prior.");
  if (std::exchange(state_->prior, source) != source) state_->options.notify("Another prior.");
}

std::string Engine::description() const {
  return state_->prior.file;
}

double Engine::secondsPerCall() {
  return 1;
}

/// Frames and the result are marked with the job's seed.
std::vector<Result> Engine::restore(std::span<const Job> jobs, const Observer& observer) {
  const Settings& settings = jobs[0].settings;
  for (int step = 0; step <= settings.outerSteps; ++step) {
    Frame frame;
    frame.step = step;
    frame.steps = settings.outerSteps;
    frame.sigma = settings.seed;
    observer.frame(frame);
  }
  return {Result{.image = {}, .psnr = {}, .denoiserCalls = settings.seed}};
}

namespace {

struct Tally {
  int frames = 0;
  int results = 0;
  int chores = 0;
  int faults = 0;
};

/// One worker's life. The tally is its thread's alone until it has ended.
void storm(std::mt19937& random, int actions, Tally& tally) {
  int lastRun = 0, lastStep = -1;
  Worker worker(Device::Cpu, Precision::Auto, [&](int run, const Worker::Event& event) {
    tally.faults += run < lastRun;
    if (std::exchange(lastRun, run) != run) lastStep = -1;
    if (const auto* frame = std::get_if<Frame>(&event)) {
      ++tally.frames;
      tally.faults += frame->sigma != run || frame->step != ++lastStep;
    } else if (const auto* result = std::get_if<Result>(&event)) {
      ++tally.results;
      tally.faults += result->denoiserCalls != run;
    }
  });
  const auto anyPrior = [&] { return PriorSource{std::array{"one", "one", "other", "bad"}[random() % 4]}; };
  int run = 0;
  std::stop_source cancel;
  const auto start = [&] {
    run = worker.start({anyPrior(), Job{{}, {.outerSteps = int(random() % 20), .seed = run + 1}}});
  };
  const auto addChore = [&] {
    worker.add({anyPrior(),
                [](Engine&, const std::stop_token&) {
                  std::this_thread::yield();
                  StopScope::throwIfStopped();
                },
                [&tally, ended = false](const auto&) mutable {
                  ++tally.chores;
                  tally.faults += std::exchange(ended, true);
                },
                cancel.get_token()});
  };
  const std::vector<std::function<void()>> choices{
      start,
      start,
      addChore,
      [&] { worker.stop(); },
      [&] { worker.pause(); },
      [&] { worker.resume(); },
      [&] { worker.step(); },
      [&] { std::exchange(cancel, {}).request_stop(); },
      [&] { std::this_thread::sleep_for(std::chrono::microseconds(random() % 200)); }};
  for (int i = 0; i < actions; ++i) choices[random() % choices.size()]();
}

}  // namespace
}  // namespace dcts

int main() {
  std::mt19937 random(1);
  dcts::Tally tally;
  for (int life = 0; life < 1000; ++life) dcts::storm(random, 200, tally);
  std::cout << tally.frames << " frames, " << tally.results << " results and " << tally.chores
            << " chores, with " << tally.faults << " faults\n";
  return tally.faults == 0 && tally.results > 0 && tally.chores > 0 ? 0 : 1;
}
