#include <random>

#include "support.h"

namespace dcts {
namespace {

/// The landmarks place the eyes of the second sample, who wears glasses, 11% too far apart.
constexpr double kGlassesTolerance = 0.2;

void expectFound(const QImage& photo, const std::vector<FaceFrame>& frames, double sizeTolerance = 0.1) {
  const std::vector<PhotoFace> faces = findFaces(photo);
  ASSERT_EQ(faces.size(), frames.size());
  for (size_t i = 0; i < faces.size(); ++i) {
    const FaceFrame found = frameOf(faces[i].points), placed = frames[i];
    EXPECT_LT(std::hypot(found.centre.x - placed.centre.x, found.centre.y - placed.centre.y),
              0.04 * placed.side)
        << i;
    EXPECT_NEAR(found.side / placed.side, 1, sizeTolerance) << i;
    EXPECT_NEAR(std::remainder(found.angle - placed.angle, 360 * kDegree), 0, 5 * kDegree) << i;
  }
}

TEST(Finding, TakesSmallTiltedAndCutFacesFromLeftToRight) {
  const std::vector<FaceFrame> frames{{{62, 250}, 280, 0},
                                      {{330, 120}, 90, 0},
                                      {{480, 300}, 220, 30 * kDegree},
                                      {{720, 130}, 150, -30 * kDegree}};
  std::vector<PlacedFace> faces(frames.size());
  for (size_t i = 0; i < frames.size(); ++i) faces[i] = sampleIn(int(i % 2), frames[i]);
  expectFound(worn(sceneOf({850, 460}, faces), {1, 6, 80}), frames, kGlassesTolerance);
}

TEST(Finding, TellsFacesCheekToCheekApart) {
  const std::vector<FaceFrame> frames{{{150, 140}, 256, 0}, {{290, 140}, 256, 0}};
  QImage photo = sceneOf({440, 280}, std::array{sampleIn(0, frames[0])});
  const QImage second = sceneOf({440, 280}, std::array{sampleIn(1, frames[1])});
  for (int y = 0; y < photo.height(); ++y)
    for (int x = 220; x < photo.width(); ++x) photo.setPixel(x, y, second.pixel(x, y));
  expectFound(photo, frames, kGlassesTolerance);
}

TEST(Finding, TakesAScanThatLiesAnyWay) {
  for (const int turns : {1, 2, 3}) {
    const FaceFrame frame{{130, 110}, 150, (90 * turns + 10) * kDegree};
    expectFound(sceneOf({300, 230}, std::array{sampleIn(0, frame)}), {frame});
  }
}

TEST(Finding, FindsNothingWhereThereIsNothing) {
  for (const QSize size : {QSize(300, 200), QSize(1, 1), QSize(3000, 2)}) {
    const QImage photo = worn(sceneOf(size, {}), {0, 10});
    expectFound(photo, {});
    EXPECT_NO_THROW(estimateColour(photo));
  }
  EXPECT_THROW(findFaces(QImage()), Error);
}

TEST(Finding, DetectsDegradedFaces) {
  const FaceFrame frame{{150, 140}, 240, 8 * kDegree};
  for (const int sample : {0, 1})
    for (const Wear& degradation : {Wear{5, 4, 30}, Wear{2, 35, 15}, Wear{3, 7, 0, 1.5}}) {
      SCOPED_TRACE(text("sample ", sample, ", blur ", degradation.blur));
      const QImage photo = worn(sceneOf({300, 280}, std::array{sampleIn(sample, frame)}), degradation);
      expectFound(photo, {frame}, kGlassesTolerance);
      expectFound(singleChannel(grayOf(photo)), {frame}, kGlassesTolerance);
    }
}

TEST(Finding, DetectsTwentyPixelFacesAcrossTileBoundaries) {
  constexpr double kFrameSize = 36;  // the face is 55% of the frame wide
  std::vector<FaceFrame> frames;
  std::vector<PlacedFace> faces;
  for (int i = 0; i < 13; ++i) {
    frames.push_back({{40.0 + 45 * i, 40.0 + 35 * i}, kFrameSize, 0});
    faces.push_back(sampleIn(i % 2, frames.back()));
  }
  expectFound(worn(sceneOf({620, 500}, faces), {0, 2, 90}), frames, 0.3);
}

TEST(Finding, DetectsAFaceCroppedAtBrowsAndChin) {
  const std::vector<PhotoFace> faces = findFaces(QImage(DCTS_PHOTO_FIXTURES "/closeup.jpg"));
  ASSERT_EQ(faces.size(), 1);
  const FacePoints& points = faces[0].points;
  EXPECT_LT(std::hypot(points.leftEye.x - 40, points.leftEye.y - 40), 10);
  EXPECT_LT(std::hypot(points.rightEye.x - 172, points.rightEye.y - 40), 10);
  EXPECT_LT(std::hypot(points.mouth.x - 105, points.mouth.y - 160), 10);
}

TEST(Finding, RejectsATeddyBear) {
  expectFound(QImage(DCTS_PHOTO_FIXTURES "/teddy.jpg"), {});
}

TEST(Finding, SupportsEachPixelFormat) {
  const Portrait portrait(200);
  for (const QImage::Format format :
       {QImage::Format_RGB888, QImage::Format_ARGB32, QImage::Format_RGBA64, QImage::Format_Grayscale16}) {
    SCOPED_TRACE(format);
    expectFound(portrait.truth.convertToFormat(format), {portrait.frame});
  }
}

TEST(Finding, SearchesNarrowStrips) {
  const FaceFrame frame{{3000, 10}, 48, 0};
  expectFound(sceneOf({5000, 30}, std::array{sampleIn(0, frame)}), {frame});
  for (const QSize size : {QSize(30, 5000), QSize(1, 5000), QSize(40000, 16)})
    expectFound(sceneOf(size, {}), {});
}

TEST(Finding, Stops) {
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(findFaces(Portrait(100).truth, stop.get_token()), Stopped);
}

TEST(Framing, IsFfhqs) {
  // Where FFHQ's aligned faces have their eyes and mouth, on average.
  for (const FacePoints& points :
       {FacePoints{{96.5, 120}, {159.5, 120}, {128, 185.7}}, {{159.5, 120}, {96.5, 120}, {128, 185.7}}}) {
    const FaceFrame frame = frameOf(points);
    EXPECT_NEAR(frame.centre.x, 128, 0.01);
    EXPECT_NEAR(frame.centre.y, 126.57, 0.01);
    EXPECT_NEAR(frame.side, 252, 0.01);
    EXPECT_NEAR(frame.angle, 0, 1e-9);
  }
}

TEST(Framing, FollowsANudge) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> any(-1, 1);
  for (int trial = 0; trial < 20; ++trial) {
    const FaceFrame frame{{100 * any(random), 100 * any(random)}, 200 + 100 * any(random), any(random)};
    const double degrees = 60 * any(random), scale = 1 + 0.3 * any(random);
    const FaceFrame moved = frameOf(nudged(pointsOf(frame), {3, -4}, degrees, scale));
    EXPECT_NEAR(moved.centre.x, frame.centre.x + 3, 1e-6);
    EXPECT_NEAR(moved.centre.y, frame.centre.y - 4, 1e-6);
    EXPECT_NEAR(moved.side, frame.side * scale, 1e-6);
    EXPECT_NEAR(moved.angle, frame.angle + degrees * kDegree, 1e-6);
  }
}

TEST(Framing, CutsOutWhatWasPastedIn) {
  for (const double side : {256, 700}) {
    const Portrait portrait(side);
    const QRect inner(8, 8, 240, 240);
    EXPECT_GT(psnr(toImage(alignedFace(portrait.truth, pointsOf(portrait.frame)).copy(inner)),
                   toImage(toQImage(samples()[0].image).copy(inner))),
              38)
        << side;
  }
}

TEST(Framing, RefusesPointsThatMakeNoFaceInThePhoto) {
  const QImage photo = sceneOf({100, 100}, {});
  for (const FacePoints& points : {FacePoints{},
                                   {{10, 10}, {30, 10}, {50, 11}},
                                   {{NAN, 10}, {30, 10}, {20, 30}},
                                   pointsOf({{400, 50}, 100}),
                                   pointsOf({{50, 50}, 1e7})})
    EXPECT_THROW(restored(photo, {.points = points}), Error);
}

}  // namespace
}  // namespace dcts
