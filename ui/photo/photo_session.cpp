#include "ui/photo/photo_session.h"

#include "ui/support/convert.h"
#include "ui/support/undo_step.h"

namespace dcts::ui {

PhotoSession::PhotoSession(Runner& runner) : runner_(runner), queue_(runner) {
  history_.setUndoLimit(200);
  connect(&queue_, &FaceQueue::changed, this, &PhotoSession::collect);
  connect(&queue_, &FaceQueue::failed, this, &PhotoSession::failed);
}

PhotoSession::~PhotoSession() {
  search_.request_stop();
  history_.disconnect();
}

void PhotoSession::open(const QString& name, const std::function<PhotoPointer()>& read,
                        const std::optional<PhotoPlan>& plan) {
  reading_ = name;
  emit changed();
  background_.run(
      read, [this, plan](const PhotoPointer& photo) { begin(photo, plan); },
      [this](const QString& message) {
        reading_.clear();
        emit changed();
        emit failed(message);
      });
}

void PhotoSession::begin(const PhotoPointer& photo, const std::optional<PhotoPlan>& plan) {
  search_.request_stop();
  search_ = {};
  const auto settle = [this, photo, stop = search_.get_token()](const PhotoPlan& found) {
    if (stop.stop_requested()) return;
    finding_ = false;
    adopt({photo, found});
    emit opened();
  };
  history_.clear();
  reading_.clear();
  finding_ = true;
  adopt({photo, {}});
  emit arrived();
  if (plan) return settle(*plan);
  background_.run([photo, stop = search_.get_token()] { return planPhoto(photo->file.pixels, {}, stop); },
                  settle,
                  [this, settle, stop = search_.get_token()](const QString& message) {
                    settle({});
                    if (!stop.stop_requested()) emit failed(message);
                  });
}

void PhotoSession::close() {
  search_.request_stop();
  finding_ = false;
  history_.clear();
  adopt({});
}

void PhotoSession::edit(const QString& what, const std::function<void(PhotoPlan&)>& change) {
  if (!ready()) return;
  Work next = work_;
  try {
    change(next.plan);
  } catch (const Error& error) {
    emit changed();
    return emit failed(error.what());
  }
  emit movedOn();
  if (next.plan != work_.plan) push(what, work_, next);
}

void PhotoSession::editFace(const QString& what, const std::function<void(FacePlan&)>& change) {
  if (const auto face = selected_) edit(what, [&](PhotoPlan& plan) { change(plan.faces.at(*face)); });
}

void PhotoSession::push(const QString& what, const Work& before, const Work& after) {
  const auto sameFace = [this, face = selected_](const Work& /*next*/) { return selected_ == face; };
  history_.push(
      new UndoStep<Work>(what, before, after, std::bind_front(&PhotoSession::adopt, this), 600, sameFace));
}

void PhotoSession::adopt(const Work& work) {
  const bool other = work.photo != work_.photo;
  work_ = work;
  if (other) shown_.clear();
  shown_.resize(work.plan.faces.size());
  if (other || (selected_ && *selected_ >= shown_.size())) {
    selected_.reset();
    candidates_.clear();
    tool_ = {};
  }
  if (tool_.kind == Tool::Kind::Hint && !work.plan.options.colorize) tool_ = {};
  ask();
}

void PhotoSession::select(std::optional<size_t> face) {
  if (std::exchange(selected_, face) != face) {
    candidates_.clear();
    if (tool_.kind != Tool::Kind::Hint && tool_.kind != Tool::Kind::Brush) tool_ = {};
    ask();
  }
  emit selectionChanged();
}

void PhotoSession::toggleTool(const Tool& tool) {
  tool_ = tool == tool_ ? Tool{} : tool;
  emit changed();
}

void PhotoSession::offerCandidates() {
  constexpr int kOthers = 3;
  if (!selected_) return;
  const int current = plan().faces.at(*selected_).seed;
  int seed = std::max(current, candidates_.empty() ? 0 : candidates_.back());
  candidates_ = {current};
  for (int i = 0; i < kOthers; ++i) candidates_.push_back(++seed);
  ask();
  queue_.go();
}

void PhotoSession::ask() {
  std::vector<FacePlan> wanted = plan().faces;
  std::ranges::stable_sort(wanted, {}, &FacePlan::selected);  // the unticked take no time
  if (const auto face = selected_)
    for (const int seed : candidates_) wanted.emplace_back(plan().faces.at(*face)).seed = seed;
  queue_.want(photo(), plan(), wanted);
}

void PhotoSession::collect() {
  for (size_t i = 0; i < shown_.size(); ++i)
    if (const FaceResult* result = queue_.resultFor(plan().faces[i])) shown_[i] = *result;
  emit changed();
}

std::vector<FaceResult> PhotoSession::results() const {
  std::vector<FaceResult> results;
  for (const auto& result : shown_)
    if (result) results.push_back(*result);
  return results;
}

bool PhotoSession::settled() const {
  return ready() && std::ranges::all_of(plan().faces, [this](const FacePlan& face) {
           return queue_.resultFor(face) != nullptr;
         });
}

QString PhotoSession::activity() const {
  if (!reading_.isEmpty()) return "Reading " + reading_ + "…";
  if (finding_) return "Looking for faces…";
  if (!photo()) return {};
  if (runner_.loadingPrior()) return "Loading the prior…";
  const auto left = std::ranges::count_if(
      plan().faces, [this](const FacePlan& face) { return queue_.resultFor(face) == nullptr; });
  if (queue_.waiting())
    return "Press Restore to go on: about " + duration(queue_.secondsPerFace()) + " a face";
  if (!queue_.running()) return {};
  return left == 0   ? "Making other candidates…"
         : left == 1 ? "Restoring one face…"
                     : QString("Restoring %1 faces…").arg(left);
}

}  // namespace dcts::ui
