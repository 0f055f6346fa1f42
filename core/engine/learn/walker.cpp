#include "engine/learn/walker.h"

#include "engine/run/frame_feed.h"
#include "engine/sampler/schedule.h"

namespace dcts {

Walker::Walker(const Backend& backend, const Denoiser& denoiser, const Job& job)
    : backend_(backend),
      denoiser_(denoiser),
      spec_(job.measurement->op),
      solver_(job.settings.solver),
      op_(makeOperator(spec_, kFaceSide, *backend.signal)),
      moment_(denoiser, *op_, spec_, solver_),
      sampler_(backend, {1, 3, kFaceSide, kFaceSide},
               [this](const Tensor& xTilde, const Tensor& sigma, const Tensor& c) {
                 return moment_(xTilde, sigma, c, &m_);
               }) {
  if (moment_.isExact()) sampler_.pairNoise();
}

bool Walker::serves(const Job& job) const {
  return job.settings.solver == solver_ && job.measurement->op == spec_;
}

void Walker::goTo(const Job& job, const Waypoint& place) {
  if (place.step == 0 || job.measurement != started_.measurement || job.settings != started_.settings) {
    started_ = {};
    y_ = upload(job.measurement->y);
    moment_.begin(y_, at::full({1}, job.measurement->noise, y_.options()), {&job.settings, 1});
    sampler_.start({job.settings});
    levels_ = noiseLevels(job.settings);
    started_ = job;
  }
  if (place.step == 0) return;
  sampler_.resume(place.step, upload(*place.x), place.r.empty() ? Tensor() : upload(place.r));
  const std::vector<Tensor> memory = moment_.memory();
  for (size_t i = 0; i < memory.size(); ++i) memory[i].view(-1).copy_(upload(place.memory.at(i)).view(-1));
}

Picture Walker::pictureOf(const Tensor& field, double spread) const {
  return toPicture(
      backend_.signal->toBytes(field[0], float(kFaceSpread / std::max(spread, kFaceSpread))).cpu());
}

Waypoint Walker::step(const Job& job, const Waypoint& from, InnerStep* opened) {
  goTo(job, from);
  const int inner = stepsPerLevel(job.settings), k = from.step / inner, j = from.step % inner;
  const auto numbersAt = [&](int index) {
    return FlowNumbers(job.settings, levels_[k], levels_[k + 1], double(index) / inner);
  };
  const auto noisy = [this](const Tensor& field, double sigma, double signal = 1) {
    return pictureOf(field, std::hypot(signal * kFaceSpread, sigma));
  };
  const FlowState& state = sampler_.flow();
  const FlowNumbers now = numbersAt(j), then = numbersAt(j + 1);
  Waypoint after{from.step + 1, from.x ? from.x : std::make_shared<const Image>(toImage(state.x[0]))};
  Tensor r, xTilde;
  if (opened != nullptr) {
    r = state.r.clone();
    xTilde = state.xTilde.clone();
    opened->step = from.step;
    opened->x = noisy(state.x, now.sigmaT);
    opened->r = noisy(r, now.sigmaBar, now.s);
    opened->xTilde = noisy(xTilde, std::sqrt(now.v));
  }

  sampler_.step();
  const Tensor& next = j + 1 == inner ? state.x : state.r;
  Image moved = toImage(next[0]);
  if (!moved.finite()) throw NotFinite();
  if (j + 1 == inner)
    after.x = std::make_shared<const Image>(std::move(moved));
  else
    after.r = std::move(moved);
  for (const Tensor& buffer : moment_.memory()) after.memory.push_back(toImage(buffer.view({1, 1, -1})));

  if (opened != nullptr) {
    const Tensor m = m_.defined() ? m_ : denoiser_(xTilde, at::full({1}, std::sqrt(now.v), y_.options()));
    opened->m = noisy(m, 0);
    opened->mY = noisy(sampler_.estimate(), 0);
    opened->velocity = noisy((next - r).mul_(inner), now.sigmaNext - job.settings.sigmaSrc);
    opened->next = noisy(next, then.sigmaBar, then.s);
    opened->misfitBefore = residualOf(*op_, y_, m).item<double>();
    opened->misfitAfter = residualOf(*op_, y_, sampler_.estimate()).item<double>();
  }
  return after;
}

}  // namespace dcts
