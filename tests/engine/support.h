#pragma once

#include <c10/util/tempfile.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "engine/checks/model_checks.h"
#include "engine/checks/run_checks.h"
#include "engine/sampler/dcts.h"

namespace dcts {

inline const std::filesystem::path kSourceDir = DCTS_SOURCE_DIR;
inline const PriorSource kBundledPrior{kSourceDir / "resources/priors/compact.safetensors"};

/// Every way to run the operators and the sampler without a card.
inline std::vector<Backend> hostBackends() {
  return {plainBackend(at::kCPU), tunedBackend(at::kCPU, Precision::Auto), emulatedBackend(at::kFloat)};
}

/// The exact denoiser of the prior N(0, 0.25).
inline Tensor gaussianDenoiser(const Tensor& x, const Tensor& sigma) {
  return x * perSample(0.25 / (0.25 + sigma.square()), x);
}

inline Tensor runToEnd(Stepper& sampler) {
  while (!sampler.done()) sampler.step();
  return sampler.x().clone();
}

inline void expectAllPass(const std::vector<Check>& checks) {
  EXPECT_FALSE(checks.empty());
  for (const Check& check : checks) EXPECT_LE(check.error, check.tolerance) << check.name;
}

/// The message of the Error that `work` throws.
template <class Work>
std::string errorOf(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

#define EXPECT_ERROR(statement, part) \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, part, errorOf([&] { statement; }))

class ScratchFolder {
 public:
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_.name, ignored);
  }
  std::filesystem::path operator/(const std::string& name) const {
    return std::filesystem::path(folder_.name) / name;
  }

 private:
  c10::TempDir folder_ = c10::make_tempdir("dcts-test-");
};

}  // namespace dcts
