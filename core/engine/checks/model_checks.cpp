#include "engine/checks/model_checks.h"

#include "engine/operators/operator.h"
#include "engine/sampler/dcts.h"

namespace dcts {
namespace {

Outcomes samplingOutcomes(const Backend& backend) {
  constexpr int kSide = 40;
  SeededInputs random(backend.device());
  Outcomes out;
  for (const TaskInfo& info : tasks()) {
    const auto op = makeOperator(exampleOperator(info.task, kSide), kSide, *backend.signal);
    for (const Solver solver : {Solver::Paper, Solver::Tuned}) {
      const auto conditioner = op->conditioner(solver);
      Dcts sampler(backend, {2, 3, kSide, kSide}, [&](const Tensor& x, const Tensor& sigma, const Tensor& c) {
        return (*conditioner)(x * perSample(0.25 / (0.25 + sigma.square()), x), c);
      });
      for (const int inner : {2, 3}) {
        const Tensor y = op->apply(random({2, 3, kSide, kSide}) / 2);
        conditioner->begin(y, at::full({2}, 0.1 * inner, y.options()));
        sampler.start({{0.7, 0.25 * inner, 2, inner, 1, 0.2, 1}, {1.5, 1, inner, 2, 0.5, 0.1, inner}});
        while (!sampler.done()) sampler.step();
        out.emplace_back(text(info.key, ", ", keyOf(solver), " solver, run ", inner - 1),
                         sampler.x().clone());
      }
    }
  }
  return out;
}

/// The noise that a denoiser finds in two images, at different levels.
Tensor foundNoise(const Denoiser& denoiser, at::Device device, int batch, int side) {
  const Tensor sigma = at::tensor({0.3F, 4.F}).narrow(0, 0, batch).to(device);
  Tensor x = SeededInputs(device)({batch, 3, side, side});
  x *= perSample((sigma.square() + 0.25).sqrt(), x);
  return (x - denoiser(x, sigma)) / perSample(sigma, x);
}

Tensor admOutcome(Weights& weights, const Backend& backend, int batch, int side) {
  Layers layers(weights, *backend.network);
  return foundNoise(AdmUnet(layers, AdmShape::of(weights)), backend.device(), batch, side);
}

Outcomes familyOutcomes(const Backend& backend, bool fullSize) {
  Weights compact = randomCompactPrior(), adm = randomAdmPrior({{32, 64, 64}, {false, true, false}, 32, 2});
  compact.tensors["head.weight"] *= 10;  // so that the net counts for more than the Gaussian estimate
  Layers layers(compact, *backend.network);
  const CompactNet net(layers, *backend.signal, CompactShape::of(compact));
  Weights conditional = makeRandomConditionalNetwork();
  Layers conditionalLayers(conditional, *backend.network);
  const ConditionalNet conditionalNet(conditionalLayers, ConditionalShape::readMetadata(conditional));
  Outcomes out{{"compact network", foundNoise(net, backend.device(), 2, kFaceSide)},
               {"conditional network", foundNoise(conditionalNet, backend.device(), 2, kFaceSide)},
               {"small ADM network", admOutcome(adm, backend, 2, 24)}};
  if (fullSize) {
    Weights ffhq = randomAdmPrior(AdmShape::ffhq());
    out.emplace_back("ffhq network", admOutcome(ffhq, backend, 1, kFaceSide));
  }
  return out;
}

}  // namespace

Weights randomCompactPrior() {
  const CompactShape shape{{{16, 24, 64, 64}, {1, 1, 1, 1}, {1, 2, 1, 1}}};
  const Backend backend = plainBackend(at::kCPU);
  Weights weights;
  shape.writeTo(weights);
  Layers layers(weights, *backend.network, Layers::Missing::Random);
  const CompactNet namesEveryTensor(layers, *backend.signal, shape);
  return weights;
}

Weights makeRandomConditionalNetwork() {
  const ConditionalShape shape{{{8, 16, 24, 64}, {1, 1, 1, 1}, {2, 1, 1, 1}, 3, 2}};
  NetworkOps ops(at::kCPU, at::kFloat);
  Weights weights;
  shape.writeMetadata(weights);
  Layers layers(weights, ops, Layers::Missing::Random);
  const ConditionalNet namesEveryTensor(layers, shape);
  return weights;
}

Weights randomAdmPrior(const AdmShape& shape) {
  NetworkOps ops(at::kCPU, at::kFloat);
  Weights weights;
  Layers layers(weights, ops, Layers::Missing::Random);
  const AdmUnet namesEveryTensor(layers, shape);
  return weights;
}

OperatorSpec exampleOperator(Task task, int side) {
  Image streak(1, 7, 11), stripes(1, side, side);
  for (int x = 0; x < 8; ++x) streak.at(0, x * x / 9, x) = float(x + 1) / 36;
  for (int i = 0; i < side * side; ++i) stripes.values[i] = (i % side + 2 * (i / side)) % 13 < 3 ? 1 : 0;
  OperatorSpec spec{task};
  if (const Parameter* pattern = infoOf(task).pattern())
    pattern->set(spec.values, pattern->kind == Parameter::Kind::Kernel ? streak : stripes);
  return spec;
}

std::vector<Check> checkSampling(const Backend& tested, const Backend& reference) {
  return compare(samplingOutcomes(tested), samplingOutcomes(reference), 1e-3);
}

std::vector<Check> checkNetworks(const Backend& tested, const Backend& reference, bool fullSize) {
  const double tolerance = std::min(5 * opTolerance(tested), 0.025);
  return compare(familyOutcomes(tested, fullSize), familyOutcomes(reference, fullSize), tolerance);
}

}  // namespace dcts
