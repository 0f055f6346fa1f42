#include "ui/support/convert.h"

#include <cmath>

#include "io/qt_types.h"
#include "jobs/facts.h"

namespace dcts::ui {

QString qt(std::string_view utf8) {
  return QString::fromUtf8(utf8.data(), qsizetype(utf8.size()));
}

QImage forScreen(const Picture& picture) {
  return picture.rgb.empty() ? QImage() : toQImage(picture).convertToFormat(QImage::Format_RGB32);
}

QString typeset(const QString& wording) {
  return "<qt>" + richWording(wording.toStdString()) + "</qt>";
}

QString literalTip(const QString& text) {
  return "<qt>" + text.toHtmlEscaped() + "</qt>";
}

QString literalEntry(QString text) {
  return text.replace('&', "&&");
}

QString shortNumber(double value) {
  const int decimals = value == 0 ? 0 : 2 - int(std::floor(std::log10(std::abs(value))));
  return QString::number(value, 'f', std::clamp(decimals, 0, 6));
}

QString duration(double seconds) {
  if (seconds < 9.95) return QString::number(std::max(seconds, 0.1), 'f', 1) + " s";
  if (seconds < 100) return QString::number(seconds, 'f', 0) + " s";
  if (seconds < 6000) return QString::number(seconds / 60, 'f', 0) + " min";
  return QString::number(seconds / 3600, 'f', 1) + " h";
}

}  // namespace dcts::ui
