#include <QPainter>

#include "support.h"

namespace dcts {
namespace {

/// A line across the cheeks and the nose, and on almost to the frame's edge.
struct Scratch {
  explicit Scratch(const FaceFrame& frame)
      : from(frame.at(-0.4, 0.05)), to(frame.at(0.93, 0.35)), width(frame.side / 50) {}

  QImage on(QImage photo, const QColor& colour) const {
    QPainter painter(&photo);
    painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(QPointF(from.x, from.y), QPointF(to.x, to.y));
    painter.end();
    return photo;
  }
  Stroke stroke() const { return {width / 2 + 1.5, {from, to}}; }
  /// The mean difference in levels along its middle, between two shares of its length.
  double errorAlong(const QImage& photo, const QImage& truth, double start, double end) const {
    constexpr int kSpots = 50;
    double sum = 0;
    for (int i = 0; i < kSpots; ++i) {
      const double t = start + (end - start) * i / kSpots;
      const Spot spot{from.x + t * (to.x - from.x), from.y + t * (to.y - from.y)};
      sum += std::abs(qGray(pixelAt(photo, spot)) - qGray(pixelAt(truth, spot)));
    }
    return sum / kSpots;
  }

  Spot from, to;
  double width;
};

TEST(Scratches, VanishFromSmallAndLargeFacesUpToTheFramesEdge) {
  for (const double side : {150, 600}) {
    const Portrait portrait(side);
    const Scratch scratch(portrait.frame);
    const QImage whole = worn(portrait.truth, {1, 6}), photo = scratch.on(whole, Qt::white);
    PhotoFace face = portrait.makeFace();
    face.scratches = {scratch.stroke()};
    const QImage result = restoredPhoto(photo, face);
    for (const double start : {0.0, 0.45, 0.9}) {
      EXPECT_GT(scratch.errorAlong(photo, portrait.truth, start, start + 0.1), 30);
      EXPECT_LT(scratch.errorAlong(result, portrait.truth, start, start + 0.1), 15) << side << ", " << start;
    }
    // What lay under the stroke leaves no trace.
    EXPECT_GT(psnrIn(portrait.frame, 1, result, restoredPhoto(scratch.on(whole, Qt::black), face)), 45)
        << side;
  }
}

TEST(Scratches, AreAllThatChangesOnAClearFace) {
  const Portrait portrait(256);
  const Scratch scratch(portrait.frame);
  const QImage photo = scratch.on(portrait.truth, Qt::white);
  PhotoFace face = portrait.makeFace();
  ASSERT_EQ(restored(portrait.truth, face).outcome, FaceOutcome::Clean);
  face.scratches = {scratch.stroke()};
  const QImage result = restoredPhoto(photo, face);
  EXPECT_LT(scratch.errorAlong(result, portrait.truth, 0, 1), 12);
  Scratch wider = scratch;
  wider.width += 14;
  EXPECT_EQ(wider.on(result, Qt::red), wider.on(photo, Qt::red));
}

TEST(Strokes, CoverADiscAndGiveBackAnyMask) {
  Image mask(1, 100, 120);
  paintStrokes(mask, std::array{Stroke{30, {{1050, 45}}}}, {1000, 0});
  EXPECT_NEAR(std::ranges::count(mask.values, 1), 900 * std::numbers::pi, 15);
  mask.at(0, 0, 0) = mask.at(0, 99, 119) = 1;
  mask.at(0, 45, 50) = 0;
  Image again(1, 100, 120);
  paintStrokes(again, strokesOf(mask));
  EXPECT_TRUE(again == mask);
}

}  // namespace
}  // namespace dcts
