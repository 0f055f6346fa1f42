#include "engine/worker.h"

#include "engine/stop_scope.h"

namespace dcts {

Worker::Worker(Device device, Precision precision, Listener listener)
    : options_{device, precision},
      listener_(std::move(listener)),
      thread_([this](const std::stop_token& closing) { serve(closing); }) {}

Worker::~Worker() {
  stop();
}

int Worker::start(Request request) {
  const std::lock_guard lock(mutex_);
  current_.request_stop();
  current_ = {};
  currentChore_.request_stop();
  waiting_ = std::move(request);
  framesAllowed_.reset();
  changed_.notify_all();
  return ++latestRun_;
}

void Worker::stop() {
  const std::lock_guard lock(mutex_);
  waiting_.reset();
  current_.request_stop();
}

void Worker::add(Chore chore) {
  const std::lock_guard lock(mutex_);
  std::erase_if(chores_, [](const Chore& waiting) { return waiting.cancel.stop_requested(); });
  chores_.push_back(std::move(chore));
  currentChore_.request_stop();
  changed_.notify_all();
}

void Worker::pause() {
  const std::lock_guard lock(mutex_);
  framesAllowed_ = framesAllowed_.value_or(1);
}

void Worker::resume() {
  allowFrames({});
}

void Worker::step() {
  allowFrames(1);
}

void Worker::allowFrames(std::optional<int> count) {
  const std::lock_guard lock(mutex_);
  framesAllowed_ = count;
  changed_.notify_all();
}

void Worker::serve(const std::stop_token& closing) {
  int run = 0;
  options_.notify = [&](const std::string& line) { listener_(run, Notice{line}); };
  for (;;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, closing, [&] { return waiting_ || !chores_.empty(); });
    if (closing.stop_requested()) break;
    if (waiting_)
      serveRun(lock, run);
    else
      serveChore(lock, closing);
  }
  engine_.reset();
}

Engine& Worker::engine() {
  return engine_ ? *engine_ : engine_.emplace(options_);
}

void Worker::serveRun(std::unique_lock<std::mutex>& lock, int& run) {
  const Request request = *std::exchange(waiting_, {});
  const std::stop_token stop = current_.get_token();
  run = latestRun_;
  lock.unlock();
  try {
    perform(engine(), request, run, stop);
  } catch (const std::exception& failure) {
    if (!stop.stop_requested()) listener_(run, Failure{failure.what()});
  }
}

void Worker::serveChore(std::unique_lock<std::mutex>& lock, const std::stop_token& closing) {
  Chore chore = std::move(chores_.back());
  chores_.pop_back();
  std::stop_source source = currentChore_ = {};
  lock.unlock();
  const auto interrupt = [&source] { source.request_stop(); };
  const std::stop_callback onCancel(chore.cancel, interrupt), onClosing(closing, interrupt);
  try {
    const std::stop_token stop = source.get_token();
    const StopScope scope(stop);
    StopScope::throwIfStopped();
    engine().loadPrior(chore.prior);
    chore.work(engine(), stop);
    chore.ended({});
  } catch (const std::exception& failure) {
    if (!source.stop_requested()) return chore.ended(failure.what());
    lock.lock();
    if (!chore.cancel.stop_requested()) chores_.insert(chores_.begin(), std::move(chore));
  }
}

void Worker::perform(Engine& engine, const Request& request, int run, const std::stop_token& stop) {
  const StopScope scope(stop);
  const auto send = [&](Event event) {
    StopScope::throwIfStopped();
    listener_(run, std::move(event));
  };
  const auto sendAndHold = [&](Frame frame) {
    const bool last = frame.step == frame.steps;
    std::unique_lock lock(mutex_);
    // Counted before it is sent, so that a step() in answer to this frame allows the next one.
    if (framesAllowed_ && !stop.stop_requested()) framesAllowed_ = std::max(*framesAllowed_ - 1, 0);
    lock.unlock();
    send(std::move(frame));
    lock.lock();
    changed_.wait(lock, stop, [&] { return last || framesAllowed_ != 0 || !chores_.empty(); });
  };

  engine.loadPrior(request.prior);
  if (request.vet) request.vet(engine);
  const double secondsPerCall = engine.secondsPerCall();
  send(Ready{engine.description(), secondsPerCall});
  if (request.job)
    send(std::move(engine.restore({&*request.job, 1}, {.frame = sendAndHold, .stop = stop})[0]));
}

}  // namespace dcts
