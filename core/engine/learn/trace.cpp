#include "engine/learn/trace.h"

#include <set>

#include "base/error.h"
#include "engine/stop_scope.h"

namespace dcts {
namespace {

constexpr size_t kFacePixels = size_t(3) * kFaceSide * kFaceSide;
constexpr size_t kFieldBytes = kFacePixels * sizeof(float), kOpenedStepBytes = 7 * kFacePixels;
// Shares of the limit. The rest is for the two waypoints that move.
constexpr double kWaypointShare = 0.8, kRecentShare = 0.18;

size_t solverBytes(const Waypoint& place) {
  size_t bytes = 0;
  for (const Image& buffer : place.memory) bytes += buffer.values.size() * sizeof(float);
  return bytes;
}

}  // namespace

Trace::Trace(Job job, size_t memoryLimit)
    : job_(std::move(job)),
      steps_(totalSteps(job_.settings)),
      limit_(memoryLimit),
      furthest_(std::make_shared<const Waypoint>()),
      latest_(furthest_) {
  validate(job_.settings);
  validate(*job_.measurement);
  if (job_.settings.sampler != Sampler::Dcts && job_.settings.sampler != Sampler::Refresh)
    throw UsageError("Only dcts and refresh have an inner flow to open up.");
  waypoints_[0] = furthest_;
}

int Trace::callsFor(int step) const {
  const int furthest = reached_;
  return 1 + (step >= furthest ? step - furthest : step % spacing_);
}

/// The least distance at which all waypoints fit.
int Trace::spacingFor(size_t memoryBytes) const {
  const int inner = stepsPerLevel(job_.settings);
  for (int spacing = 1;; ++spacing) {
    size_t bytes = 0;
    for (int step = spacing, outer = -1; step < steps_; step += spacing) {
      if (std::exchange(outer, step / inner) != step / inner) bytes += kFieldBytes;
      bytes += memoryBytes + (step % inner == 0 ? 0 : kFieldBytes);
    }
    if (double(bytes) <= kWaypointShare * double(limit_)) return spacing;
  }
}

Trace::Place Trace::advance(Engine& engine, const Place& from, InnerStep* opened) {
  StopScope::throwIfStopped();
  Place after = std::make_shared<const Waypoint>(engine.takeInnerStep(job_, *from, opened));
  if (after->step <= reached_) return after;
  if (after->step == 1) spacing_ = spacingFor(solverBytes(*after));
  if (after->step % spacing_ == 0 && after->step < steps_) waypoints_[after->step] = after;
  furthest_ = after;
  reached_ = after->step;
  return after;
}

StepPointer Trace::at(Engine& engine, int step, const Progress& progress) {
  if (step < 0 || step >= steps_) throw UsageError(text("This run has no inner step ", step, "."));
  const auto recent = [this](int wanted) { return std::ranges::find(recent_, wanted, &InnerStep::step); };
  if (const auto found = recent(step); found != recent_.end()) return *found;

  // Beyond the furthest waypoint only that one may lead on, so that the new ones share their x_t.
  const Place nearest = step >= reached_ ? furthest_ : std::prev(waypoints_.upper_bound(step))->second;
  if (latest_->step > step || latest_->step <= nearest->step) latest_ = nearest;
  const int kept = std::max(int(kRecentShare * double(limit_) / kOpenedStepBytes), 1);
  // The steps just before it are opened too, so that going back needs no new walk.
  const int firstOpened = step - std::min(std::max<int>(spacing_, stepsPerLevel(job_.settings)), kept) + 1;
  while (latest_->step <= step) {
    const bool wanted =
        latest_->step == step || (latest_->step >= firstOpened && recent(latest_->step) == recent_.end());
    const auto opened = wanted ? std::make_shared<InnerStep>() : nullptr;
    latest_ = advance(engine, latest_, opened.get());
    if (opened) recent_.push_back(opened);
    if (std::ssize(recent_) > kept) recent_.pop_front();
    if (progress) progress();
  }
  return recent_.back();
}

void Trace::complete(Engine& engine, const Progress& progress) {
  while (reached_ < steps_) {
    advance(engine, Place(furthest_), nullptr);
    if (progress) progress();
  }
}

size_t Trace::bytes() const {
  std::set<const Waypoint*> places{furthest_.get(), latest_.get()};
  for (const auto& entry : waypoints_) places.insert(entry.second.get());
  std::set<const Image*> states;
  size_t total = recent_.size() * kOpenedStepBytes;
  for (const Waypoint* place : places) {
    if (place->x) states.insert(place->x.get());
    total += solverBytes(*place) + place->r.values.size() * sizeof(float);
  }
  return total + states.size() * kFieldBytes;
}

}  // namespace dcts
