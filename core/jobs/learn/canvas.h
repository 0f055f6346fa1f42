#pragma once

#include <QColor>
#include <QPainter>

namespace dcts::learn {

/// The colours of a slide. A quantity keeps its colour in every scene.
struct Ink {
  QColor ground;
  QColor card;
  QColor line;
  QColor text;
  QColor muted;
  QColor flow;  ///< the inner flow, and this step's numbers
  QColor measurement;
  QColor refresh;  ///< point refresh
  QColor ddim;

  static Ink of(bool dark);
};

QColor faded(QColor color, double opacity);

struct Lettering {
  double size;
  QColor color;
  bool bold = false;
};

/// A painter that also sets mathematics. Slides draw on it in their own units, whatever the window's size.
class SlideCanvas : public QPainter {
 public:
  SlideCanvas(QPaintDevice* device, const Ink& colors);

  /// One line, centred on its axis within `box`, and made smaller if it is too wide.
  void formula(const QRectF& box, const QString& source, const Lettering& type,
               Qt::Alignment side = Qt::AlignHCenter);
  /// The product's own wording, with mathematics between dollar signs. It wraps, and is made smaller
  /// if it is too long for `box`.
  void prose(const QRectF& box, const QString& wording, Lettering type,
             Qt::Alignment where = Qt::AlignLeft | Qt::AlignVCenter);
  /// One line that may hold anything.
  void plain(const QRectF& box, const QString& words, const Lettering& type,
             Qt::Alignment side = Qt::AlignLeft);
  /// An empty image leaves its place marked.
  void picture(const QRectF& box, const QImage& image);
  void card(const QRectF& box, const QColor& fill, double radius = 8);
  void dot(QPointF centre, double radius, const QColor& fill, const QPen& edge = Qt::NoPen);
  void line(QPointF from, QPointF to, const QPen& pen);

  const Ink ink;
};

/// How a slide that is laid out for at least `least` units fills a widget or an image.
struct Fit {
  Fit(QSizeF device, QSizeF least)
      : scale(std::min(device.width() / least.width(), device.height() / least.height())),
        page({}, device / scale) {}

  double scale;
  QRectF page;
};

/// Wording as a screen reader should say it.
QString spoken(QString wording);

}  // namespace dcts::learn
