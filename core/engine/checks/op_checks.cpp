#include "engine/checks/op_checks.h"

namespace dcts {
namespace {

Outcomes signalOutcomes(SignalOps& ops) {
  SeededInputs random(ops.device());
  const auto randomComplex = [&](int batch, int channels, int height, int width) {
    return at::view_as_complex(random({batch, channels, height, width, 2}));
  };
  Outcomes out;
  for (const Canvas canvas :
       {Canvas{13, 19, 27, 35, 5, 3}, Canvas{7, 5, 19, 13, 6, 4}, Canvas{9, 9, 14, 14}}) {
    const std::string size = text(" ", canvas.pictureWidth, "×", canvas.pictureHeight);
    out.emplace_back("pad" + size,
                     ops.pad(random({2, 3, canvas.pictureHeight, canvas.pictureWidth}), canvas, 0.5, 0.25));
    out.emplace_back("fold" + size, ops.fold(random({2, 3, canvas.height, canvas.width}), canvas, 0.5));
  }
  const Tensor spectrum = ops.rfft(random({2, 3, 18, 30})), phase = ops.unitPhase(spectrum);
  out.emplace_back("rfft", spectrum);
  out.emplace_back("irfft", ops.irfft(spectrum.clone(), 30));
  out.emplace_back("unit phase", phase);
  out.emplace_back("unit phase of zero", ops.unitPhase(spectrum * 0));
  out.emplace_back("shared filter", ops.filter(spectrum.clone(), randomComplex(1, 1, 18, 16)));
  out.emplace_back("filter per sample", ops.filter(spectrum.clone(), randomComplex(2, 1, 18, 16)));
  out.emplace_back("project", ops.project(ops.rfft(random({2, 3, 18, 30})), phase));
  out.emplace_back("lift", ops.lift(random({2, 3, 18, 30}), phase));

  for (const int count : {5, 3001, 140'003}) {
    const Tensor a = random({3, count}), b = random({3, count}), mask = at::arange(3, a.options());
    const Combination first = ops.combine({a, mask}, {b, mask}, {});  // sample 0 comes to zero
    const Combination second = ops.combine({b, random({3})}, {a, mask, first.dot, -1}, b);
    out.emplace_back(text("combine ", count), second.values);
    out.emplace_back(text("inner products ", count), at::stack({first.dot.sum(1), second.dot.sum(1)}));
  }

  const FlowState state{random({2, 701}), random({2, 701}), random({2, 701}), random({2, 701})};
  const Tensor step = random({kStepRows, 2});
  step[kEndsStep].copy_(at::arange(2));
  ops.advance(state, random({2, 701}), step);
  out.emplace_back("inner step", at::stack({state.x, state.r, state.xTilde}));
  out.emplace_back("noise", ops.noise({3, 1367}, {Purpose::Sampler, 7, 3}));
  // Kept off the halves between levels, where either rounding would be right.
  out.emplace_back("8-bit frame", ops.toBytes(((random({3, 11, 29}) * 100).round() + 0.25) / 63.75, 0.5));
  return out;
}

void addConvOutcomes(NetworkOps& ops, SeededInputs& random, Outcomes& out) {
  const auto features = [&](int batch, int channels, int height, int width) {
    return ops.enter(random({batch, channels, height, width}));
  };
  const auto conv = [&](int in, int count, int size, ConvKind kind = ConvKind::Same) {
    const Tensor weight = random({count, in, size, size}) / std::sqrt(in * size * size);
    return ops.conv(weight, kind == ConvKind::Shuffled ? Tensor() : random({count}), kind);
  };
  const GroupNorm norm{random({24}), random({24}), 4};
  const auto record = [&](const std::string& name, const Features& result) {
    out.emplace_back(name, ops.leave(result, 24));
    out.emplace_back(name + ", normalized", ops.leave(ops.activate(result, {.norm = &norm}), 24));
  };
  const Features x = features(2, 16, 7, 9), even = features(2, 16, 6, 10), same = features(2, 24, 7, 9);
  const Features shared = features(1, 24, 3, 5), large = features(2, 24, 14, 18);
  record("3×3 of three channels", conv(3, 24, 3)(features(2, 3, 7, 9)));
  out.emplace_back("3×3 to three channels", ops.leave(conv(16, 3, 3)(x), 3));
  record("3×3 with a residual", conv(16, 24, 3)(x, {.add = &same, .normalized = true}));
  const Features skip = conv(40, 24, 1)({x, same}, {.transient = true});
  record("3×3 with a joined 1×1", conv(16, 24, 3)(x, {.add = &skip, .normalized = true}));
  record("2×2 down with a shared residual", conv(16, 24, 2, ConvKind::Down)(even, {.add = &shared}));
  record("3×3 down", conv(16, 24, 3, ConvKind::Down)(even, {.normalized = true}));
  record("3×3 down, padded after", conv(16, 24, 3, ConvKind::DownPaddedAfter)(even, {.normalized = true}));
  record("3×3 after upsampling", conv(16, 24, 3, ConvKind::AfterUpsampling)(x, {.normalized = true}));
  record("pixel shuffle", conv(16, 96, 1, ConvKind::Shuffled)(x, {.add = &large}));
  record("upsampled residual",
         conv(24, 24, 3)(large, {.add = &same, .upsampleAdd = true, .normalized = true}));
  const Features wide = features(2, 24, 33, 35);
  record("3×3 over many pixels", conv(24, 24, 3)(wide, {.add = &wide, .normalized = true}));
  const Features transient = conv(24, 24, 3)(wide, {.normalized = true, .transient = true});
  out.emplace_back("transient 3×3", ops.leave(ops.activate(transient, {.norm = &norm}), 24));
}

Outcomes networkOutcomes(NetworkOps& ops) {
  SeededInputs random(ops.device());
  Outcomes out;
  addConvOutcomes(ops, random, out);
  // The groups straddle the join, and the last size makes each thread walk far.
  for (const auto [first, second, height, width] :
       {std::array{8, 24, 3, 5}, {256, 128, 6, 10}, {1024, 512, 2, 2}, {96, 32, 130, 106}}) {
    const int channels = first + second;
    const std::array<Features, 2> parts{ops.enter(random({2, first, height, width}) + 1),
                                        ops.enter(random({2, second, height, width}) * 3)};
    const GroupNorm norm{random({channels}), random({channels}), channels == 32 ? 2 : 32};
    const auto columns = random({2, 3 * channels}).chunk(3, 1);
    const std::string size = text(" ", channels, "×", height, "×", width);
    const auto record = [&](const char* name, const Activation& activation) {
      out.emplace_back(name + size, ops.leave(ops.activate(parts, activation), channels));
    };
    record("norm, scale, shift, SiLU", {.norm = &norm, .scale = columns[0], .shift = columns[1]});
    record("offset and norm", {.offset = columns[2], .norm = &norm, .silu = false});
    record("scale, shift, SiLU", {.scale = columns[0], .shift = columns[1]});
    if (height % 2 == 0) record("norm and pool", {.norm = &norm, .pooled = true});
    if (height % 2 == 0) record("pool", {.silu = false, .pooled = true});
  }
  out.emplace_back("attention", ops.leave(ops.attend(ops.enter(random({2, 384, 5, 7})), 2), 128));
  return out;
}

}  // namespace

std::vector<Check> compare(const Outcomes& tested, const Outcomes& reference, double tolerance) {
  std::vector<Check> checks;
  checks.reserve(tested.size());
  for (size_t i = 0; i < tested.size(); ++i)
    checks.push_back({tested[i].first, relativeError(tested[i].second, reference.at(i).second), tolerance});
  return checks;
}

double opTolerance(const Backend& backend) {
  const at::ScalarType precision = backend.network->precision();
  return precision == at::kBFloat16 ? 1e-2 : precision == at::kHalf ? 2e-3 : 2e-5;
}

std::vector<Check> checkSignalOps(const Backend& tested, const Backend& reference) {
  return compare(signalOutcomes(*tested.signal), signalOutcomes(*reference.signal), 1e-5);
}

std::vector<Check> checkNetworkOps(const Backend& tested, const Backend& reference) {
  return compare(networkOutcomes(*tested.network), networkOutcomes(*reference.network), opTolerance(tested));
}

}  // namespace dcts
