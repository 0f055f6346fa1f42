#pragma once

#include <QPainterPath>
#include <QString>

namespace dcts::learn {

/// Mathematics as outlines, so it is sharp at any scale. Lengths are in ems, from the left of the baseline.
struct Formula {
  QPainterPath outline;
  double width = 0;
  double ascent = 0;
  double descent = 0;
};

/// Sets a small part of TeX, with Greek letters and signs typed as they are: groups, _ and ^, primes,
/// \frac, \sqrt, \bar, \tilde, \rm{upright words}, \tall{in parentheses that grow}, \, and \quad.
/// Needs a QGuiApplication, on any thread. Throws Error for anything else.
Formula typesetFormula(const QString& source);

/// A number for a formula: three significant digits, with a power of ten where it would be long.
QString figure(double value);

}  // namespace dcts::learn
