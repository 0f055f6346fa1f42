#include "command_test.h"
#include "mock_hub.h"

namespace dcts {
namespace {

using Models = CommandTest;

TEST_F(Models, AreListedCheckedAndRemoved) {
  EXPECT_TRUE(mentions(succeed("models list").out, "374 MB"));
  expectRefusal("models verify ffhq", 1, "not on this computer");
  const fs::path impostor = put("data/dcts/models/ffhq/diffusion_ffhq_10m.pt", "x");
  fs::resize_file(impostor, 374'417'833);
  EXPECT_TRUE(mentions(succeed("models list").out, impostor.string()));
  expectRefusal("models verify", 1, "sha256 differs");
  succeed("models remove ffhq");
  EXPECT_FALSE(fs::exists(impostor));
  expectRefusal("models remove compact", 2, "part of the program");
  expectRefusal("models remove ..", 2, "no prior");
}

TEST_F(Models, AScoreNeedsAllOfItsFiles) {
  fs::resize_file(put("data/dcts/models/vgg16/model.safetensors", "x"), 553'432'986);
  expectRefusal("models verify lpips", 1, "not on this computer");
  expectRefusal("models get lpips", 1, "HF_HUB_OFFLINE");
  const fs::path linear = put("data/dcts/models/lpips/vgg_lpips_linear.safetensors", std::string(6264, 'x'));
  EXPECT_TRUE(mentions(succeed("models list").out, linear.string()));
  expectRefusal("models verify", 1, "sha256 differs");
  succeed("models remove lpips");
  EXPECT_FALSE(fs::exists(linear) || fs::exists(at("data/dcts/models/vgg16")));
}

TEST_F(Models, AFailedDownloadLeavesNothing) {
  expectRefusal("models get ffhq", 1, "HF_HUB_OFFLINE");
  const MockHub hub([](const auto&, size_t) { return MockHub::Answer{.body = "<html>Sign in</html>"}; });
  hub.standIn();
  expectRefusal("models get ffhq", 1, "another size");
  EXPECT_TRUE(hub.requests().at(0).has("/deepinv/diffunet/resolve/main/diffusion_ffhq_10m.pt "));
}

}  // namespace
}  // namespace dcts
