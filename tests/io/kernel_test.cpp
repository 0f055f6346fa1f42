#include "jobs/kernel.h"

#include "base/camera_shake.h"
#include "file_test.h"
#include "io/image_file.h"
#include "jobs/display.h"
#include "jobs/synthesize.h"

namespace dcts {
namespace {

using KernelFile = FileTest;

Image kernelOf(int height, int width, const std::vector<float>& values) {
  return toImage(Array{{height, width}, values});
}

const Image kPointSpread = kernelOf(3, 3, {0, 0.5, 0, 0.125, 0.25, 0, 0, 0, 0.125});

TEST_F(KernelFile, APointOfLightComesOutAsTheFileShowsIt) {
  Image point(3, kFaceSide, kFaceSide);
  point.at(0, 100, 100) = 1;
  const Image y =
      synthesize(point,
                 {.task = Task::Deblur, .values = {{"kernel", loadKernel(put("k.npy", kPointSpread))}}}, 0, 0)
          .y;
  for (int i = 0; i < 9; ++i) EXPECT_NEAR(y.at(0, 99 + i / 3, 99 + i % 3), kPointSpread.values[i], 1e-5);
  EXPECT_EQ(loadKernel(at("k.npy"), KernelUse::Correlate), kPointSpread);
  EXPECT_EQ(pictureOfKernel(loadKernel(at("k.npy"))).rgb.at(3 * (1 * 5 + 2)), 255);
}

TEST_F(KernelFile, TablesReadAlikeHoweverTheyAreWritten) {
  const std::u16string wide = u"\uFEFF0\t4\t0\r\n1\t2\t0\r\n0\t0\t1\r\n";
  for (const std::string& table : std::vector<std::string>{
           "0,4,0\n1,2,0\n0,0,1\n", "0, 4, 0\r1, 2, 0\r0, 0, 1",
           "\uFEFF0;0,5;0\r\n0,125;0,25;0\r\n0;0;0,125\r\n", "0 0,5 0\n0,125 0,25 0\n0 0 0,125\n",
           "# psf\n  0.0e+00  4.0e-01 0\n\n.1 .2 0 # middle\n0 0 +1E-1\n",
           "\"0\",\"0,4\",\"0\"\n\"0,1\",\"0,2\",\"0\"\n\"0\",\"0\",\"0,1\"\n",
           "sep=;\nKernel of lens 2;;\na;b;c\n0;4;0;\n1;2;0;\n0;0;1;\n;;;\n",
           ",0,1,2\n0,0,4,0\n1,1,2,0\n2,0,0,1\n", "0,1,2,3,4\n0,0,4,0,0\n0,1,2,0,0\n0,0,0,1,0\n",
           "[[0. 4. 0.]\n [1. 2. 0.]\n [0. 0. 1.]]\n", "[[0, 4, 0],\n [1, 2, 0],\n [0, 0, 1]]\n",
           "[0 4 0;\n1 2 0;\n0 0 1];\n",
           std::string(reinterpret_cast<const char*>(wide.data()), 2 * wide.size())})
    EXPECT_LT(largestDifference(loadKernel(put("k.txt", table), KernelUse::Correlate), kPointSpread), 1e-7)
        << table;
}

TEST_F(KernelFile, PicturesAreReadInLightOrInInk) {
  for (const bool inked : {false, true}) {
    QImage picture(5, 5, QImage::Format_Grayscale8);
    picture.fill(inked ? Qt::white : Qt::black);
    for (int i = 0; i < 9; ++i) picture.scanLine(1 + i / 3)[1 + i % 3] ^= int(400 * kPointSpread.values[i]);
    writeImage(at("k.png"), picture);
    EXPECT_LT(largestDifference(loadKernel(at("k.png"), KernelUse::Correlate), kPointSpread), 1e-6) << inked;
  }
}

TEST_F(KernelFile, AnEvenSideIsCentredAtItsHalf) {
  EXPECT_EQ(loadKernel(put("k.txt", "1 2\n0 1\n"), KernelUse::Correlate),
            kernelOf(3, 3, {0.25, 0.5, 0, 0, 0.25, 0, 0, 0, 0}));
  Image padded(1, 512, 512);
  for (int i = 0; i < 9; ++i) padded.at(0, 255 + i / 3, 255 + i % 3) = kPointSpread.values[i];
  EXPECT_EQ(loadKernel(put("k.npy", padded), KernelUse::Correlate), kPointSpread);
}

TEST_F(KernelFile, NamesWhatIsWrong) {
  for (const auto& [table, cause] :
       std::map<std::string, std::string>{{"1 2 3\n\n4 5\n", "Line 3 has 2 numbers"},
                                          {"1,2,3\n4,x,6\n", "Line 2 has \"x\""},
                                          {"1,2,3\n4,,6\n", "Line 2 has \"\""},
                                          {"1,x,3\n4,5,6\n", "Line 1 has \"x\""},
                                          {"#DIV/0!,2,3\n4,5,6\n", "Line 1 has \"#DIV/0!\""},
                                          {"about 1,2,3\n4,5,6\n", "Line 1 has \"about\""},
                                          {"10%,20%,70%\n", "Line 1 has \"10%\""},
                                          {"0 0\n0 0\n", "sums to 0"},
                                          {"1 nan 1\n", "NaN"},
                                          {"words\n", "no table"}})
    EXPECT_TRUE(refuses([&, bytes = table] { loadKernel(put("k.txt", bytes)); }, cause));
  EXPECT_TRUE(refuses([&] { loadKernel(put("k.npy", Image(1, 301, 301, 1))); }, "limit"));
  EXPECT_TRUE(refuses([&] { loadKernel(put("k.npy", Image(1, 8, 256, 1))); }, "is 256×8; the limit"));
}

/// The sum, the centre of mass, and the RMS distance from the middle.
std::array<double, 4> momentsOf(const Image& kernel) {
  std::array<double, 4> sums{};
  const int middle = kernel.width / 2;
  for (int y = -middle; y <= middle; ++y)
    for (int x = -middle; x <= middle; ++x) {
      const double weight = kernel.at(0, middle + y, middle + x);
      sums = {sums[0] + weight, sums[1] + weight * y, sums[2] + weight * x,
              sums[3] + weight * (x * x + y * y)};
    }
  return {sums[0], sums[1], sums[2], std::sqrt(sums[3])};
}

TEST(CameraShake, IsANormalizedCentredBlurOfAnySize) {
  for (int seed = 0; seed < 100; ++seed)
    for (const int side : {3, 15, 61}) {
      const Image kernel = cameraShake(seed, side, seed % 3 / 2.0);
      const auto [sum, y, x, spread] = momentsOf(kernel);
      EXPECT_EQ(kernel.width, side);
      EXPECT_GE(std::ranges::min(kernel.values), 0);
      EXPECT_NEAR(sum, 1, 1e-4);
      EXPECT_LT(std::hypot(y, x), 1e-3);
    }
}

TEST(CameraShake, FollowsItsSeedAndIntensity) {
  EXPECT_EQ(cameraShake(7), cameraShake(7));
  EXPECT_NE(cameraShake(7), cameraShake(8));
  for (int seed = 0; seed < 20; ++seed)
    EXPECT_GT(momentsOf(cameraShake(seed, 61, 0.5))[3], momentsOf(cameraShake(seed, 61, 0))[3]);
  EXPECT_THROW(cameraShake(0, 60), UsageError);
  EXPECT_THROW(cameraShake(0, 61, NAN), UsageError);
}

}  // namespace
}  // namespace dcts
