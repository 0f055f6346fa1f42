#pragma once

#include <memory>

#include "jobs/album/photo_run.h"

namespace dcts::ui {

/// A photo as the window holds it. It never changes.
struct OpenPhoto {
  QString name;
  QString path;  ///< empty if it was pasted, or came with a project
  PhotoFile file;
  QImage overview;  ///< at 8 bits and at most the size of a screen, in the photo's own colours
  std::optional<PhotoReport> review = {};  ///< the batch output that it was opened to correct
  std::optional<std::filesystem::file_time_type> modificationTime = {};  ///< of its file

  /// Too slow for the GUI thread. `modificationTime` defaults to that of `path`.
  static std::shared_ptr<const OpenPhoto> of(
      const QString& name, const QString& path, PhotoFile file, std::optional<PhotoReport> review = {},
      std::optional<std::filesystem::file_time_type> modificationTime = {});
  QSize size() const { return file.pixels.size(); }
  /// Any of its pictures, in sRGB and in the format that paints fastest.
  QImage forScreen(const QImage& picture) const;
  /// Such as "4000 × 3000, JPEG".
  QString description() const;
};

using PhotoPointer = std::shared_ptr<const OpenPhoto>;

inline QPointF pointOf(Spot spot) {
  return {spot.x, spot.y};
}

inline Spot spotOf(QPointF point) {
  return {point.x(), point.y()};
}

}  // namespace dcts::ui
