#include "ui/restore/session.h"

#include "base/error.h"
#include "jobs/display.h"
#include "ui/support/convert.h"
#include "ui/support/undo_step.h"

namespace dcts::ui {
namespace {

Scene sceneOf(const Problem& problem) {
  const auto measurement = measurementOf(problem);
  const auto& truth = measurement->truth;
  return {problem,
          measurement,
          forScreen(pictureOf(*measurement)),
          truth ? forScreen(toPicture(*truth)) : QImage(),
          forScreen(pictureOfPattern(measurement->op)),
          originOf(problem.input->name.toStdString(), *measurement,
                   problem.imported() != nullptr ? std::nullopt : std::optional(problem.seed))};
}

bool sameSubject(const Problem& a, const Problem& b) {
  return a.input == b.input && a.task() == b.task();
}

}  // namespace

SavedRecipe Session::Run::saved() const {
  if (recalled) return {recipe, recalled->priorSha256, recalled->version};
  return {recipe, sha256Of(recipe.prior), DCTS_VERSION};
}

Session::Session(Runner& runner) : runner_(runner) {
  history_.setUndoLimit(200);
  dragging_.setSingleShot(true);
  dragging_.setInterval(120);
  connect(&dragging_, &QTimer::timeout, this, &Session::advance);
  connect(&runner, &Runner::frameArrived, this, &Session::takeFrame);
  connect(&runner, &Runner::finished, this, &Session::takeResult);
  connect(&runner, &Runner::failed, this, [this](const QString& message) {
    emit failed(message);
    if (due_ == Cause::None) showWaitingScene();
  });
  connect(&runner, &Runner::priorLoaded, this, [this] {
    // The first start restores a face, however slow the computer.
    const bool opening =
        !run_ && history_.count() == 0 && runner_.prior().value_or(Prior()).name == kBundledPrior;
    request(opening ? Cause::Asked : Cause::NewScene);
  });
  connect(&runner, &Runner::changed, this, [this] {
    if (!runner_.running()) playback_.end();
    advance();
  });
}

void Session::edit(const QString& what, const std::function<void(Setup&)>& change) {
  Setup next = setup_;
  change(next);
  if (next == setup_) return;
  if (next.problem.input != setup_.problem.input || next.problem.noise != setup_.problem.noise)
    next.assumedNoise.reset();
  // Each task has its own good settings, and a preset may depend on the noise.
  if (next.problem != setup_.problem &&
      (setup_.followsPreset() || next.problem.task() != setup_.problem.task()))
    next.resetToPreset();
  if (setup_.problem.input)
    bringBack(what, next);
  else
    adopt(next);
}

void Session::setInput(const InputPointer& input) {
  edit("input", [&](Setup& setup) { setup.problem.input = input; });
}

void Session::bringBack(const QString& what, const Setup& setup) {
  const auto joins = [before = setup_.problem](const Setup& next) {
    return sameSubject(before, next.problem);
  };
  history_.push(
      new UndoStep<Setup>(what, setup_, setup, std::bind_front(&Session::adopt, this), 1000, joins));
}

void Session::recall(const RecordPointer& record) {
  recalled_ = record;
  request(Cause::NewScene);
}

void Session::adopt(const Setup& setup) {
  recalled_.reset();
  const bool tweak = sameSubject(setup.problem, setup_.problem);
  setup_ = setup;
  if (tweak) dragging_.start();
  emit movedOn();
  request(tweak ? Cause::Tweak : Cause::NewScene);
}

void Session::restore() {
  recalled_.reset();
  emit movedOn();
  request(Cause::Asked);
}

void Session::request(Cause cause) {
  due_ = std::max(due_, cause);
  stopped_ = false;
  advance();
}

void Session::advance() {
  // Restarting at every move of a drag would show nothing. Each run gets to its first estimate.
  const bool tooSoon = due_ == Cause::Tweak && dragging_.isActive() && runner_.running() && !hasEstimate_;
  if (runner_.inLongRun()) due_ = Cause::None;
  if (due_ != Cause::None && setup_.problem.input && !preparing_ && !tooSoon) {
    if (setup_.problem != scene_.problem)
      prepare(setup_, std::exchange(due_, Cause::None));
    else if (recalled_)
      showRecalled();
    else if (runner_.ready())
      launch(setup_, std::exchange(due_, Cause::None));
  }
  emit changed();
}

void Session::prepare(const Setup& setup, Cause wanted) {
  preparing_ = true;
  const auto done = [this, setup, wanted, stopsBefore = stops_](Scene scene) {
    const Cause cause = stops_ == stopsBefore ? wanted : Cause::None;  // a later request does not undo a Stop
    const bool runsNow = !stopped_ && !recalled_ && runner_.ready() && mayRun(setup, cause);
    // After a tweak the last picture stays until the new run has one.
    if (!runsNow || !sameSubject(scene.problem, scene_.problem)) {
      runner_.stop();
      playback_.clear();
      run_.reset();
      showsFinished_ = false;
    }
    scene_ = std::move(scene);
    if (runsNow)
      launch(setup, cause);
    else if (!stopped_)
      due_ = std::max(due_, cause);
    preparing_ = false;
    advance();
  };
  const auto fail = [this](const QString& message) {
    preparing_ = false;
    emit failed(message);
    advance();
  };
  background_.run([problem = setup.problem] { return sceneOf(problem); }, done, fail);
}

bool Session::mayRun(const Setup& setup, Cause cause) const {
  return cause == Cause::Asked ||
         runner_.secondsFor(setup.settings, setup.problem.task()) <= Runner::kLongSeconds;
}

void Session::launch(const Setup& setup, Cause cause) {
  const std::optional<Prior>& prior = runner_.prior();
  try {
    validate(setup.settings);
  } catch (const UsageError& error) {
    emit failed(error.what());
    return runner_.stop();
  }
  if (!prior || !mayRun(setup, cause)) return runner_.stop();

  run_ = {setup, {scene_.measurement->op, setup.noiseToAssume(), setup.settings, *prior, scene_.origin}};
  measured_ = scene_.measurement;
  showsFinished_ = hasEstimate_ = false;
  playback_.begin(cause != Cause::Tweak);
  runner_.start(jobFor(run_->recipe, scene_.measurement));
}

void Session::showRecalled() {
  due_ = Cause::None;
  runner_.stop();
  framed_ = run_ = {setup_, recalled_->recipe, recalled_};
  finish(*run_, recalled_->result);
  playback_.showEnd(*recalled_);
}

// An input or task that was chosen during a long run shows once that has ended, and waits for Restore.
void Session::showWaitingScene() {
  if (!setup_.problem.input || setup_.problem == scene_.problem || preparing_) return;
  stopped_ = true;
  prepare(setup_, Cause::None);
}

void Session::finish(const Run& run, const Result& result) {
  finished_ = {run, result, finished_ ? finished_->serial + 1 : 1};
  showsFinished_ = true;
}

void Session::takeFrame(const FramePointer& frame) {
  const FramePointer before = playback_.shown();
  playback_.add(frame);
  if (playback_.shown() != before) framed_ = run_;
  if (frame->step > 0 && !std::exchange(hasEstimate_, true)) advance();
}

void Session::takeResult(const Result& result) {
  if (!run_) return;
  finish(*run_, result);
  const auto plain = [](const QList<double>& values) { return std::vector(values.begin(), values.end()); };
  const Playback::Curves& curves = playback_.curves();
  emit ran({run_->setup.problem.input->name.toStdString(),
            measured_,
            run_->recipe,
            result,
            {plain(curves.sigma), plain(curves.residual), plain(curves.psnr)}});
  if (due_ != Cause::None || preparing_ || setup_.problem == scene_.problem) return;
  emit remarked(
      "The run has ended, and the input that you chose meanwhile is on show. The result is in the "
      "history, and Save writes it.");
  showWaitingScene();
}

void Session::stop() {
  due_ = Cause::None;
  stopped_ = true;
  ++stops_;
  playback_.pause();
  runner_.stop();
  showWaitingScene();
  emit changed();
}

void Session::togglePause() {
  if (playback_.playing()) {
    runner_.pause();
    playback_.pause();
  } else {
    runner_.resume();
    playback_.play();
  }
}

void Session::stepForward() {
  if (playback_.stepForward())
    runner_.pause();
  else
    runner_.step();
}

bool Session::waitsForRestore() const {
  return runner_.ready() && due_ == Cause::None && !preparing_ &&
         (!run_ || run_->setup != setup_ || run_->recipe.prior != runner_.prior());
}

}  // namespace dcts::ui
