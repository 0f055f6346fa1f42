#include "jobs/learn/canvas.h"

#include <QRegularExpression>

#include "jobs/learn/formula.h"

namespace dcts::learn {
namespace {

constexpr double kMathInProse = 1.14;  // its letters are lower than the text's at one size
constexpr double kLeading = 1.38;
constexpr int kFontUnits = 64;

/// At kFontUnits, to be scaled: a font's own size is a whole number of pixels.
QFont slideFont(bool bold) {
  QFont font("Inter");
  font.setStyleHint(QFont::SansSerif, QFont::NoSubpixelAntialias);
  font.setHintingPreference(QFont::PreferNoHinting);
  font.setPixelSize(kFontUnits);
  font.setWeight(bold ? QFont::Bold : QFont::Medium);
  return font;
}

/// A word or a formula. Lengths are in ems.
struct ProsePiece {
  QString source;
  bool math;
  double width;
  bool afterSpace;
  double x = 0;
  int line = 0;
};

std::vector<ProsePiece> piecesOf(const QString& wording, const QFontMetricsF& metrics) {
  static const QRegularExpression kPiece(R"(( *)(?:\$([^$]+)\$|([^ $]+)))");
  std::vector<ProsePiece> pieces;
  for (const QRegularExpressionMatch& match : kPiece.globalMatch(wording)) {
    const bool math = match.capturedLength(2) > 0;
    const QString source = match.captured(math ? 2 : 3);
    pieces.push_back(
        {source, math,
         math ? typesetFormula(source).width * kMathInProse : metrics.horizontalAdvance(source) / kFontUnits,
         match.capturedLength(1) > 0});
  }
  return pieces;
}

/// Gives each piece its place, and returns the width of each line.
std::vector<double> wrapPieces(std::vector<ProsePiece>& pieces, double width) {
  constexpr double kSpace = 0.28;
  std::vector<double> lines{0};
  for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
    double word = piece->width;
    for (auto rest = piece + 1; rest != pieces.end() && !rest->afterSpace; ++rest) word += rest->width;
    if (piece->afterSpace && lines.back() + kSpace + word > width)
      lines.push_back(0);
    else if (piece->afterSpace)
      lines.back() += kSpace;
    piece->x = lines.back();
    piece->line = int(lines.size()) - 1;
    lines.back() += piece->width;
  }
  return lines;
}

double leftEdge(const QRectF& box, double width, Qt::Alignment side) {
  const double spare = box.width() - width;
  return box.left() + (side.testFlag(Qt::AlignHCenter) ? spare / 2
                       : side.testFlag(Qt::AlignRight) ? spare
                                                       : 0);
}

void fillFormula(QPainter& painter, const Formula& formula, QPointF origin, double size,
                 const QColor& color) {
  painter.save();
  painter.translate(origin);
  painter.scale(size, size);
  painter.fillPath(formula.outline, color);
  painter.restore();
}

void drawWords(QPainter& painter, const QString& words, QPointF origin, const Lettering& type) {
  painter.save();
  painter.translate(origin);
  painter.scale(type.size / kFontUnits, type.size / kFontUnits);
  painter.setPen(type.color);
  painter.drawText(QPointF(), words);
  painter.restore();
}

}  // namespace

Ink Ink::of(bool dark) {
  if (dark) return {0x101010, 0x1b1c1f, 0x31343a, 0xe9eaed, 0x9ba0aa, 0x6ea0ff, 0xf2b551, 0xff7fa8, 0x5fd3b0};
  return {0xffffff, 0xf2f3f5, 0xd2d5db, 0x17191d, 0x5a606b, 0x2559d6, 0xb36b00, 0xcf2a6a, 0x0b8567};
}

QColor faded(QColor color, double opacity) {
  color.setAlphaF(float(opacity));
  return color;
}

SlideCanvas::SlideCanvas(QPaintDevice* device, const Ink& colors) : QPainter(device), ink(colors) {
  setRenderHints(Antialiasing | TextAntialiasing | SmoothPixmapTransform);
}

void SlideCanvas::formula(const QRectF& box, const QString& source, const Lettering& type,
                          Qt::Alignment side) {
  const Formula set = typesetFormula(source);
  if (set.width == 0) return;
  const double size = std::min(type.size, box.width() / set.width);
  fillFormula(*this, set, {leftEdge(box, set.width * size, side), box.center().y() + size / 4}, size,
              type.color);
}

void SlideCanvas::prose(const QRectF& box, const QString& wording, Lettering type, Qt::Alignment where) {
  constexpr double kLeastSize = 6;
  setFont(slideFont(type.bold));
  std::vector<ProsePiece> pieces = piecesOf(wording, QFontMetricsF(font()));
  std::vector<double> lines;
  double height = 0;
  for (;; type.size *= 0.95) {
    lines = wrapPieces(pieces, box.width() / type.size);
    height = double(lines.size()) * kLeading * type.size;
    if (lines.size() == 1 || height <= box.height() || type.size < kLeastSize) break;
  }
  const double top = where.testFlag(Qt::AlignTop) ? box.top() : box.center().y() - height / 2;
  for (const ProsePiece& piece : pieces) {
    const QPointF origin(leftEdge(box, lines[piece.line] * type.size, where) + piece.x * type.size,
                         top + ((piece.line + 0.5) * kLeading + 0.35) * type.size);
    if (piece.math)
      fillFormula(*this, typesetFormula(piece.source), origin, type.size * kMathInProse, type.color);
    else
      drawWords(*this, piece.source, origin, type);
  }
}

void SlideCanvas::plain(const QRectF& box, const QString& words, const Lettering& type, Qt::Alignment side) {
  setFont(slideFont(type.bold));
  const QFontMetricsF metrics(font());
  const double scale = type.size / kFontUnits;
  const QString shown = metrics.elidedText(words, Qt::ElideRight, box.width() / scale);
  drawWords(
      *this, shown,
      {leftEdge(box, metrics.horizontalAdvance(shown) * scale, side), box.center().y() + 0.35 * type.size},
      type);
}

void SlideCanvas::picture(const QRectF& box, const QImage& image) {
  if (image.isNull()) return fillRect(box, ink.card);
  // Averaged down first: the painter's own filter would make noise shimmer.
  const QSize pixels = deviceTransform().mapRect(box).size().toSize();
  drawImage(box, pixels.width() < image.width() ? image.scaled(pixels, {}, Qt::SmoothTransformation) : image);
}

void SlideCanvas::card(const QRectF& box, const QColor& fill, double radius) {
  setPen(Qt::NoPen);
  setBrush(fill);
  drawRoundedRect(box, radius, radius);
}

void SlideCanvas::dot(QPointF centre, double radius, const QColor& fill, const QPen& edge) {
  setPen(edge);
  setBrush(fill);
  drawEllipse(centre, radius, radius);
}

void SlideCanvas::line(QPointF from, QPointF to, const QPen& pen) {
  setPen(pen);
  drawLine(from, to);
}

QString spoken(QString wording) {
  static const QRegularExpression kMarks(R"(\\rm|\\,|[\\${}])");
  return wording.remove(kMarks).replace('_', ' ');
}

}  // namespace dcts::learn
