#include <QColorSpace>
#include <QPolygonF>
#include <random>

#include "support.h"

namespace dcts {
namespace {

class Composing : public testing::Test {
 protected:
  static const Portrait& portrait() {
    static const Portrait kPortrait(160);
    return kPortrait;
  }
  static const QImage& photo() {
    static const QImage kPhoto = worn(portrait().truth, {1.5, 10});
    return kPhoto;
  }
  static std::span<const RestoredFace> faces() {
    static const std::array kFaces{restored(photo(), portrait().makeFace())};
    return kFaces;
  }
};

TEST_F(Composing, KeepsFormatAlphaAndEveryPixelOutsideTheFrame) {
  std::mt19937 random(1);
  QImage deep = photo().convertToFormat(QImage::Format_RGBA64);
  for (int y = 0; y < deep.height(); ++y)
    for (int x = 0; x < 4 * deep.width(); ++x)
      reinterpret_cast<quint16*>(deep.scanLine(y))[x] ^= quint16(random() % (x % 4 == 3 ? 30000 : 64));
  QPolygonF frame;
  for (const Spot corner : portrait().frame.getCanvasFrame().corners()) frame << QPointF(corner.x, corner.y);
  const QImage expected = composePhoto(photo(), faces(), {});

  for (const auto format :
       {QImage::Format_RGBA64, QImage::Format_RGBX64, QImage::Format_ARGB32, QImage::Format_RGBA8888,
        QImage::Format_RGB888, QImage::Format_Grayscale8, QImage::Format_Grayscale16}) {
    QImage before = deep.convertToFormat(format);
    before.setColorSpace(QColorSpace::AdobeRgb);
    before.setText("Title", "Aunt");
    const QImage after = composePhoto(before, faces(), {});
    ASSERT_EQ(after.format(), format);
    EXPECT_EQ(after.colorSpace(), before.colorSpace());
    EXPECT_EQ(after.text("Title"), "Aunt");
    int inside = 0, outside = 0, alphas = 0;
    for (int y = 0; y < after.height(); ++y)
      for (int x = 0; x < after.width(); ++x) {
        const QRgba64 a = after.pixelColor(x, y).rgba64(), b = before.pixelColor(x, y).rgba64();
        if (a != b) ++(frame.containsPoint({x + 0.5, y + 0.5}, Qt::OddEvenFill) ? inside : outside);
        alphas += a.alpha() != b.alpha();
      }
    EXPECT_GT(inside, 10000) << format;
    EXPECT_EQ(outside, 0) << format;
    EXPECT_EQ(alphas, 0) << format;
    if (!after.allGray()) {
      EXPECT_GT(psnr(toImage(after), toImage(expected)), 48) << format;
    }
  }
}

TEST_F(Composing, StrengthRunsFromUntouchedToRestored) {
  EXPECT_EQ(composePhoto(photo(), faces(), {.colour = {}, .strength = 0}), photo());
  const Image before = toImage(photo()),
              half = toImage(composePhoto(photo(), faces(), {.colour = {}, .strength = 0.5}));
  Image middle = toImage(composePhoto(photo(), faces(), {}));
  for (size_t i = 0; i < middle.values.size(); ++i)
    middle.values[i] = (middle.values[i] + before.values[i]) / 2;
  EXPECT_GT(psnr(half, middle), 55);
  EXPECT_THROW(composePhoto(photo(), faces(), {.colour = {}, .strength = 2}), UsageError);
}

TEST_F(Composing, ARegionIsThatPartOfTheWhole) {
  for (const int zoom : kEnlargements) {
    const PhotoOptions options{.colour = {}, .enlargement = zoom};
    const QImage whole = composePhoto(photo(), faces(), options);
    ASSERT_EQ(whole.size(), photo().size() * zoom);
    const QRect region(71, 33, 150, 170);
    EXPECT_GT(psnr(toImage(composeRegion(photo(), faces(), options, region)),
                   toImage(whole.copy({region.topLeft() * zoom, region.size() * zoom}))),
              75)
        << zoom;
  }
  EXPECT_THROW(composePhoto(photo(), faces(), {.colour = {}, .enlargement = 3}), UsageError);
}

TEST_F(Composing, AnEnlargedFaceIsNearerToALargerOriginal) {
  const Portrait large(320);
  const PhotoOptions options{.colour = {}, .enlargement = 2};
  EXPECT_GT(large.gain(composePhoto(photo(), {}, options), composePhoto(photo(), faces(), options)), 2);
}

TEST_F(Composing, AReducedViewShowsTheSame) {
  const auto halved = [](const QImage& image) {
    return image.scaled(image.size() / 2, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  };
  const Image expected = toImage(halved(composePhoto(photo(), faces(), {})));
  EXPECT_GT(psnr(toImage(composeReduced(halved(photo()), photo().size(), faces(), {})), expected),
            psnr(toImage(halved(photo())), expected) + 8);
}

TEST_F(Composing, AnUntickedNeighbourStaysAsItIs) {
  const FaceFrame beside{portrait().frame.at(1.1, 0), portrait().frame.side, portrait().frame.angle};
  const std::array both{faces()[0], restored(photo(), {.points = pointsOf(beside), .selected = false})};
  EXPECT_EQ(both[1].outcome, FaceOutcome::Unticked);
  const FaceFrame eye{beside.at(-0.3, 0), 8};
  EXPECT_LT(psnrIn(eye, 1, composePhoto(photo(), faces(), {}), photo()), 35);
  EXPECT_GT(psnrIn(eye, 1, composePhoto(photo(), both, {}), photo()), 60);
}

}  // namespace
}  // namespace dcts
