#include "engine/run/frame_feed.h"

#include "engine/sampler/schedule.h"

namespace dcts {

Picture toPicture(const Tensor& rgb) {
  const auto* bytes = rgb.const_data_ptr<uint8_t>();
  return {int(rgb.size(0)), int(rgb.size(1)), {bytes, bytes + rgb.numel()}};
}

Tensor residualOf(const Operator& op, const Tensor& y, const Tensor& estimate) {
  return (y - op.apply(estimate)).square_().mean({1, 2, 3}).sqrt_();
}

FrameFeed::FrameFeed(const Backend& backend, const Operator& op, const Job& job,
                     std::function<void(Frame)> deliver)
    : backend_(backend),
      op_(op),
      deliver_(std::move(deliver)),
      levels_(noiseLevels(job.settings)),
      y_(toTensor(job.measurement->y).to(backend.device())) {
  if (job.measurement->truth) truth_ = toTensor(*job.measurement->truth).clamp_(-1, 1).to(backend.device());
}

void FrameFeed::push(int step, const Tensor& x, const Tensor& estimate) {
  const auto gain = float(kFaceSpread / std::hypot(kFaceSpread, levels_[step]));
  std::vector<Tensor> parts{backend_.signal->toBytes(x[0], gain)};
  if (estimate.defined()) {
    parts.push_back(backend_.signal->toBytes(estimate[0], 1));
    parts.push_back(residualOf(op_, y_, estimate));
    if (truth_.defined()) parts.push_back(estimate.clamp(-1, 1).sub_(truth_).square_().mean());
  }
  underway_.emplace_back(step, backend_.runtime->download(std::move(parts)));
}

void FrameFeed::deliver(bool all) {
  for (; !underway_.empty() && (all || underway_.front().second->arrived()); underway_.pop_front()) {
    const int step = underway_.front().first;
    const std::vector<Tensor>& parts = underway_.front().second->wait();
    Frame frame{step, int(levels_.size()) - 1, levels_[step], toPicture(parts[0]), {}, {}, {}};
    if (parts.size() > 1) {
      frame.estimate = toPicture(parts[1]);
      frame.residual = parts[2].item<double>();
      if (!std::isfinite(*frame.residual)) throw NotFinite();
    }
    if (parts.size() > 3) frame.psnr = psnrOfError(parts[3].item<double>() / 4);  // [-1, 1] to [0, 1]
    deliver_(std::move(frame));
  }
}

}  // namespace dcts
