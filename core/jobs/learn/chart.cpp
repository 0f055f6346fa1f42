#include "jobs/learn/chart.h"

#include <cmath>

#include "jobs/learn/formula.h"

namespace dcts::learn {
namespace {

double shareAlong(const SlideChart::Axis& axis, double value) {
  const double share = axis.logarithmic ? std::log(value / axis.low) / std::log(axis.high / axis.low)
                                        : (value - axis.low) / (axis.high - axis.low);
  return std::clamp(share, 0.0, 1.0);
}

std::vector<double> ticksOf(const SlideChart::Axis& axis) {
  if (!axis.ticks.empty()) return axis.ticks;
  std::vector<double> ticks;
  if (axis.logarithmic) {
    for (int power = int(std::ceil(std::log10(axis.low))); std::pow(10, power) <= axis.high; ++power)
      ticks.push_back(std::pow(10, power));
    return ticks;
  }
  const double rough = (axis.high - axis.low) / 3.5, decade = std::pow(10, std::floor(std::log10(rough)));
  const double step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : 2);
  for (int i = int(std::ceil(axis.low / step)); i * step <= axis.high; ++i) ticks.push_back(i * step);
  return ticks;
}

/// Moves heights apart until each has `room`, with none below `floor`.
std::vector<double> spreadOut(std::vector<double> heights, double room, double floor) {
  std::vector<double*> order;
  order.reserve(heights.size());
  for (double& height : heights) order.push_back(&height);
  std::ranges::stable_sort(order, {}, [](const double* height) { return *height; });
  for (size_t i = 1; i < order.size(); ++i) *order[i] = std::max(*order[i], *order[i - 1] + room);
  for (auto height = order.rbegin(); height != order.rend(); ++height) {
    **height = std::min(**height, floor);
    floor = **height - room;
  }
  return heights;
}

}  // namespace

void SlideChart::paint(SlideCanvas& canvas, const QRectF& box, double typeSize, double nameWidth) const {
  const double em = typeSize;
  const Ink& ink = canvas.ink;
  canvas.prose({box.topLeft(), QSizeF(box.width(), 1.4 * em)}, title, {em, ink.text, true});
  const QRectF area = box.adjusted(2.5 * em, 2.1 * em, -nameWidth, -1.6 * em);
  const auto at = [&](QPointF point) {
    return QPointF(area.left() + shareAlong(x, point.x()) * area.width(),
                   area.bottom() - shareAlong(y, point.y()) * area.height());
  };
  for (const double tick : ticksOf(y)) {
    const double height = at({x.low, tick}).y();
    canvas.line({area.left(), height}, {area.right(), height}, QPen(ink.line, 1));
    canvas.formula({box.left(), height - em, 2.05 * em, 2 * em}, figure(tick), {em, ink.muted},
                   Qt::AlignRight);
  }
  const auto below = [&](double left, double width) {
    return QRectF(left, area.bottom() + 0.3 * em, width, 1.3 * em);
  };
  for (const double tick : ticksOf(x))
    canvas.formula(below(at({tick, y.low}).x() - 2 * em, 4 * em), figure(tick), {em, ink.muted});
  canvas.formula(below(area.right() + em, 2 * em), x.name, {1.1 * em, ink.muted}, Qt::AlignLeft);

  std::vector<double> ends;
  for (const Curve& curve : curves) {
    QPolygonF path;
    for (const QPointF point : curve.points) path << at(point);
    canvas.setPen(QPen(curve.color, curve.dashed ? em / 11 : em / 6.5,
                       curve.dashed ? Qt::DashLine : Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    canvas.drawPolyline(path);
    for (const QPointF point : curve.dots) canvas.dot(at(point), em / 5.5, curve.color);
    ends.push_back(path.back().y());
  }
  ends = spreadOut(std::move(ends), 1.2 * em, area.bottom() - 0.2 * em);
  for (size_t i = 0; i < curves.size(); ++i) {
    const Curve& curve = curves[i];
    if (curve.marked) canvas.dot(at(*curve.marked), em / 2.8, curve.color, QPen(ink.ground, em / 8));
    canvas.prose({area.right() + 0.6 * em, ends[i] - 0.7 * em, nameWidth - 0.6 * em, 1.4 * em}, curve.name,
                 {em, curve.color});
  }
}

}  // namespace dcts::learn
