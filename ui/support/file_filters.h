#pragma once

// What the file dialogs offer.

#include <QString>

#include "io/image_file.h"

namespace dcts::ui {

inline const QString kProjectEnding = "dcts";
inline const QStringList kArraySuffixes{"npz", "npy", "pt", "pth"};

inline QString fileFilter(const QString& kind, const QStringList& suffixes) {
  return kind + " (*." + suffixes.join(" *.") + ");;All files (*)";
}

inline QString pictureFilter() {
  return fileFilter("Pictures", imageSuffixes());
}

inline QString measurementFilter() {
  return fileFilter("Measurements", kArraySuffixes + imageSuffixes());
}

inline QString patternFilter() {
  return fileFilter("Arrays, tables and pictures",
                    kArraySuffixes + QStringList{"txt", "csv", "tsv"} + imageSuffixes());
}

}  // namespace dcts::ui
