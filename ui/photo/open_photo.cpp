#include "ui/photo/open_photo.h"

#include "io/colour_profile.h"
#include "io/qt_types.h"
#include "jobs/staged_file.h"
#include "ui/support/convert.h"

namespace dcts::ui {
namespace {

QImage inEightBits(const QImage& picture) {
  return picture.convertToFormat(picture.hasAlphaChannel() ? QImage::Format_ARGB32 : QImage::Format_RGB32);
}

}  // namespace

PhotoPointer OpenPhoto::of(const QString& name, const QString& path, PhotoFile file,
                           std::optional<PhotoReport> review,
                           std::optional<std::filesystem::file_time_type> modificationTime) {
  constexpr int kOverviewSide = 2048;
  const QImage& pixels = file.pixels;
  const QSize size = pixels.size()
                         .scaled(kOverviewSide, kOverviewSide, Qt::KeepAspectRatio)
                         .boundedTo(pixels.size())
                         .expandedTo({1, 1});
  const QImage overview = inEightBits(pixels.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
  return std::make_shared<const OpenPhoto>(
      OpenPhoto{name, path, std::move(file), overview, std::move(review),
                modificationTime ? modificationTime : getModificationTime(toPath(path))});
}

QImage OpenPhoto::forScreen(const QImage& picture) const {
  return flattened(toSrgb(inEightBits(picture), file.facts.profile));
}

QString OpenPhoto::description() const {
  QStringList parts{QString("%1 × %2").arg(size().width()).arg(size().height())};
  if (const std::string& format = file.facts.format; !format.empty())
    parts << (format == "webp" ? "WebP" : qt(format).toUpper());
  if (isDeep(file.pixels)) parts << "16 bits";
  return parts.join(", ");
}

}  // namespace dcts::ui
