#include "io/fonts.h"

#include <QDir>
#include <QFontDatabase>

#include "base/bundled.h"

namespace dcts {

void addBundledFonts() {
  for (const QFileInfo& font : QDir(bundled("fonts")).entryInfoList(QDir::Files))
    QFontDatabase::addApplicationFont(font.filePath());
}

}  // namespace dcts
