// Outputs of the paper's test harness (DAPS) and of a reference sampler.

#include "engine/operators/operator.h"
#include "io/npy.h"
#include "support.h"

namespace dcts {
namespace {

std::map<std::string, Tensor> golden(const std::string& name) {
  std::map<std::string, Tensor> tensors;
  for (const auto& [key, array] : readNpz(kSourceDir / "tests/golden" / name))
    tensors[key] = at::tensor(array.values).view(array.shape).unsqueeze(0);
  return tensors;
}

TEST(Golden, Operators) {
  const auto file = golden("operators.npz");
  for (const Backend& backend : hostBackends())
    for (const Task task : {Task::SuperResolution, Task::Deblur, Task::Phase}) {
      const auto op = makeOperator({task, {{"kernel", toImage(file.at("kernel"))}}}, 64, *backend.signal);
      EXPECT_LT(relativeError(op->apply(file.at("x")), file.at(std::string(keyOf(task)))), 1e-5)
          << keyOf(task) << " on " << backend.description;
    }
}

TEST(Golden, Sampler) {
  const auto file = golden("sampler.npz");
  for (const Backend& backend : hostBackends())
    for (const TaskInfo& info : tasks().first(4)) {  // those of the paper
      const auto op =
          makeOperator({info.task, {{"kernel", toImage(file.at("kernel"))}}}, 32, *backend.signal);
      const auto conditioner = op->conditioner(Solver::Paper);
      conditioner->begin(file.at(text(info.key, "_y")), at::full({1}, 0.05));
      Dcts sampler(backend, {1, 3, 32, 32}, [&](const Tensor& x, const Tensor& sigma, const Tensor& c) {
        return (*conditioner)(gaussianDenoiser(x, sigma), c);
      });
      sampler.start({{0.7, preset("paper", info.task, 0.05).kappa, 6, 3, 5}},
                    [&](int, int draw, const Tensor& field) { field.copy_(file.at("noise")[0][draw]); });
      EXPECT_LT(relativeError(runToEnd(sampler), file.at(text(info.key, "_result"))),
                info.task == Task::Phase ? 2e-3 : 1e-5)
          << info.key << " on " << backend.description;
    }
}

}  // namespace
}  // namespace dcts
