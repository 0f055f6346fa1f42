#include "jobs/face.h"

#include <QPainter>

#include "file_test.h"

namespace dcts {
namespace {

/// The sample, turned and scaled around `centre`.
void drawSample(QImage& photo, int sample, QPointF centre, double side, double degrees) {
  QPainter painter(&photo);
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  painter.translate(centre);
  painter.rotate(degrees);
  painter.drawImage(QRectF(-side / 2, -side / 2, side, side), toQImage(samples().at(sample).image));
}

TEST(Faces, APictureOfTheRightSizeIsTakenAsItIs) {
  ASSERT_EQ(samples().size(), 2);
  for (const Sample& sample : samples()) {
    const Face face = faceOf(toQImage(sample.image));
    EXPECT_EQ(face.framing, Face::Framing::AsIs);
    EXPECT_EQ(face.image, sample.image);
  }
}

TEST(Faces, AlignedFaceOfAnotherSizeIsOnlyResized) {
  for (const Sample& sample : samples()) {
    const QImage large =
        toQImage(sample.image).scaled(512, 512, Qt::IgnoreAspectRatio, Qt::FastTransformation);
    EXPECT_GT(psnr(faceOf(large).image, sample.image), 50);
  }
}

TEST(Faces, TheLargestFaceIsPutBackInItsFrame) {
  for (const auto& [side, degrees] : {std::pair(900.0, 12.0), {200.0, -10.0}}) {
    QImage photo(2000, 1300, QImage::Format_RGB32);
    photo.fill(Qt::gray);
    drawSample(photo, 1, {350, 400}, side * 0.6, 0);
    drawSample(photo, 0, {1300, 650}, side, degrees);
    const Face face = faceOf(photo);
    EXPECT_EQ(face.framing, Face::Framing::Aligned);
    EXPECT_GT(psnr(face.image, samples()[0].image), 20) << side;
  }
}

TEST(Faces, WithoutAFaceTheCentralSquareIsTaken) {
  QImage photo(90, 30, QImage::Format_RGB32);
  photo.fill(Qt::black);
  QPainter(&photo).fillRect(30, 0, 30, 30, Qt::white);
  const Face face = faceOf(photo);
  EXPECT_EQ(face.framing, Face::Framing::CentralSquare);
  EXPECT_EQ(face.image, Image(3, kFaceSide, kFaceSide, 1));
  for (const QSize size : {QSize(1, 1), QSize(5000, 1)})
    EXPECT_EQ(faceOf(photo.copy({{30, 0}, size})).image.shape(), "3×256×256");
}

}  // namespace
}  // namespace dcts
