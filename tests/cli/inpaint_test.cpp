#include "command_test.h"
#include "family_photo.h"

namespace dcts {
namespace {

using Inpaint = CommandTest;

QImage withBar(QImage picture, const QRect& bar, const QColor& colour) {
  for (int y = bar.top(); y <= bar.bottom(); ++y)
    for (int x = bar.left(); x <= bar.right(); ++x) picture.setPixelColor(x, y, colour);
  return picture;
}

QImage barMask(QSize size, const QRect& bar) {
  QImage mask(size, QImage::Format_RGB32);
  mask.fill(Qt::black);
  return withBar(mask, bar, Qt::white);
}

TEST_F(Inpaint, DrawnMasksAreStoredAndFilled) {
  for (const std::string drawing : {"scratches", "box"}) {
    succeed("degrade face.png --task inpaint --mask " + drawing + " -o y.npz");
    const Arrays stored = readNpz(at("y.npz"));
    EXPECT_EQ(stored.at("mask").shape, (std::vector<int64_t>{256, 256}));
    EXPECT_EQ(std::ranges::count(stored.at("mask").values, 1) == 64 * 64, drawing == "box");
    succeed("restore y.npz -o x.png");
    EXPECT_GT(psnr(picture("x.png"), picture("face.png")),
              psnr(toImage(stored.at("y")), picture("face.png")) + 3)
        << drawing;
  }
}

TEST_F(Inpaint, WhatLiesUnderAMaskCountsForNothing) {
  const QRect bar(90, 170, 80, 6);
  writeImage(at("mask.png"), barMask({256, 256}, bar));
  for (const std::string colour : {"white", "blue"}) {
    writeImage(at("y.png"), withBar(readImage(at("face.png")), bar, colour.c_str()));
    succeed("restore y.png --task inpaint --mask mask.png --noise 0.02 -o " + colour + ".png");
  }
  EXPECT_TRUE(picture("white.png") == picture("blue.png"));
  EXPECT_GT(psnr(toImage(readImage(at("blue.png")).copy(bar)), toImage(readImage(at("face.png")).copy(bar))),
            22);
}

TEST_F(Inpaint, AMaskMendsAPhoto) {
  const QImage whole = familyPhoto();
  const QRect bar(kLeftFace.center() + QPoint(-40, 20), QSize(80, 4));
  writeImage(at("scan.png"), withBar(whole, bar, Qt::white));
  writeImage(at("mask.png"), barMask(whole.size(), bar));
  succeed("restore scan.png --mask mask.png -o x.png");
  EXPECT_GT(psnr(toImage(readImage(at("x.png")).copy(bar)), toImage(whole.copy(bar))), 24);

  writeImage(at("corner.png"), barMask(whole.size(), {kBackground.center(), QSize(2, 2)}));
  expectRefusal("restore scan.png --mask corner.png -o y.png", 1, "no ticked face");
  expectRefusal("restore scan.png --mask face.png -o y.png", 1, "256×256");
  expectRefusal("restore scan.png --mask mask.png -o mask.png", 2, "is an input");
}

TEST_F(Inpaint, AMissingOrUnusableMaskIsNamed) {
  writeImage(at("small.png"), barMask({40, 30}, {1, 1, 4, 4}));
  writeImage(at("black.png"), barMask({256, 256}, {}));
  expectRefusal("restore face.png --task inpaint -o x.png", 2, "--mask");
  expectRefusal("degrade face.png --task inpaint --mask small.png -o y.npz", 1, "1×30×40");
  expectRefusal("degrade face.png --task inpaint --mask black.png -o y.npz", 1, "marks nothing");
}

}  // namespace
}  // namespace dcts
