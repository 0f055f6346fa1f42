#include "ui/learn/scrubber.h"

#include "base/error.h"

namespace dcts::ui {

using learn::StepPlace;

Scrubber::Scrubber(Runner& runner, Session& session) : runner_(runner), session_(session), errand_(runner) {
  startAtTellingStep();
  nextStep_.setSingleShot(true);
  connect(&nextStep_, &QTimer::timeout, this, &Scrubber::playOn);
  progress_.setInterval(150);
  connect(&progress_, &QTimer::timeout, this, [this] {
    if (!working()) progress_.stop();
    emit progressed();
  });
  connect(&session, &Session::changed, this, &Scrubber::followSession);
  connect(&runner, &Runner::priorLoaded, this, [this] {
    dropTrace();
    advance();
  });
  connect(&runner, &Runner::priorRefused, this, &Scrubber::advance);
  connect(&errand_, &Errand::ended, this, &Scrubber::advance);
  connect(&errand_, &Errand::failed, this, [this](const QString& message) {
    stop();
    emit failed(message);
  });
  followSession();
  advance();
}

Settings Scrubber::presetSettings() const {
  const double noise = session_.setup().problem.noiseLevel();
  if (preset_ == Preset::Lesson) return learn::lessonSettings(task_, noise);
  if (preset_ == Preset::Paper) return dcts::preset("paper", task_, noise);
  const Setup& setup = session_.setup();
  Settings own =
      setup.settings.sampler == Sampler::Dcts ? setup.settings : dcts::preset(setup.presetName, task_, noise);
  own.runs = 1;
  return own;
}

StepPlace Scrubber::lessonPlace() const {
  const Settings settings = learn::lessonSettings(task_, session_.setup().problem.noiseLevel());
  return {settings, learn::tellingOuterStep(settings)};
}

void Scrubber::startAtTellingStep() {
  const Settings settings = presetSettings();
  slide_.curves = {settings, learn::tellingOuterStep(settings), settings.innerSteps / 2};
}

void Scrubber::usePreset(Preset preset) {
  if (locked()) return;
  preset_ = preset;
  startAtTellingStep();
  dropTrace();
  advance();
  emit edited();
}

void Scrubber::followSession() {
  const Task chosen = session_.setup().problem.task();
  const std::shared_ptr<const Measurement>& latest = session_.scene().measurement;
  const auto usable = latest && latest->op.task == chosen ? latest : nullptr;
  if (chosen == task_ && usable == measurement_) return;
  measurement_ = usable;
  if (std::exchange(task_, chosen) != chosen) {
    startAtTellingStep();
    emit taskChanged();
  }
  dropTrace();
  advance();
}

void Scrubber::dropTrace() {
  errand_.stop();
  trace_.reset();
  current_ = asked_ = stopped_ = seeking_ = false;
}

void Scrubber::edit(const std::function<void(Settings&)>& change) {
  StepPlace next = place();
  change(next.settings);
  if (locked() || next == place()) return;
  // Each end of the schedule pushes the other along.
  Settings& settings = next.settings;
  if (settings.sigmaMax != place().settings.sigmaMax)
    settings.sigmaMin = std::min(settings.sigmaMin, settings.sigmaMax);
  settings.sigmaMax = std::max(settings.sigmaMin, settings.sigmaMax);
  next.outer = learn::outerStepNear(settings, place().numbersAt(0).sigmaT);
  next.inner = place().inner * next.innerSteps() / innerSteps();
  goTo(next);
  emit edited();
}

void Scrubber::setInnerSteps(int count) {
  edit([count](Settings& settings) { settings.innerSteps = count; });
}

void Scrubber::goTo(const StepPlace& place) {
  lastToPlay_.reset();
  if (place.settings != this->place().settings) dropTrace();
  slide_.curves = place;
  stopped_ = false;
  advance();
}

void Scrubber::setCloseUp(std::optional<learn::StepPart> part) {
  slide_.closeUp = part;
  emit changed();
}

void Scrubber::stepBy(int direction) {
  const int last = place().settings.outerSteps * innerSteps() - 1;
  goTo(StepPlace::of(place().settings, std::clamp(place().step() + direction, 0, last)));
}

void Scrubber::setActive(bool active) {
  active_ = active;
  if (!active) lastToPlay_.reset();
  advance();
}

void Scrubber::compute() {
  asked_ = true;
  stopped_ = false;
  advance();
}

void Scrubber::stop() {
  errand_.stop();
  lastToPlay_.reset();
  asked_ = seeking_ = false;
  stopped_ = true;
  emit changed();
}

double Scrubber::secondsFor(int calls) const {
  return runner_.secondsFor(place().settings, task_) * calls / denoiserCalls(place().settings, task_);
}

void Scrubber::advance() {
  constexpr double kUnaskedSeconds = 20;  // of work ahead, which any control interrupts
  if (!trace_ && runner_.ready() && measurement_) {
    try {
      trace_ = std::make_shared<Trace>(Job{measurement_, place().settings});
    } catch (const Error& error) {
      emit failed(error.what());
    }
  }
  if (!trace_ || !runner_.ready() || (!active_ && !locked())) {
    errand_.stop();
    seeking_ = false;
  } else if (shown()) {
    if (std::exchange(seeking_, false)) errand_.stop();
    const int left = trace_->steps() - trace_->reached();
    if (!working() && !stopped_ && left > 0 && (asked_ || secondsFor(left) <= kUnaskedSeconds))
      errand_.start([trace = trace_](const Errand::Context& context) { trace->complete(context.engine); });
    if (playing() && !nextStep_.isActive()) nextStep_.start(std::clamp(3200 / innerSteps(), 100, 600));
  } else if (seeking_ && near_) {
    // It ends first: in a drag, starting again at every move would show nothing.
  } else if (!stopped_ && (asked_ || secondsToPlace() <= Runner::kLongSeconds)) {
    seek();
  } else {
    errand_.stop();
    seeking_ = false;
    lastToPlay_.reset();
  }
  if (!slide_.opened) {
    slide_.task = task_;
    slide_.noise = session_.setup().problem.noiseLevel();
    slide_.place = place();
  }
  if (working() && !progress_.isActive()) progress_.start();
  emit changed();
}

void Scrubber::seek() {
  constexpr int kFewCalls = 4;
  const int step = place().step();
  seeking_ = true;
  near_ = trace_->callsFor(step) <= kFewCalls;
  long_ = secondsToPlace() > Runner::kLongSeconds;
  errand_.start([this, trace = trace_, step](const Errand::Context& context) {
    context.post([this, opened = trace->at(context.engine, step)] { take(opened); });
  });
}

void Scrubber::take(const StepPointer& step) {
  seeking_ = false;
  current_ = true;
  slide_.task = task_;
  slide_.noise = measurement_->noise;
  slide_.place = StepPlace::of(place().settings, step->step);
  slide_.opened = step;
  errand_.stop();
  advance();
}

void Scrubber::play() {
  const int last = place().settings.outerSteps * innerSteps() - 1;
  if (place().step() == last) goTo({place().settings});
  lastToPlay_ = last;
  stopped_ = false;
  advance();
}

void Scrubber::playFlow() {
  goTo({place().settings, place().outer});
  lastToPlay_ = place().step() + innerSteps() - 1;
  advance();
}

void Scrubber::pause() {
  lastToPlay_.reset();
  emit changed();
}

void Scrubber::playOn() {
  if (!lastToPlay_ || !shown()) return;
  if (place().step() < *lastToPlay_) slide_.curves = StepPlace::of(place().settings, place().step() + 1);
  if (place().step() >= *lastToPlay_) lastToPlay_.reset();
  advance();
}

}  // namespace dcts::ui
