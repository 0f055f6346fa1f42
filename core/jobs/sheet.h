#pragma once

#include <QImage>
#include <QStringList>
#include <vector>

namespace dcts {

/// Labelled pictures on white, for a paper or a slide. All text is HTML: escape what a person wrote.
struct Sheet {
  struct Panel {
    QImage picture;  ///< null leaves an empty frame
    QString heading;
    QString caption = {};
  };

  QString title;
  QStringList notes;
  std::vector<Panel> references;  ///< set apart, before the others
  std::vector<Panel> panels;
  int columns;
};

/// Each picture is 256 pixels a side. Needs a QGuiApplication, for its fonts.
QImage drawSheet(const Sheet& sheet);

}  // namespace dcts
