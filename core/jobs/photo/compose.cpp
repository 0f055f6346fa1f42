#include <QColorSpace>

#include "base/error.h"
#include "io/image_file.h"
#include "jobs/photo/photo.h"
#include "jobs/photo/pixel_formats.h"
#include "photo/blend.h"

namespace dcts {
namespace {

Blend blendOf(std::span<const RestoredFace> faces, const PhotoOptions& options) {
  if (!(options.strength >= 0 && options.strength <= 1))
    throw UsageError(text("The strength must lie between 0 and 1, not ", options.strength, "."));
  if (std::ranges::find(kEnlargements, options.enlargement) == kEnlargements.end())
    throw UsageError(text("The enlargement must be 1, 2 or 4, not ", options.enlargement, "."));
  Blend blend{{}, options.strength, options.enlargement};
  if (options.correctFading) {
    for (int c = 0; c < 3; ++c)
      if (!(options.colour.black[c] < options.colour.white[c]))
        throw UsageError("The photo's black must lie below its white.");
    PhotoColour& stretch = blend.stretch.emplace(options.colour);
    for (int c = 0; c < 3; ++c) {
      stretch.black[c] *= options.strength;
      stretch.white[c] = std::lerp(255.0, stretch.white[c], options.strength);
    }
  }
  for (const RestoredFace& face : faces) blend.faces.push_back({frameOf(face.face.points), face.layer});
  return blend;
}

QImage blendedRegion(const QImage& photo, const Blend& blend, bool colorize, QRect region,
                     const std::stop_token& stop) {
  const QImage plain = plainPixels(photo);
  const PixelView source = viewOf(plain);
  region &= plain.rect();
  if (region.isEmpty()) return {};
  const QSize size = region.size() * blend.enlargement;
  requireImageSize(size);
  const bool gainsColour =
      source.channels == 1 && colorize &&
      std::ranges::any_of(blend.faces, [](const BlendedFace& face) { return bool(face.layer); });
  QImage result(size, !gainsColour  ? plain.format()
                      : source.deep ? QImage::Format_RGBX64
                                    : QImage::Format_RGB32);
  if (result.isNull()) throw Error("There is too little free memory for the result.");
  result.setColorSpace(plain.colorSpace());
  result.setDotsPerMeterX(plain.dotsPerMeterX() * blend.enlargement);  // it prints at the same size
  result.setDotsPerMeterY(plain.dotsPerMeterY() * blend.enlargement);
  for (const QString& key : plain.textKeys()) result.setText(key, plain.text(key));
  blendFaces(source, blend, region.x(), region.y(), viewOf(result), stop);
  return result;
}

}  // namespace

QImage composePhoto(const QImage& photo, std::span<const RestoredFace> faces, const PhotoOptions& options,
                    const std::stop_token& stop) {
  return composeRegion(photo, faces, options, photo.rect(), stop);
}

QImage composeRegion(const QImage& photo, std::span<const RestoredFace> faces, const PhotoOptions& options,
                     const QRect& region, const std::stop_token& stop) {
  return blendedRegion(photo, blendOf(faces, options), options.colorize, region, stop);
}

QImage composeReduced(const QImage& reduced, QSize photoSize, std::span<const RestoredFace> faces,
                      const PhotoOptions& options) {
  Blend blend = blendOf(faces, options);
  blend.enlargement = 1;
  if (!reduced.isNull() && reduced.size() != photoSize)
    for (BlendedFace& face : blend.faces)
      face = reducedFace(face, double(reduced.width()) / photoSize.width(),
                         double(reduced.height()) / photoSize.height());
  return blendedRegion(reduced, blend, options.colorize, reduced.rect(), {});
}

}  // namespace dcts
