#include <random>

#include "engine/formats/checkpoint.h"
#include "engine/formats/safetensors.h"
#include "engine/tensor_file.h"
#include "fixtures.h"

namespace dcts {
namespace {

TEST(Formats, EachWayOfSavingGivesTheSameTensors) {
  const Tensor grid = at::arange(24, at::kFloat).view({4, 6});
  const std::map<std::string, Tensor> expected{{"ema.weight", grid},
                                               {"ema.view", grid.slice(0, 1).slice(1, 2).t()},
                                               {"ema.half", grid.to(at::kHalf)},
                                               {"ema.bfloat", grid.to(at::kBFloat16)},
                                               {"ema.long", grid.to(at::kLong)},
                                               {"ema.scalar", at::full({}, 7, at::kDouble)}};
  const ScratchFolder folder;
  writeSafetensors(folder / "safetensors-by-another-name.pt", {expected, {}});
  for (const auto& file : {kFixtures / "zip.pt", kFixtures / "protocol-4.pt", kFixtures / "legacy.pt",
                           folder / "safetensors-by-another-name.pt"}) {
    const Weights weights = readCheckpoint(file);
    ASSERT_EQ(weights.tensors.size(), expected.size()) << file;
    for (const auto& [name, tensor] : expected) {
      EXPECT_EQ(weights.tensors.at(name).scalar_type(), tensor.scalar_type()) << file << name;
      EXPECT_TRUE(weights.tensors.at(name).equal(tensor)) << file << name;
    }
  }
}

TEST(Formats, ASingleTensorComesInRowMajorOrder) {
  const StoredTensor tensor = readTensorFile(kFixtures / "tensor.pt");
  EXPECT_EQ(tensor.shape, (std::vector<int64_t>{1, 6, 4}));
  EXPECT_EQ(std::vector(tensor.values.begin(), tensor.values.begin() + 5),
            (std::vector<float>{0, 6, 12, 18, 1}));
  EXPECT_FALSE(tensor.integers);
  EXPECT_ERROR(readTensorFile(kFixtures / "zip.pt"), "holds 6 tensors, not one");
}

TEST(Formats, UnknownGlobalsAreOpaque) {
  const Tensor grid = at::arange(24, at::kFloat).view({4, 6});
  EXPECT_EQ(readCheckpoint(kFixtures / "with-code.pt").tensors.size(), 1);
  for (const char* name : {"opaque.pt", "opaque-protocol-5.pt"}) {
    const Weights weights = readCheckpoint(kFixtures / name);
    ASSERT_EQ(weights.tensors.size(), 4) << name;
    for (const char* key : {"parameter", "tensor", "nested.weight"})
      EXPECT_TRUE(weights.tensors.at(key).equal(grid)) << key;
    EXPECT_TRUE(weights.tensors.at("negated").equal(-grid)) << name;
    EXPECT_EQ(readCheckpoint(kFixtures / name, Reading::Outline).tensors.size(), 4) << name;
  }
  EXPECT_ERROR(readCheckpoint(kFixtures / "whole-model.pt"), "torch.nn.modules.linear.Linear");
}

TEST(Formats, ACutFileIsCalledCut) {
  const ScratchFolder folder;
  for (const char* name : {"zip.pt", "legacy.pt", "pipeline/unet/diffusion_pytorch_model.safetensors"}) {
    const std::string whole = bytesOf(kFixtures / name);
    for (size_t size = whole.size() - 1; size > 20; size = size * 9 / 10)
      EXPECT_ERROR(readCheckpoint(written(folder / "cut", whole.substr(0, size))), "cut short")
          << name << " " << size;
  }
}

TEST(Formats, AForeignFileIsNamed) {
  const ScratchFolder folder;
  EXPECT_ERROR(readCheckpoint(folder / "absent.pt"), "absent.pt: No such file");
  EXPECT_ERROR(readCheckpoint(written(folder / "a.pt", "")), "it is empty");
  EXPECT_ERROR(readCheckpoint(written(folder / "a.pt", "<!doctype html>")), "web page");
  EXPECT_ERROR(readCheckpoint(written(folder / "a.pt", "version https://git-lfs.github.com/spec/v1\n")),
               "Git LFS");
  EXPECT_ERROR(readCheckpoint(kSourceDir / "resources/samples/grace-hopper.png"), "neither a PyTorch nor");
  EXPECT_ERROR(readCheckpoint(kFixtures / "pipeline.npz"), "none that PyTorch saved");
}

TEST(Formats, DamageGivesAnErrorOrTensorsThatCanBeRead) {
  const ScratchFolder folder;
  std::mt19937 random(1);
  for (const char* name : {"zip.pt", "legacy.pt"}) {
    const std::string whole = bytesOf(kFixtures / name);
    int refused = 0;
    for (int trial = 0; trial < 2000; ++trial) {
      std::string damaged = whole;
      for (int i = 0; i <= trial % 3; ++i) damaged[random() % damaged.size()] = char(random());
      try {
        for (const auto& [key, tensor] : readCheckpoint(written(folder / "damaged", damaged)).tensors)
          tensor.clone();
      } catch (const Error&) {
        ++refused;
      }
    }
    EXPECT_GT(refused, 200) << name;
  }
}

TEST(Formats, ReadingAnswersToAStop) {
  std::stop_source stop;
  stop.request_stop();
  const StopScope scope(stop.get_token());
  for (const auto& file : {kFixtures / "zip.pt", kFixtures / "legacy.pt", kBundledPrior.file})
    EXPECT_THROW(readCheckpoint(file), Stopped) << file;
}

}  // namespace
}  // namespace dcts
