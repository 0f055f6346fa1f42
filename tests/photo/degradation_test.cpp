#include <QPainter>

#include "support.h"

namespace dcts {
namespace {

TEST(Degradation, OutOfRangeIsRefused) {
  const Portrait portrait(100);
  for (const FaceDegradation& degradation : {FaceDegradation{-1}, {NAN}, {5, 1000}, {5, 0, 0}})
    EXPECT_THROW(restored(portrait.truth, portrait.makeFace(degradation)), UsageError);
}

TEST(Shake, ALineHasItsLengthAndAngle) {
  constexpr double kLength = 21;
  for (const double degrees : {0, 30, 90, 125}) {
    const Image kernel = lineShake(kLength, degrees);
    double sum = 0, along = 0, across = 0;
    for (int y = 0; y < kernel.height; ++y)
      for (int x = 0; x < kernel.width; ++x) {
        const int right = x - kernel.width / 2, up = kernel.height / 2 - y;
        const double c = std::cos(degrees * kDegree), s = std::sin(degrees * kDegree);
        sum += kernel.at(0, y, x);
        along += kernel.at(0, y, x) * std::pow(c * right + s * up, 2);
        across += kernel.at(0, y, x) * std::pow(c * up - s * right, 2);
      }
    EXPECT_NEAR(sum, 1, 1e-5);
    EXPECT_NEAR(along, kLength * kLength / 12, 0.3);
    EXPECT_LT(across, 0.3);
  }
  EXPECT_TRUE(lineShake(0, 10).empty());
  EXPECT_THROW(lineShake(300, 0), UsageError);
  EXPECT_THROW(lineShake(NAN, 0), UsageError);
}

TEST(Shake, APathIsTheTrailOfAPointOfLight) {
  QImage dot(41, 41, QImage::Format_RGB32);
  dot.fill(Qt::black);
  dot.setPixel(20, 20, qRgb(255, 255, 255));
  // An L, whose centre of mass lies 2 right of its corner and 2 above.
  const QImage trail = worn(dot, {.shake = pathShake(std::array<Spot, 3>{{{50, 42}, {50, 50}, {58, 50}}})});
  EXPECT_NEAR(qRed(trail.pixel(18, 17)), 16, 1);
  EXPECT_NEAR(qRed(trail.pixel(23, 22)), 16, 1);
  EXPECT_EQ(qRed(trail.pixel(22, 23)), 0);
}

TEST(Tones, AreToldApart) {
  for (const int sample : {0, 1}) {
    const QImage colour = toQImage(samples()[sample].image).convertToFormat(QImage::Format_RGB32),
                 gray = grayOf(colour);
    const QImage sepia = recoloured(
        gray, [](QRgb c) { return qRgb(40 + qRed(c) * 0.8, 22 + qRed(c) * 0.78, 8 + qRed(c) * 0.65); });
    const QImage faded = recoloured(
        colour, [](QRgb c) { return qRgb(95 + qRed(c) * 0.55, 55 + qGreen(c) * 0.6, 50 + qBlue(c) * 0.5); });
    for (const auto& [photo, tone] :
         {std::pair(colour, Tone::Colour), {gray, Tone::Gray}, {sepia, Tone::Sepia}, {faded, Tone::Faded}})
      EXPECT_EQ(estimateColour(worn(photo, {1, 8, 80})).tone, tone)
          << sample << " " << kToneKeys.at(size_t(tone));

    const QImage corrected =
        composePhoto(faded, {}, {.colour = estimateColour(faded), .correctFading = true});
    EXPECT_GT(psnr(toImage(corrected), toImage(colour)), psnr(toImage(faded), toImage(colour)) + 5) << sample;
  }
}

TEST(Tones, UnevenlyTonedPrintIsSepia) {
  QImage print = grayOf(toQImage(samples()[1].image).convertToFormat(QImage::Format_RGB32));
  for (int y = 0; y < print.height(); ++y)
    for (int x = 0; x < print.width(); ++x) {
      const double level = 30 + 0.7 * qRed(print.pixel(x, y)), toning = 12 + 24.0 * x / print.width();
      print.setPixel(x, y, qRgb(level + toning, level, std::max(level - toning, 0.0)));
    }
  EXPECT_EQ(estimateColour(worn(print, {1, 4, 80})).tone, Tone::Sepia);
}

TEST(Tones, CorrectionNeitherClipsNorReversesACast) {
  // A gray scene. A green shadow and a small highlight are its extremes.
  QImage photo(400, 400, QImage::Format_RGB32);
  photo.fill(qRgb(120, 126, 122));
  QPainter painter(&photo);
  painter.fillRect(40, 40, 100, 100, QColor(10, 75, 55));
  painter.fillRect(200, 200, 16, 16, QColor(225, 200, 190));
  painter.end();
  PhotoOptions options{.colour = estimateColour(photo), .correctFading = true};
  const QImage corrected = composePhoto(photo, {}, options);
  EXPECT_LT(qRed(corrected.pixel(300, 300)) - qGreen(corrected.pixel(300, 300)), 10);
  EXPECT_LT(qRed(corrected.pixel(208, 208)), 255);
  options.strength = 0;
  EXPECT_EQ(composePhoto(photo, {}, options), photo);
}

}  // namespace
}  // namespace dcts
