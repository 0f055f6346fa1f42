#include <QPainter>

#include "support.h"

namespace dcts {
namespace {

/// For tests of the error, which synthesized texture raises.
const PhotoOptions kMinimumError{.colour = {}, .detail = 0};

TEST(Restoring, GainsOnSmallAndLargeFaces) {
  for (const double side : {110, 420}) {
    const Portrait portrait(side);
    const QImage photo = worn(portrait.truth, {1.5, 10, 90});
    EXPECT_GT(portrait.gain(photo, restoredPhoto(photo, portrait.makeFace(), kMinimumError)), 2.5) << side;
  }
}

TEST(Restoring, UndoesAGivenShakeOnATiltedFace) {
  const Portrait portrait(330);
  const Image shake = pathShake(std::array<Spot, 3>{{{0, 0}, {0, 9}, {14, 9}}});
  const QImage photo = worn(portrait.truth, {.noise = 3, .shake = shake});
  const PhotoFace face = portrait.makeFace({.shake = shake});
  EXPECT_GT(portrait.gain(photo, restoredPhoto(photo, face)), 4);
}

TEST(Restoring, ALargeFaceKeepsItsOwnDetailAndLosesItsGrain) {
  Portrait portrait(900);
  const Spot cheek = portrait.frame.at(-0.25, 0.2), brow = portrait.frame.at(0, -0.35);
  for (int y = -20; y < 20; ++y)  // stripes of four pixels, far finer than the prior sees
    for (int x = -20; x < 20; ++x)
      portrait.truth.setPixelColor(int(cheek.x) + x, int(cheek.y) + y,
                                   (x & 2) != 0 ? QColor(190, 150, 130) : QColor(150, 110, 90));
  const QImage photo = worn(portrait.truth, {.noise = 8, .grainSize = 1}),
               result = restoredPhoto(photo, portrait.makeFace(), kMinimumError);
  const auto gainAt = [&](Spot spot) {
    return psnrIn({spot, 30}, 1, result, portrait.truth) - psnrIn({spot, 30}, 1, photo, portrait.truth);
  };
  EXPECT_GT(gainAt(cheek), 0);
  EXPECT_GT(gainAt(brow), 3);
}

TEST(Restoring, SeedsGiveCandidatesAndRepeat) {
  const Portrait portrait(120);
  const QImage photo = worn(portrait.truth, {2, 10});
  PhotoFace face = portrait.makeFace();
  const QImage first = restoredPhoto(photo, face);
  EXPECT_EQ(restoredPhoto(photo, face), first);
  face.seed = 1;
  const QImage second = restoredPhoto(photo, face);
  EXPECT_LT(psnrIn(portrait.frame, 0.6, second, first), 45);
  EXPECT_GT(portrait.gain(photo, second), 1);
}

TEST(Restoring, DoubtsAGuessAndAWrongModel) {
  const Portrait portrait(200);
  const QImage mild = worn(portrait.truth, {1, 8}), ruined = worn(portrait.truth, {6, 15});
  PhotoFace face = portrait.makeFace();
  EXPECT_LT(restored(mild, face).doubt, kDoubtful);
  EXPECT_NE(restored(ruined, portrait.makeFace()).reason.find("guess"), std::string::npos);
  face.degradation.blur = 5;
  EXPECT_NE(restored(mild, face).reason.find("strays"), std::string::npos);
}

/// The RMS of the 4-neighbor Laplacian of luma, over `fraction` of the frame's side.
double measureSharpness(const QImage& image, const FaceFrame& frame, double fraction) {
  const int radius = int(fraction * frame.side / 2);
  const auto getLuma = [&](int x, int y) {
    return qGray(pixelAt(image, {frame.centre.x + x, frame.centre.y + y}));
  };
  double sum = 0;
  for (int y = -radius; y < radius; ++y)
    for (int x = -radius; x < radius; ++x)
      sum += std::pow(
          4 * getLuma(x, y) - getLuma(x - 1, y) - getLuma(x + 1, y) - getLuma(x, y - 1) - getLuma(x, y + 1),
          2);
  return std::sqrt(sum) / (2 * radius);
}

TEST(Restoring, DetailTradesErrorForTexture) {
  const Portrait portrait(256);
  const QImage photo = worn(portrait.truth, {2.5, 6, 50});
  const QImage smooth = restoredPhoto(photo, portrait.makeFace(), {.colour = {}, .detail = 0}),
               detailed = restoredPhoto(photo, portrait.makeFace(), {.colour = {}, .detail = 1});
  EXPECT_GT(portrait.gain(photo, smooth), portrait.gain(photo, detailed));
  EXPECT_GT(portrait.gain(photo, detailed), 0.5);
  EXPECT_GT(measureSharpness(detailed, portrait.frame, 0.5),
            1.2 * measureSharpness(smooth, portrait.frame, 0.5));
}

TEST(Restoring, CleanPhotoIsPreserved) {
  for (const int sample : {0, 1})
    for (const double size : {100, 256, 600})
      for (const int quality : {0, 95}) {
        const Portrait portrait(size, sample);
        const QImage photo = worn(portrait.truth, {.quality = quality});
        EXPECT_GT(psnr(toImage(restoredPhoto(photo, portrait.makeFace())), toImage(photo)), 40)
            << sample << " " << size << " " << quality;
      }
}

TEST(Restoring, LargeSharpFaceKeepsItsPores) {
  Portrait portrait(900);
  const QImage textured = worn(portrait.truth, {.noise = 4, .grainSize = 0.7});
  const QRect skin(QPoint(int(portrait.frame.centre.x) - 250, int(portrait.frame.centre.y) - 250),
                   QSize(500, 500));
  QPainter(&portrait.truth).drawImage(skin, textured, skin);
  const QImage result = restoredPhoto(portrait.truth, portrait.makeFace());
  EXPECT_GT(measureSharpness(result, portrait.frame, 0.4),
            0.9 * measureSharpness(portrait.truth, portrait.frame, 0.4));
}

TEST(Restoring, SolverAndSamplerSelectTheNetwork) {
  const Portrait portrait(120);
  const QImage photo = worn(portrait.truth, {1, 12});
  const auto getRecipe = [&](SamplingChoice sampling) {
    sampling.overrides["outer-steps"] = 3;
    return restoreFace(getEngine(), photo, {portrait.makeFace(), {}, sampling}).recipe.value_or(Recipe{});
  };
  EXPECT_EQ(getRecipe({}).prior.name, "blind-faces");
  EXPECT_EQ(getRecipe({.overrides = {{"sigma-max", 1}}}).settings.sigmaMax, 1);
  EXPECT_EQ(getRecipe({}).op.task, Task::Photo);
  EXPECT_EQ(getRecipe({.sampler = Sampler::Ddim}).prior.name, "blind-faces");
  EXPECT_EQ(getRecipe({.solver = Solver::Paper}).prior.name, "compact");
  EXPECT_EQ(getRecipe({.sampler = Sampler::Daps}).prior.name, "compact");
}

int chromaOf(QRgb colour) {
  return std::max({qRed(colour), qGreen(colour), qBlue(colour)}) -
         std::min({qRed(colour), qGreen(colour), qBlue(colour)});
}

TEST(Colour, IsNeverSprungOnAGrayPhoto) {
  const Portrait portrait(200);
  const QImage photo = grayOf(worn(portrait.truth, {1.5, 12}));
  const QImage result = restoredPhoto(photo, portrait.makeFace(), {estimateColour(photo)});
  EXPECT_TRUE(result.allGray());
  const QImage truth = grayOf(portrait.truth);
  EXPECT_GT(psnrIn(portrait.frame, 0.6, result, truth), psnrIn(portrait.frame, 0.6, photo, truth) + 2.5);
}

TEST(Colour, CoversTheFaceOnRequestFadesBeforeItsFrameAndFollowsHints) {
  const Portrait portrait(256);
  const QImage photo = singleChannel(grayOf(portrait.truth));
  const PhotoOptions options{.colour = {Tone::Gray}, .colorize = true};
  const Spot cheek = portrait.frame.at(-0.25, 0.2), lips = portrait.frame.at(0, 0.55);
  PhotoFace face = portrait.makeFace();
  const QImage result = restoredPhoto(photo, face, options);
  EXPECT_GT(qRed(pixelAt(result, cheek)), qBlue(pixelAt(result, cheek)) + 15);
  for (int i = -9; i <= 9; ++i)
    for (const double edge : {-0.95, 0.95}) {
      EXPECT_LE(chromaOf(pixelAt(result, portrait.frame.at(edge, i / 10.0))), 3);
      EXPECT_LE(chromaOf(pixelAt(result, portrait.frame.at(i / 10.0, edge))), 3);
    }
  EXPECT_GT(psnrIn(portrait.frame, 1, grayOf(result), photo), 50);  // a clean face keeps its brightness

  face.hints = {{lips, 4, {60, 90, 200}}};
  const QImage hinted = restoredPhoto(photo, face, options);
  EXPECT_GT(qBlue(pixelAt(hinted, lips)), qRed(pixelAt(hinted, lips)) + 60);
  EXPECT_GT(qRed(pixelAt(hinted, cheek)), qBlue(pixelAt(hinted, cheek)));

  // A dab on the hair spreads over it, and not over the skin.
  const Spot hair = portrait.frame.at(0, -0.6);
  EXPECT_GT(chromaOf(pixelAt(result, hair)), 8);
  face.hints = {{portrait.frame.at(0.25, -0.6), 4, {60, 90, 200}}};
  const QImage dyed = restoredPhoto(photo, face, options);
  EXPECT_GT(qBlue(pixelAt(dyed, hair)), qRed(pixelAt(dyed, hair)) + 20);
  EXPECT_GT(qRed(pixelAt(dyed, cheek)), qBlue(pixelAt(dyed, cheek)));
}

}  // namespace
}  // namespace dcts
