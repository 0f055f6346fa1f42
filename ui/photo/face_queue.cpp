#include "ui/photo/face_queue.h"

namespace dcts::ui {

FaceQueue::FaceQueue(Runner& runner) : runner_(runner), errand_(runner) {
  connect(&runner, &Runner::priorLoaded, this, &FaceQueue::advance);
  connect(&runner, &Runner::priorRefused, this, &FaceQueue::advance);
  connect(&errand_, &Errand::ended, this, &FaceQueue::advance);
  connect(&errand_, &Errand::failed, this, [this](const QString& message) {
    halted_ = true;
    emit failed(message);
  });
}

void FaceQueue::want(const PhotoPointer& photo, const PhotoPlan& plan, const std::vector<FacePlan>& faces) {
  const PhotoPlan basis{{.colour = plan.options.colour,
                         .colorize = plan.options.colorize,
                         .detail = plan.options.detail,
                         .network = plan.options.network},
                        plan.sampling};
  if (photo != photo_) {
    errand_.stop();
    known_.clear();
  }
  if (photo != photo_ || basis != plan_ || faces != wanted_) asked_ = halted_ = false;
  photo_ = photo;
  plan_ = basis;
  wanted_ = faces;
  advance();
}

FaceQueue::Order FaceQueue::orderFor(const FacePlan& face) const {
  return {face, plan_, runner_.prior().value_or(Prior{})};
}

const FaceResult* FaceQueue::resultFor(const FacePlan& face) const {
  const auto found = std::ranges::find(known_, orderFor(face), &std::pair<Order, FaceResult>::first);
  return found != known_.end() ? &found->second : nullptr;
}

const FacePlan* FaceQueue::next() const {
  const auto face =
      std::ranges::find_if(wanted_, [this](const FacePlan& each) { return resultFor(each) == nullptr; });
  return face != wanted_.end() ? &*face : nullptr;
}

double FaceQueue::secondsPerFace() const {
  // The conditional network's operations per call, over the bundled prior's.
  constexpr double kLearnedCallCost = 2;
  const FacePlan* face = next();
  if (face == nullptr) return 0;
  PhotoPlan counted =
      plan_;  // the noise levels do not affect the time, and may contradict this face's preset
  std::erase_if(counted.sampling.overrides,
                [](const auto& entry) { return entry.first.starts_with("sigma-"); });
  const FacePasses passes = planFacePasses(counted.makeRequest(*face, orderFor(*face).prior), 0);
  return (passes.prior ? runner_.secondsFor(*passes.prior, Task::Photo) : 0) +
         (passes.learned ? kLearnedCallCost * runner_.secondsFor(*passes.learned, Task::Photo) : 0);
}

void FaceQueue::go() {
  asked_ = true;
  halted_ = false;
  advance();
}

void FaceQueue::stop() {
  errand_.stop();
  halted_ = true;
  emit changed();
}

void FaceQueue::advance() {
  const FacePlan* face = next();
  if (running() && !long_ && (face == nullptr || orderFor(*face) != underWay_)) errand_.stop();
  if (!running() && face != nullptr && runner_.ready() && !halted_) {
    long_ = face->selected && secondsPerFace() > Runner::kLongSeconds;
    underWay_ = orderFor(*face);
    if (!long_ || asked_)
      errand_.start([this, photo = photo_, order = underWay_](const Errand::Context& context) {
        auto frames = std::make_shared<std::vector<Frame>>();
        const auto recordFrame = [&frames](Frame frame) {
          constexpr int kMaxFrameCount = 12;
          frame.estimate = {};
          if ((frame.steps - frame.step) % (frame.steps / kMaxFrameCount + 1) == 0)
            frames->push_back(std::move(frame));
        };
        FaceResult result =
            restoreFace(context.engine, photo->file.pixels, order.plan.makeRequest(order.face, order.prior),
                        {.frame = recordFrame, .stop = context.stop});
        result.frames = frames;
        context.post([this, order, result] { remember(order, result); });
      });
  }
  emit changed();
}

void FaceQueue::remember(const Order& order, const FaceResult& result) {
  constexpr size_t kSpare = 8;  // for undo; a large face's result takes tens of megabytes
  known_.emplace_back(order, result);
  const auto isSpare = [this](const auto& entry) {
    return std::ranges::none_of(wanted_, [&](const FacePlan& face) { return orderFor(face) == entry.first; });
  };
  while (known_.size() > wanted_.size() + kSpare) known_.erase(std::ranges::find_if(known_, isSpare));
}

}  // namespace dcts::ui
