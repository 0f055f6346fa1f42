#include "engine/backends/cpu/differentiable_cpu_ops.h"

#include <torch/csrc/autograd/custom_function.h>

#include "engine/backends/cpu/kernels.h"
#include "engine/backends/cpu/weight_gradient.h"

namespace dcts {
namespace {

/// A 3×3 convolution and its transpose, which is packed on first use.
struct PackedConvPair : torch::CustomClassHolder {
  PackedConvPair(std::shared_ptr<NetworkOps> tunedOps, const Tensor& values, const Tensor& bias)
      : ops(std::move(tunedOps)),
        weight(values.detach()),
        forward(ops->conv(weight, bias.defined() ? bias.detach() : bias, ConvKind::Same)) {}

  Tensor applyForward(const Tensor& x) const { return applyConv(forward, x, weight.size(0)); }
  Tensor applyTranspose(const Tensor& gradient) {
    if (!transpose) transpose = ops->conv(weight.flip({2, 3}).transpose(0, 1), {}, ConvKind::Same);
    return applyConv(transpose, gradient, weight.size(1));
  }
  Tensor applyConv(const Conv& conv, const Tensor& x, int64_t outputCount) const {
    const bool hasKernelLayout =
        x.size(1) % cpu::kPanel == 0 && x.is_contiguous(at::MemoryFormat::ChannelsLast);
    return ops->leave(conv(hasKernelLayout ? Features{x} : ops->enter(x)), int(outputCount)).tensor_data();
  }

  std::shared_ptr<NetworkOps> ops;
  Tensor weight;
  Conv forward, transpose;
};

struct WinogradConv : torch::autograd::Function<WinogradConv> {
  static Tensor forward(torch::autograd::AutogradContext* context, const Tensor& x, const Tensor& weight,
                        const std::optional<Tensor>& bias, const c10::intrusive_ptr<PackedConvPair>& packed) {
    context->save_for_backward({weight.requires_grad() ? x : Tensor()});
    context->saved_data["packed"] = c10::IValue::make_capsule(packed);
    context->saved_data["trainsBias"] = bias && bias->requires_grad();
    return packed->applyForward(x);
  }

  static torch::autograd::variable_list backward(torch::autograd::AutogradContext* context,
                                                 const torch::autograd::variable_list& gradients) {
    const auto packed =
        c10::static_intrusive_pointer_cast<PackedConvPair>(context->saved_data["packed"].toCapsule());
    const Tensor gradient = gradients[0].contiguous(at::MemoryFormat::ChannelsLast);
    return {context->needs_input_grad(0) ? packed->applyTranspose(gradient) : Tensor(),
            context->needs_input_grad(1)
                ? cpu::computeWeightGradient(context->get_saved_variables()[0], gradient)
                : Tensor(),
            context->saved_data["trainsBias"].toBool() ? gradient.sum({0, 2, 3}) : Tensor(), Tensor()};
  }
};

}  // namespace

std::function<Tensor(const Tensor&)> DifferentiableCpuOps::makeBareConv(const Tensor& weight,
                                                                        const Tensor& bias, ConvKind kind) {
  const auto isWide = [](int64_t channels) {
    return channels >= cpu::kPanel && channels % cpu::kGradientLanes == 0;
  };
  if (kind != ConvKind::Same || weight.size(2) != 3 || !isWide(weight.size(0)) || !isWide(weight.size(1)))
    return NetworkOps::makeBareConv(weight, bias, kind);
  return [weight, bias = bias.defined() ? std::optional(bias) : std::nullopt,
          packed = c10::make_intrusive<PackedConvPair>(tunedOps_, weight, bias)](const Tensor& x) {
    return WinogradConv::apply(x, weight, bias, packed);
  };
}

}  // namespace dcts
