// Masks, kernels and file names in the conventions of other programs.

#include <random>

#include "file_test.h"
#include "io/image_file.h"
#include "jobs/kernel.h"
#include "jobs/mask_file.h"

namespace dcts {
namespace {

using Conventions = FileTest;

Image createBarMask(int markedRowCount) {
  Image mask(1, 100, 100);
  std::fill_n(mask.values.begin(), 100 * markedRowCount, 1);
  return mask;
}

TEST_F(Conventions, AlphaInvertedAndZeroOneMasksMarkTheSamePixels) {
  const Image expected = loadMask(fixture("awkward/masks/mask_white.png"));
  EXPECT_EQ(std::ranges::count(expected.values, 1), 1311);
  for (const char* name : {"mask_erased.png", "mask_inverted.png", "mask_zero_one.png"})
    for (const MaskUse use : {MaskUse::Scratches, MaskUse::Inpainting})
      EXPECT_TRUE(loadMask(fixture("awkward/masks") / name, use) == expected) << name;
}

TEST_F(Conventions, StrokesAndHolesOfAnyColorAreMasks) {
  const QColor clear = Qt::transparent;
  for (const auto& [foreground, background] :
       std::vector<std::pair<QColor, QColor>>{{Qt::black, clear},
                                              {Qt::red, clear},
                                              {Qt::white, clear},
                                              {clear, Qt::black},
                                              {clear, Qt::white},
                                              {Qt::darkRed, Qt::black}}) {
    QImage image(100, 100, QImage::Format_ARGB32);
    for (int i = 0; i < 10'000; ++i)
      image.setPixelColor(i % 100, i / 100, i < 2000 ? foreground : background);
    writeImage(at("mask.png"), image);
    EXPECT_TRUE(loadMask(at("mask.png")) == createBarMask(20))
        << foreground.rgba() << ' ' << background.rgba();
  }
}

TEST_F(Conventions, AmbiguousMasksAreRefused) {
  EXPECT_TRUE(refuses([&] { loadMask(put("half.npy", createBarMask(50))); }, "marks 50%"));
  EXPECT_TRUE(refuses([&] { loadMask(fixture("awkward/masks/scratched.jpg")); }, "continuous tones"));
  EXPECT_TRUE(refuses([&] { loadMask(put("all.npy", createBarMask(100))); }, "every pixel"));
}

TEST_F(Conventions, AnInpaintingMaskMayMarkMostPixels) {
  Image randomMask(1, 100, 100);
  std::mt19937 random(1);
  for (float& value : randomMask.values) value = random() % 100 < 92 ? 1 : 0;
  for (const Image& mask : {createBarMask(50), createBarMask(75), randomMask})
    EXPECT_TRUE(loadMask(put("mask.npy", mask), MaskUse::Inpainting) == mask);
}

TEST_F(Conventions, APsfWithItsOriginInTheCornerIsCentered) {
  EXPECT_EQ(loadKernel(fixture("awkward/psf/psf_corner.npy")),
            loadKernel(fixture("awkward/psf/psf_centered.npy")));
  const Image expected = loadKernel(put("k.txt", "0 4 0\n1 2 0\n0 0 1\n"));
  Image padded(1, 256, 256);  // as for an FFT of the image's size
  padded.at(0, 255, 0) = 4;
  padded.at(0, 0, 255) = padded.at(0, 1, 1) = 1;
  padded.at(0, 0, 0) = 2;
  EXPECT_EQ(loadKernel(put("k.npy", padded)), expected);
  EXPECT_EQ(loadKernel(fixture("float-kernel.tif")), expected);
}

TEST_F(Conventions, KernelsThatReachTheirBorderAreNotShifted) {
  Image diagonal(1, 9, 9), doubleImage(1, 9, 9);
  for (int i = 0; i < 9; ++i) diagonal.at(0, i, i) = i % 8 == 0 ? 9 / 32.F : 1 / 16.F;
  doubleImage.values.front() = doubleImage.values.back() = 0.5;
  for (const Image& kernel : {diagonal, doubleImage}) EXPECT_EQ(loadKernel(put("k.npy", kernel)), kernel);
}

TEST_F(Conventions, AnyFileNameSurvivesQtsStringsAndUrls) {
  for (const fs::path name :
       {"/a/Zo\xeb.jpg", "/\xff\xfe/\xf0\x9f 100%41#?.png", "/写真 😀 \xef\xbf\xbd.tif"}) {
    EXPECT_EQ(toPath(toQString(name)), name);
    EXPECT_EQ(toPath(getLocalFile(toFileUrl(toQString(name)))), name);
  }
  EXPECT_EQ(toQString("/写真 😀"), "/写真 😀");
  EXPECT_EQ(toPath(getLocalFile(QUrl("file:///Zo%EB%20%C3%AB"))), "/Zo\xeb ë");
  EXPECT_EQ(getLocalFile(toFileUrl("relative/a:b.png")), "relative/a:b.png");
}

}  // namespace
}  // namespace dcts
