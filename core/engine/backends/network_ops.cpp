#include "engine/backends/network_ops.h"

namespace dcts {
namespace {

Tensor joinChannels(Joined input) {
  return input.size() == 1 ? input[0].values : at::cat({input[0].values, input[1].values}, 1);
}

Tensor enlarged(const Tensor& x) {
  return at::upsample_nearest2d(x, {2 * x.size(2), 2 * x.size(3)});
}

Tensor shuffled(const Tensor& x) {
  const int64_t batch = x.size(0), channels = x.size(1) / 4, height = x.size(2), width = x.size(3);
  return x.permute({0, 2, 3, 1})
      .reshape({batch, height, width, 2, 2 * channels})
      .transpose(2, 3)
      .reshape({batch, 2 * height, 2 * width, channels})
      .permute({0, 3, 1, 2});
}

Tensor plainConv(const Tensor& x, const Tensor& weight, const Tensor& bias, ConvKind kind) {
  const int64_t padding = (weight.size(2) - 1) / 2;
  switch (kind) {
    case ConvKind::Down:
      return at::conv2d(x, weight, bias, 2, padding);
    case ConvKind::DownPaddedAfter:
      return at::conv2d(at::constant_pad_nd(x, {0, 1, 0, 1}), weight, bias, 2);
    case ConvKind::AfterUpsampling:
      return at::conv2d(enlarged(x), weight, bias, 1, padding);
    case ConvKind::Shuffled:
      return shuffled(at::conv2d(x, weight, bias));
    default:
      return at::conv2d(x, weight, bias, 1, padding);
  }
}

}  // namespace

std::function<Tensor(const Tensor&)> NetworkOps::makeBareConv(const Tensor& weight, const Tensor& bias,
                                                              ConvKind kind) {
  return [weight = weight.to(precision_, false, false, at::MemoryFormat::ChannelsLast),
          bias = bias.defined() ? bias.to(precision_) : bias,
          kind](const Tensor& x) { return plainConv(x, weight, bias, kind); };
}

Conv NetworkOps::conv(const Tensor& weight, const Tensor& bias, ConvKind kind) {
  return Conv([convolve = makeBareConv(weight, bias, kind)](Joined input, const Epilogue& epilogue) {
    const Tensor y = convolve(joinChannels(input));
    if (epilogue.add == nullptr) return Features{y};
    return Features{y + (epilogue.upsampleAdd ? enlarged(epilogue.add->values) : epilogue.add->values)};
  });
}

Features NetworkOps::enter(const Tensor& image) {
  return {image.to(precision_, false, false, at::MemoryFormat::ChannelsLast)};
}

Features NetworkOps::activate(Joined input, const Activation& activation) {
  const auto perChannel = [&](const Tensor& values) {
    return values.to(precision_).unsqueeze(2).unsqueeze(3);
  };
  Tensor x = joinChannels(input);
  if (activation.offset.defined()) x = x + perChannel(activation.offset);
  if (const GroupNorm* norm = activation.norm)
    x = at::group_norm(x, norm->groups, norm->weight.to(precision_), norm->bias.to(precision_), norm->eps)
            .contiguous(at::MemoryFormat::ChannelsLast);
  if (activation.scale.defined()) x = x * perChannel(1 + activation.scale) + perChannel(activation.shift);
  if (activation.silu) x = at::silu(x);
  return {activation.pooled ? at::avg_pool2d(x, 2) : x};
}

Features NetworkOps::attend(const Features& qkv, int heads) {
  const int64_t batch = qkv.values.size(0), height = qkv.values.size(2), width = qkv.values.size(3);
  const auto parts = qkv.values.permute({0, 2, 3, 1})
                         .reshape({batch, height * width, heads, 3, -1})
                         .transpose(1, 2)
                         .unbind(3);
  const Tensor mixed = at::scaled_dot_product_attention(parts[0], parts[1], parts[2]);
  return {mixed.transpose(1, 2).contiguous().view({batch, height, width, -1}).permute({0, 3, 1, 2})};
}

Tensor NetworkOps::leave(const Features& features, int channels) {
  const Tensor& values = features.values;
  return (values.size(1) == channels ? values : values.narrow(1, 0, channels)).to(at::kFloat);
}

Tensor phaseWeights(const Tensor& weight) {
  // Even outputs see the pixel before them through tap 0 and their own through taps 1 and 2; odd ones mirror
  // that.
  const auto merged = [](const Tensor& taps, int axis, int phase) {
    const auto tap = taps.unbind(axis);
    return phase == 0 ? at::stack({tap[0], tap[1] + tap[2]}, axis)
                      : at::stack({tap[0] + tap[1], tap[2]}, axis);
  };
  std::vector<Tensor> phases;
  for (const int row : {0, 1})
    for (const int column : {0, 1}) phases.push_back(merged(merged(weight, 2, row), 3, column));
  return at::cat(phases);
}

}  // namespace dcts
