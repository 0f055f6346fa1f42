#include "jobs/learn/formula.h"

#include <QFontMetricsF>
#include <QHash>
#include <QTransform>
#include <cmath>

#include "base/error.h"

namespace dcts::learn {
namespace {

// In ems, close to TeX's own.
constexpr double kAxis = 0.25, kRule = 0.048, kScript = 0.7;

void place(Formula& whole, const Formula& part, double x, double y = 0) {
  whole.outline.addPath(part.outline.translated(x, y));
  whole.width = std::max(whole.width, x + part.width);
  whole.ascent = std::max(whole.ascent, part.ascent - y);
  whole.descent = std::max(whole.descent, part.descent + y);
}

Formula scaled(const Formula& part, double across, double up) {
  return {QTransform::fromScale(across, up).map(part.outline), part.width * across, part.ascent * up,
          part.descent * up};
}

Formula glyphs(const QString& letters, bool italic) {
  constexpr int kEm = 512;
  QFont font(italic ? "KaTeX_Math" : "KaTeX_Main");  // the first slants as it is
  font.setStyleHint(QFont::Serif);
  font.setPixelSize(kEm);
  font.setHintingPreference(QFont::PreferNoHinting);
  QPainterPath path;
  path.addText(0, 0, font, letters);
  const QRectF ink = path.boundingRect();
  return scaled({path, QFontMetricsF(font).horizontalAdvance(letters), -ink.top(), ink.bottom()}, 1.0 / kEm,
                1.0 / kEm);
}

Formula bar(double width) {
  Formula made{{}, width, kRule / 2, kRule / 2};
  made.outline.addRect(0, -kRule / 2, width, kRule);
  return made;
}

Formula fraction(const Formula& above, const Formula& below) {
  constexpr double kGap = 0.16, kMargin = 0.1;
  const double width = std::max(above.width, below.width) + 2 * kMargin;
  Formula made{{}, width + 2 * kMargin};
  place(made, bar(width), kMargin, -kAxis);
  place(made, above, (made.width - above.width) / 2, -kAxis - kGap - std::max(above.descent, 0.16));
  place(made, below, (made.width - below.width) / 2, -kAxis + kGap + std::max(below.ascent, 0.72));
  return made;
}

Formula radical(const Formula& body) {
  constexpr double kSign = 0.68;
  const double top = -std::max(body.ascent, 0.5) - 0.19, foot = std::max(body.descent, 0.0) + 0.14;
  const double hook = foot - std::min(0.45 * (foot - top), 0.6), end = kSign + body.width + 0.08;
  Formula made{{}, end, -top, foot};
  made.outline.addPolygon(QPolygonF({{0.04, hook + 0.06},
                                     {0.18, hook - 0.04},
                                     {0.345, foot - 0.14},
                                     {0.63, top},
                                     {end, top},
                                     {end, top + kRule},
                                     {0.665, top + kRule},
                                     {0.34, foot},
                                     {0.3, foot},
                                     {0.11, hook + 0.06},
                                     {0.06, hook + 0.095}}));
  made.outline.closeSubpath();
  place(made, body, kSign);
  return made;
}

Formula accented(const Formula& body, const Formula& accent) {
  constexpr double kSlant = 0.05, kGap = 0.11;
  Formula made = body;
  place(made, accent, (body.width - accent.width) / 2 + kSlant, -body.ascent - kGap - accent.descent);
  made.width = body.width;
  return made;
}

Formula parenthesized(const Formula& body) {
  const double growth = std::max(2 * std::max(body.ascent - kAxis, body.descent + kAxis) + 0.1, 1.0);
  Formula made;
  const auto add = [&](const QString& sign) {
    place(made, scaled(glyphs(sign, false), std::sqrt(growth), growth), made.width, kAxis * (growth - 1));
  };
  add("(");
  place(made, body, made.width);
  add(")");
  return made;
}

class FormulaReader {
 public:
  explicit FormulaReader(QString source) : source_(std::move(source)) {}

  Formula whole() {
    Formula made = row(false);
    if (at_ < source_.size()) fail();
    made.outline.setFillRule(Qt::WindingFill);
    return made;
  }

 private:
  [[noreturn]] void fail() const { throw Error("Cannot typeset " + source_.toStdString()); }

  QChar next() {
    while (at_ < source_.size() && source_[at_] == ' ') ++at_;
    return at_ < source_.size() ? source_[at_] : QChar('}');
  }

  bool take(QStringView word) {
    next();
    const bool found = QStringView(source_).sliced(at_).startsWith(word);
    if (found) at_ += word.size();
    return found;
  }

  /// Up to a closing brace. Scripts are set without room around signs.
  Formula row(bool script) {
    Formula made;
    for (bool afterValue = false; next() != '}';) {
      const QChar sign = next();
      const bool relation = QStringView(u"=≈∼←→∣").contains(sign),
                 binary = QStringView(u"+-×⋅").contains(sign);
      const double room = script ? 0 : relation ? 0.28 : binary && afterValue ? 0.22 : 0;
      place(made, withScripts(atom(script)), made.width + room);
      made.width += sign == ',' ? 0.17 : room;
      afterValue = !relation && !binary && sign != '(' && sign != ',';
    }
    return made;
  }

  Formula atom(bool script) {
    if (take(u"{")) {
      Formula group = row(script);
      if (!take(u"}")) fail();
      return group;
    }
    if (take(u"\\frac")) {
      const Formula above = atom(script);
      return fraction(above, atom(script));
    }
    if (take(u"\\sqrt")) return radical(atom(script));
    if (take(u"\\bar")) return accented(atom(script), bar(0.38));
    if (take(u"\\tilde")) return accented(atom(script), glyphs("˜", false));
    if (take(u"\\tall")) return parenthesized(atom(script));
    if (take(u"\\,")) return {{}, 0.17};
    if (take(u"\\quad")) return {{}, 1};
    if (take(u"\\rm{")) {
      const qsizetype start = at_, end = source_.indexOf('}', at_);
      if (end < 0) fail();
      at_ = end + 1;
      return glyphs(source_.sliced(start, end - start), false);
    }
    const QChar letter = next();
    if (QStringView(u"\\}_^").contains(letter)) fail();
    ++at_;
    Formula made = glyphs(letter == '-' ? QChar(u'−') : letter, letter.isLetter());
    made.width = std::max(made.width, made.outline.boundingRect().right());
    return made;
  }

  Formula withScripts(Formula base) {
    Formula lower, upper;
    for (;;) {
      if (take(u"_"))
        lower = scaled(atom(true), kScript, kScript);
      else if (take(u"^"))
        upper = scaled(atom(true), kScript, kScript);
      else if (take(u"'"))
        upper = scaled(glyphs("′", false), kScript, kScript);
      else
        break;
    }
    if (lower.width == 0 && upper.width == 0) return base;
    const double x = base.width, rise = std::max(0.4, base.ascent - 0.35);
    if (lower.width > 0) place(base, lower, x - 0.02, upper.width > 0 ? 0.26 : 0.16);
    if (upper.width > 0) place(base, upper, x + 0.03, -rise);
    base.width += 0.04;
    return base;
  }

  QString source_;
  qsizetype at_ = 0;
};

}  // namespace

Formula typesetFormula(const QString& source) {
  constexpr int kMostKept = 512;
  thread_local QHash<QString, Formula> kept;
  if (const auto found = kept.constFind(source); found != kept.constEnd()) return *found;
  if (kept.size() >= kMostKept) kept.clear();
  return *kept.insert(source, FormulaReader(source).whole());
}

QString figure(double value) {
  if (!std::isfinite(value)) return "∞";
  if (value == 0) return "0";
  const QStringList parts = QString::number(value, 'e', 2).split('e');
  const int power = parts[1].toInt();
  if (power >= -3 && power <= 4) return QString::number(parts.join('e').toDouble(), 'g', 6);
  return QString("%1{×}10^{%2}").arg(parts[0].toDouble()).arg(power);
}

}  // namespace dcts::learn
