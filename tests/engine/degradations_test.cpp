#include "engine/training/degradations.h"

#include "engine/training/image_filters.h"
#include "engine/training/prefetcher.h"
#include "support.h"

#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#include <stb/stb_image.h>
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

namespace dcts {
namespace {

/// Returns float32 [3, H, W] in [0, 255].
Tensor decodeImageFile(const std::filesystem::path& file) {
  int width = 0, height = 0, channelCount = 0;
  uint8_t* pixels = stbi_load(file.c_str(), &width, &height, &channelCount, 3);
  if (pixels == nullptr) throw Error("Cannot read " + file.string());
  return at::from_blob(pixels, {height, width, 3}, stbi_image_free, at::kByte)
      .permute({2, 0, 1})
      .to(at::kFloat)
      .contiguous();
}

Tensor readSampleFace() {
  return decodeImageFile(kSourceDir / "resources/samples/grace-hopper.png");
}

double computeRmse(const Tensor& a, const Tensor& b) {
  return (a.to(at::kFloat) - b).square().mean().sqrt().item<double>();
}

Tensor makeSeededPair(const Tensor& face, double cleanFraction, int seed) {
  RandomSource random(seed);
  return makeFacePair(face.to(at::kByte), cleanFraction, random);
}

TEST(ImageFilters, JpegSimulationMatchesACodec) {
  const ScratchFolder directory;
  const Tensor face = readSampleFace().narrow(1, 60, 150).narrow(2, 50, 150);  // not whole blocks
  const Tensor interleaved = face.permute({1, 2, 0}).to(at::kByte).contiguous();
  for (const int quality : {10, 50, 85, 92}) {
    ASSERT_TRUE(
        stbi_write_jpg((directory / "face.jpg").c_str(), 150, 150, 3, interleaved.data_ptr(), quality));
    const Tensor expected = decodeImageFile(directory / "face.jpg");
    const bool subsampled = quality <= 90;  // stb's rule
    EXPECT_LT(computeRmse(simulateJpeg(face, quality, subsampled), expected),
              0.35 * computeRmse(face, expected))
        << "quality " << quality;
  }
}

TEST(ImageFilters, ResizingReproducesALinearRamp) {
  const auto makeRamp = [](int size) {
    const Tensor x = (at::arange(size, at::kFloat) + 0.5) / size;
    return (200 * x + 50 * x.unsqueeze(1)).unsqueeze(0);
  };
  const auto cropBorder = [](const Tensor& image) { return image.slice(1, 8, -8).slice(2, 8, -8); };
  using enum Interpolation;
  for (const Interpolation interpolation : {Area, Linear, Cubic, Lanczos})
    EXPECT_LT(
        computeRmse(cropBorder(resizeImage(makeRamp(100), 37, interpolation)), cropBorder(makeRamp(37))), 0.1)
        << int(interpolation);
  const Tensor face = readSampleFace();
  EXPECT_LT(computeRmse(resizeImage(face, 64, Area), at::avg_pool2d(face, 4)), 1e-3);
}

TEST(ImageFilters, BlursHaveTheRequestedImpulseResponse) {
  const Tensor impulse = at::zeros({1, 41, 41});
  impulse[0][20][20] = 1;
  const Tensor x = at::arange(-20, 21, at::kFloat);
  const Tensor gaussian = ((x.square() + x.square().unsqueeze(1)) / -8).exp();
  EXPECT_LT(relativeError(applyGaussianBlur(impulse, 2)[0], gaussian / gaussian.sum()), 1e-3);
  const Tensor kernel = at::arange(25, at::kFloat).view({5, 5});
  EXPECT_LT(
      relativeError(convolveImage(impulse, kernel)[0], at::constant_pad_nd(kernel / 300, {18, 18, 18, 18})),
      1e-5);
}

TEST(ImageFilters, BilateralFilterRemovesNoiseAndKeepsEdges) {
  const Tensor edge = at::cat({at::zeros({3, 32, 16}), at::full({3, 32, 16}, 200.0)}, 2);
  EXPECT_LT(computeRmse(applyBilateralFilter(edge + 3 * RandomSource(0).drawNoise(edge.sizes()), 30), edge),
            1.5);
}

TEST(ImageFilters, WarpRotatesAndPads) {
  const Tensor face = readSampleFace();
  EXPECT_LT(computeRmse(warpImage(face, kFaceSide, 90), face.rot90(1, {1, 2})), 0.01);
  EXPECT_LT(computeRmse(warpImage(face, kFaceSide + 8, 0).slice(1, 4, -4).slice(2, 4, -4), face), 0.01);
}

TEST(FacePairs, DependOnlyOnTheSeed) {
  const Tensor face = readSampleFace(), pair = makeSeededPair(face, 0, 1);
  at::manual_seed(99);
  EXPECT_TRUE(pair.equal(makeSeededPair(face, 0, 1)));
  EXPECT_FALSE(pair.equal(makeSeededPair(face, 0, 2)));
  const Tensor cleanPair = makeSeededPair(face, 1, 1);
  EXPECT_TRUE(cleanPair[0].equal(cleanPair[1]));
}

TEST(FacePairs, KeepAlignmentAndToneOverAWideRangeOfQuality) {
  const Tensor smallFace = readSampleFace();
  const Tensor largeFace = resizeImage(smallFace, 2 * kFaceSide, Interpolation::Linear);
  constexpr int kPairCount = 60;
  std::vector<double> psnrs;
  double meanToneError = 0;
  Tensor shiftErrors = at::zeros({3, 3});
  for (int seed = 0; seed < kPairCount; ++seed) {
    const Tensor pair = makeSeededPair(seed % 4 == 0 ? largeFace : smallFace, 0, seed).to(at::kFloat);
    ASSERT_EQ(pair.sizes(), (at::IntArrayRef{2, 3, kFaceSide, kFaceSide}));
    psnrs.push_back(20 * std::log10(255 / computeRmse(pair[0], pair[1])));
    meanToneError += (pair[0] - pair[1]).mean({1, 2}).abs().max().item<double>() / kPairCount;
    for (int shift = 0; shift < 9; ++shift)
      shiftErrors.view(9)[shift] +=
          computeRmse(pair[1].roll({shift / 3 - 1, shift % 3 - 1}, {1, 2}), pair[0]);
  }
  EXPECT_EQ(shiftErrors.argmin().item<int>(), 4) << shiftErrors;
  EXPECT_LT(meanToneError, 1.5);  // in 8-bit levels; only clipping and JPEG's quantization shift the mean
  EXPECT_GT(std::ranges::min(psnrs), 15);
  EXPECT_GT(std::ranges::max(psnrs), std::ranges::min(psnrs) + 6);
}

TEST(Prefetcher, ReturnsTheRequestedItemsAndRethrows) {
  Prefetcher prefetcher(
      [](int64_t index) {
        if (index == 9) throw Error("item 9 failed");
        return at::full({}, index);
      },
      3);
  for (const int index : {5, 6, 7, 0, 1, 8}) EXPECT_EQ(prefetcher.takeItem(index).item<int>(), index);
  EXPECT_ERROR(prefetcher.takeItem(9), "item 9 failed");
}

}  // namespace
}  // namespace dcts
