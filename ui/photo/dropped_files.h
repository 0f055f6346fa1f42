#pragma once

#include <QFileInfo>
#include <QMimeData>

#include "io/qt_types.h"

namespace dcts::ui {

inline QStringList localFilesIn(const QMimeData& data) {
  QStringList paths;
  for (const QUrl& url : data.urls())
    if (url.isLocalFile()) paths << getLocalFile(url);
  return paths;
}

/// A folder, or more than one file.
inline bool areSeveralPhotos(const QStringList& paths) {
  std::error_code ignored;
  return paths.size() > 1 ||
         (paths.size() == 1 && std::filesystem::is_directory(toPath(paths.first()), ignored));
}

}  // namespace dcts::ui
