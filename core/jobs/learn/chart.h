#pragma once

#include "jobs/learn/canvas.h"

namespace dcts::learn {

/// A few curves, named where they end. It is drawn as part of a slide, which has no widgets.
struct SlideChart {
  struct Axis {
    double low;
    double high;
    bool logarithmic = false;
    std::vector<double> ticks = {};  ///< round numbers if none are given
    QString name = {};               ///< a formula
  };
  struct Curve {
    QString name;  ///< prose
    QColor color;
    QList<QPointF> points;
    QList<QPointF> dots = {};
    std::optional<QPointF> marked = {};
    bool dashed = false;
  };

  QString title;  ///< prose
  Axis x;
  Axis y;
  std::vector<Curve> curves;

  /// `nameWidth` is kept free on the right for the curves' names.
  void paint(SlideCanvas& canvas, const QRectF& box, double typeSize, double nameWidth) const;
};

}  // namespace dcts::learn
