#include "engine/training/warm_start.h"

#include "engine/priors/colour_basis.h"
#include "engine/priors/compact_net.h"
#include "engine/priors/conditional_net.h"

namespace dcts {
namespace {

/// Makes the network treat y as the compact prior treats its Gaussian estimate at σ = 0.5.
void adaptCompactInterface(const Weights& compact, Weights& conditional) {
  constexpr double kEquivalentSigma = 0.5, kSigmaSensitivity = 0.2, kHeadGain = 0.1;
  const Tensor basis = colourBasis(at::kCPU);
  Tensor& stem = conditional.tensors.at("stem.weight");
  const int64_t width = stem.size(0);
  // The prior's two views become 2·y and the high-pass of y, both in RGB.
  const Tensor views = compact.tensors.at("stem.weight").to(at::kFloat).reshape({width, 2, 3, -1});
  stem = at::cat({at::einsum("ovck,cr->ovrk", {views / 2, basis}),
                  0.1 * stem.reshape({width, 3, 3, -1}).slice(1, 2)},
                 1)
             .reshape(stem.sizes());
  Tensor& head = conditional.tensors.at("head.weight");
  head = kHeadGain * basis.t().mm(head.reshape({3, -1})).reshape(head.sizes());

  const auto encodeSigma = [](double sigma) {
    return PatchUnet::encodeNoiseLevel(at::full({1}, sigma), at::zeros({1, PatchUnet::kLabelCount}))[0];
  };
  Tensor& weight = conditional.tensors.at("embed.0.weight");
  conditional.tensors.at("embed.0.bias") +=
      weight.mv(encodeSigma(kEquivalentSigma) - kSigmaSensitivity * encodeSigma(ConditionalNet::kMaxSigma));
  weight *= kSigmaSensitivity;
}

}  // namespace

void warmStartFromCompact(const Weights& compact, Weights& conditional) {
  constexpr std::string_view kLevelPrefix = "level.";
  const UnetShape source = CompactShape::of(compact).unet,
                  target = ConditionalShape::readMetadata(conditional).unet;
  const int levelShift = (source.patch - target.patch) / 2;  // patches are 2 or 4
  for (const auto& [compactName, tensor] : compact.tensors) {
    std::string name = compactName;
    if (name.starts_with(kLevelPrefix)) name[kLevelPrefix.size()] += char(levelShift);
    const auto found = conditional.tensors.find(name);
    if (found != conditional.tensors.end() && found->second.sizes() == tensor.sizes())
      found->second = tensor.to(at::kFloat, /*non_blocking=*/false, /*copy=*/true);
  }
  if (levelShift == 0 && source.widths[0] == target.widths[0]) adaptCompactInterface(compact, conditional);
}

}  // namespace dcts
