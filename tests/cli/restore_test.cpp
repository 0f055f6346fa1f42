#include <QtEndian>
#include <random>

#include "command_test.h"

namespace dcts {
namespace {

using Restore = CommandTest;
using Denoise = CommandTest;

constexpr const char* kBrief = " --outer-steps 2 --inner-steps 1";

TEST_F(Restore, BeatsItsInputAndReportsTheTrueScore) {
  succeed("degrade face.png --task deblur -o y.npz");
  const auto lines = succeed("restore y.npz -o x.npy --json").lines();
  ASSERT_EQ(lines.size(), 1);
  const double score = psnr(array("x.npy"), picture("face.png"));
  EXPECT_GT(score, psnr(toImage(readNpz(at("y.npz")).at("y")), picture("face.png")) + 3);
  EXPECT_NEAR(lines[0].at("psnr").get<double>(), score, 0.01);
  EXPECT_EQ(lines[0].at("input"), "y.npz");
  EXPECT_EQ(lines[0].at("output"), "x.npy");
  EXPECT_FALSE(lines[0].contains("warning"));
}

TEST_F(Restore, ABareArrayGivesWhatTheArchiveGives) {
  for (const char* task : {"sr", "colorize", "phase"}) {
    succeed(text("degrade face.png --task ", task, " -o y.npz"));
    put("y.npy", encodeNpy(readNpz(at("y.npz")).at("y")));
    succeed(text("restore y.npz -o a.npy", kBrief));
    succeed(text("restore y.npy --task ", task, " -o b.npy", kBrief));
    EXPECT_EQ(largestDifference(array("a.npy"), array("b.npy")), 0) << task;
  }
}

TEST_F(Restore, FlagsOverrideThePresetAndStayWithThePicture) {
  succeed("degrade face.png --task colorize -o y.png");
  const auto line =
      succeed("restore y.png --task colorize --preset paper --outer-steps 3 --seed 9 -o x.png --json")
          .lines()
          .at(0);
  const auto& settings = line.at("settings");
  EXPECT_EQ(line.at("denoiser_calls"), 6);
  EXPECT_EQ(settings.at("kappa"), 0.25);
  EXPECT_EQ(settings.at("solver"), "paper");
  EXPECT_EQ(settings.at("seed"), 9);
  const auto recipe = nlohmann::json::parse(readImage(at("x.png")).text("dcts-recipe").toStdString());
  EXPECT_EQ(recipe.at("settings"), settings);
  EXPECT_EQ(recipe.at("prior-sha256"), sha256OfFile(DCTS_RESOURCES "/priors/compact.safetensors"));
}

TEST_F(Restore, EachSampleIsTheRunOfItsSeed) {
  succeed("degrade face.png --task sr -o y.npz");
  const std::string common = text("restore y.npz --precision float32", kBrief);
  const auto line = succeed(common + " --samples 2 --seed 4 -o x.npy --json").lines().at(0);
  succeed(common + " --seed 5 -o alone.npy");
  EXPECT_EQ(line.at("denoiser_calls"), 4);
  EXPECT_EQ(line.at("samples").at(1).at("output"), "x-seed5.npy");
  EXPECT_EQ(line.at("samples").at(1).at("doubtful"), false);
  EXPECT_LT(largestDifference(array("x-seed5.npy"), array("alone.npy")), 1e-3);
  EXPECT_GT(largestDifference(array("x-seed4.npy"), array("alone.npy")), 1e-2);
}

TEST_F(Restore, ABatchGoesOnPastABadInputAndReplacesNothing) {
  succeed("degrade face.png --task sr -o y.png");
  const std::string small = readFile(at("y.png"));
  put("other/y.png", small);
  put("bad.npy", "\x93NUMPY");
  const Outcome outcome = run(text("restore y.png bad.npy other/y.png --task sr -o ./ --json", kBrief));
  const auto lines = outcome.lines();
  EXPECT_EQ(outcome.status, 1);
  ASSERT_EQ(lines.size(), 3);
  EXPECT_EQ(lines[0].at("output"), "./y-2.png");
  EXPECT_TRUE(mentions(lines[1].at("error"), "cut short"));
  EXPECT_EQ(lines[2].at("output"), "./y-3.png");
  EXPECT_EQ(picture("y-3.png").shape(), "3×256×256");
  EXPECT_TRUE(readFile(at("y.png")) == small);
}

TEST_F(Restore, PointsOutAWrongNoiseLevel) {
  succeed("degrade face.png --task deblur --noise 0.3 -o y.npz");
  EXPECT_TRUE(mentions(succeed("restore y.npz --noise 0.05 -o x.png").err, "noise may be stronger"));
}

TEST_F(Restore, SaysWhenACheckpointDoesNotDenoise) {
  succeed("degrade face.png --task sr -o y.npz");
  std::string weights = readFile(DCTS_RESOURCES "/priors/compact.safetensors");
  put("sound.safetensors", weights);
  const size_t headerSize = qFromLittleEndian<quint64>(weights.data());
  const auto range =
      nlohmann::json::parse(weights.substr(8, headerSize)).at("head.weight").at("data_offsets");
  char* data = &weights[8 + headerSize];
  std::fill(data + range[0].get<size_t>(), data + range[1].get<size_t>(), '\x3f');
  put("ruined.safetensors", weights);
  EXPECT_FALSE(
      mentions(succeed(text("restore y.npz --prior sound.safetensors -o x.png", kBrief)).err, "denoise"));
  EXPECT_TRUE(mentions(succeed(text("restore y.npz --prior ruined.safetensors -o x.png", kBrief)).err,
                       "does not denoise"));
}

TEST_F(Restore, RefusesBadInput) {
  succeed("degrade face.png --task sr -o y.npz");
  put("nan.npy", Image(3, 64, 64, NAN));
  put("shape.npy", Image(3, 60, 64, -0.5));
  put("unit.npy", Image(3, 64, 64, 0.5));
  put("bytes.npy", Image(3, 64, 64, 128));
  expectRefusal("restore nan.npy --task sr -o x.png", 1, "NaN");
  expectRefusal("restore shape.npy --task sr -o x.png", 1, "3×60×64");
  put("phase.npy", Image(3, 384, 384, 0.5));
  expectRefusal("restore phase.npy --task sr -o x.png", 1, "3×384×384");
  expectRefusal("restore bytes.npy --task colorize -o x.png", 1, "needs 1×256×256");
  expectRefusal("restore unit.npy --task sr -o x.png", 1, "--range");
  expectRefusal("restore bytes.npy --task sr -o x.png", 1, "--range");
  expectRefusal("restore unit.npy -o x.png", 1, "--task");
  expectRefusal("restore y.npz --task phase -o x.png", 1, "for sr");
  expectRefusal("restore y.npz --prior face.png -o x.png", 1, "face.png");
  expectRefusal("restore y.npz --prior ffhq -o x.png", 1, "dcts models get ffhq");
  succeed(text("restore bytes.npy --task sr --range byte -o x.png", kBrief));
}

TEST_F(Restore, RefusesWrongUsage) {
  succeed("degrade face.png --task sr -o y.npz");
  expectRefusal("restore y.npz --kappa 0 -o x.png", 2, "kappa");
  expectRefusal("restore y.npz --outer-steps 2.5 -o x.png", 2, "whole");
  expectRefusal("restore y.npz --sigma-max 0.2 --sigma-min 1 -o x.png", 2, "sigma-min");
  expectRefusal("restore y.npz --seed 2147483647 --samples 2 -o x.png", 2, "seed");
  expectRefusal("restore y.npz --prior nobody -o x.png", 2, "compact");
  expectRefusal("restore y.npz y.npz -o x.png", 2, "folder");
  expectRefusal("restore y.npz -o x.doc", 2, ".png");
  expectRefusal("restore y.npz --truth face.png -o ./face.png", 2, "is an input");
  expectRefusal("restore face.png --task deblur -o x.png", 2, "--kernel");
}

TEST_F(Denoise, RemovesMostOfTheNoise) {
  Image x = picture("face.png");
  std::mt19937 random(1);
  std::normal_distribution<float> noise(0, 0.5);
  for (float& value : x.values) value += noise(random);
  put("x.npy", x);
  succeed("denoise x.npy --sigma 0.5 -o d.npy");
  EXPECT_GT(psnr(array("d.npy"), picture("face.png")), 22);
  const Array batchOfOne{{1, 3, kFaceSide, kFaceSide}, x.values};
  put("one.npy", encodeNpy(batchOfOne));
  succeed("denoise one.npy --sigma 0.5 -o d.npy");
  EXPECT_EQ(readNpy(at("d.npy")).shape, batchOfOne.shape);
  expectRefusal("denoise x.npy --sigma -1 -o e.npy", 2, "sigma");
  expectRefusal("denoise x.npy --sigma 1 -o x.npy", 2, "is an input");
  put("gray.npy", Image(1, 256, 256));
  expectRefusal("denoise gray.npy --sigma 1 -o e.npy", 1, "1×256×256");
}

}  // namespace
}  // namespace dcts
