#include "ui/widgets/curve_plot.h"

#include <qcustomplot.h>

#include "ui/widgets/controls.h"
#include "ui/widgets/log_ticks.h"
#include "ui/widgets/plot_axes.h"

namespace dcts::ui {
namespace {

enum Graph { kWholeCurve, kReachedPart, kMarker, kGraphCount };

}  // namespace

CurvePlot::CurvePlot(const QString& name, double leastSpan)
    : plot_(new QCustomPlot),
      target_(new QCPItemStraightLine(plot_)),
      targetSymbol_(new QCPItemText(plot_)),
      targetSubscript_(new QCPItemText(plot_)),
      leastSpan_(leastSpan) {
  setAccessibleName(name);
  setMinimumHeight(64);
  setLayout(row({plot_}));
  plot_->setFocusPolicy(Qt::NoFocus);
  plot_->axisRect()->setAutoMargins(QCP::msNone);
  plot_->axisRect()->setMargins({34, 6, 18, 18});
  plot_->xAxis->setScaleType(QCPAxis::stLogarithmic);
  plot_->xAxis->setRangeReversed(true);

  QFont small = fontOf(Type::Note);
  small.setPixelSize(11);
  stripAxes(*plot_, small);
  for (int graph = 0; graph < kGraphCount; ++graph) plot_->addGraph();
  target_->setVisible(false);
  for (QCPItemText* text : {targetSymbol_, targetSubscript_}) {
    text->setText({});
    text->setPositionAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    text->setClipToAxisRect(false);
  }
  targetSymbol_->setFont(fontOf(Type::Note));
  targetSymbol_->position->setTypeX(QCPItemPosition::ptAxisRectRatio);
  small.setPixelSize(9);
  targetSubscript_->setFont(small);
  targetSubscript_->position->setParentAnchor(targetSymbol_->right);
  targetSubscript_->position->setCoords(0, 3);
  followTheme();
}

void CurvePlot::setSigmaRange(double high, double low) {
  const double margin = std::max(1.05, std::pow(high / low, 0.04));
  plot_->xAxis->setRange(low / margin, high * margin);
  const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  for (const auto& [sigma, name] : roundLogTicks(low / margin, high * margin)) ticker->addTick(sigma, name);
  plot_->xAxis->setTicker(ticker);
}

void CurvePlot::setTarget(double value, const QString& symbol, const QString& subscript) {
  target_->point1->setCoords(1, value);
  target_->point2->setCoords(2, value);
  target_->setVisible(true);
  targetSymbol_->position->setCoords(1.015, value);
  targetSymbol_->setText(symbol);
  targetSubscript_->setText(subscript);
}

void CurvePlot::setCurve(const QList<double>& sigmas, const QList<double>& values, int reached) {
  reached = std::min(reached, int(values.size()));
  const int last = std::max(reached - 1, 0);
  plot_->graph(kWholeCurve)->setData(sigmas.first(values.size()), values);
  plot_->graph(kReachedPart)->setData(sigmas.first(reached), values.first(reached));
  plot_->graph(kMarker)->setData(sigmas.mid(last, reached - last), values.mid(last, reached - last));

  QList<double> extent = values;
  if (target_->visible()) extent << target_->point1->value();
  plot_->yAxis->setTickLabels(!extent.isEmpty());
  if (!extent.isEmpty()) {
    const auto [low, high] = std::ranges::minmax(extent);
    plot_->yAxis->setRange((low + high) / 2, 1.3 * std::max(high - low, leastSpan_), Qt::AlignCenter);
  }
  plot_->setBufferDevicePixelRatio(devicePixelRatio());
  plot_->replot(QCustomPlot::rpQueuedReplot);
}

void CurvePlot::resizeEvent(QResizeEvent* /*event*/) {
  plot_->yAxis->ticker()->setTickCount(std::max(height() / 40, 2));
}

void CurvePlot::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) followTheme();
}

void CurvePlot::followTheme() {
  const Theme& colors = theme();
  colorAxes(*plot_, colors);
  plot_->graph(kWholeCurve)->setPen(blend(colors.field, colors.accent, 0.4));
  plot_->graph(kReachedPart)->setPen(QPen(colors.accent, 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  plot_->graph(kMarker)->setScatterStyle({QCPScatterStyle::ssCircle, colors.accent, colors.accent, 6});
  target_->setPen(QPen(colors.muted, 1, Qt::DashLine));
  for (QCPItemText* text : {targetSymbol_, targetSubscript_}) text->setColor(colors.muted);
  plot_->replot(QCustomPlot::rpQueuedReplot);
}

}  // namespace dcts::ui
