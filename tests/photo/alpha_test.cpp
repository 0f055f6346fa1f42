#include "support.h"

namespace dcts {
namespace {

TEST(TransparentPixels, TheirColorDoesNotAffectTheVisibleResult) {
  const Portrait portrait(160);
  const QImage opaque = portrait.truth.convertToFormat(QImage::Format_ARGB32);
  PhotoFace face = portrait.makeFace();
  face.degradation.noise = 10;
  const int firstHiddenColumn = int(portrait.frame.centre.x) + 20;
  std::vector<QImage> results;
  for (const QRgb hidden : {qRgba(0, 0, 0, 0), qRgba(255, 0, 255, 0)}) {
    QImage cutout = opaque;
    for (int y = 0; y < cutout.height(); ++y)
      for (int x = firstHiddenColumn; x < cutout.width(); ++x) cutout.setPixel(x, y, hidden);
    PhotoOptions options;
    options.enlargement = 2;
    const QImage result = restoredPhoto(cutout, face, options);
    results.push_back(result.copy(0, 0, 2 * firstHiddenColumn, result.height()));
  }
  EXPECT_GT(psnr(toImage(results[0]), toImage(results[1])), 70);
}

}  // namespace
}  // namespace dcts
