#include "ui/explore/chart_plot.h"

#include <QAbstractTextDocumentLayout>
#include <QTextDocument>

#include "jobs/pixel_maps.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/log_ticks.h"
#include "ui/widgets/plot_axes.h"

namespace dcts::ui {
namespace {

std::optional<QCPRange> valueRange(const Chart& chart) {
  std::optional<QCPRange> range;
  for (const ChartSeries& row : chart.series)
    for (const ChartPoint& point : row.points)
      range = range ? range->expanded(point.y) : QCPRange(point.y, point.y);
  return range;
}

/// Short of the ramp's ends, which would vanish on either theme's ground.
QColor cellColor(double share) {
  return heatColor(0.12 + 0.8 * share);
}

}  // namespace

/// Wrapped HTML as a row of the plot, since QCustomPlot's own labels know no subscripts.
class ChartPlot::Caption : public QCPLayoutElement {
 public:
  Caption(QCustomPlot* plot, Qt::Alignment alignment) : QCPLayoutElement(plot) {
    document_.setDocumentMargin(0);
    document_.setDefaultTextOption(QTextOption(alignment));
  }

  void setText(const QString& html, const QFont& font, const QColor& color) {
    color_ = color;
    document_.setDefaultFont(font);
    document_.setHtml(html);
  }

  QSize minimumOuterSizeHint() const override {
    document_.setTextWidth(mParentPlot->viewport().width() - 2 * mParentPlot->plotLayout()->margins().left());
    return {0, document_.isEmpty() ? 0 : int(document_.size().height()) + mMargins.top() + mMargins.bottom()};
  }
  QSize maximumOuterSizeHint() const override { return {QWIDGETSIZE_MAX, minimumOuterSizeHint().height()}; }

 protected:
  void draw(QCPPainter* painter) override {
    QAbstractTextDocumentLayout::PaintContext context;
    context.palette.setColor(QPalette::Text, color_);
    painter->translate(mRect.topLeft());
    document_.documentLayout()->draw(painter, context);
  }

 private:
  mutable QTextDocument document_;
  QColor color_;
};

ChartPlot::ChartPlot(Medium medium)
    : print_(medium == Medium::Print),
      small_(fontOf(Type::Note)),
      above_(new Caption(this, Qt::AlignLeft)),
      axisName_(new Caption(this, Qt::AlignHCenter)),
      below_(new Caption(this, Qt::AlignLeft)) {
  small_.setPixelSize(print_ ? 13 : 11);
  setFocusPolicy(Qt::NoFocus);
  QCPLayoutGrid* rows = plotLayout();
  rows->insertRow(0);
  rows->addElement(0, 0, above_);
  rows->addElement(2, 0, axisName_);
  rows->addElement(3, 0, below_);
  rows->setRowSpacing(print_ ? space::kHair : 0);
  rows->setAutoMargins(QCP::msNone);
  rows->setMargins(QMargins() + (print_ ? space::kWide : 0));
  axisRect()->setMinimumMargins({36, space::kHair, space::kTight, 0});
  axisRect()->setMinimumSize(20, 20);
  stripAxes(*this, small_);
  for (QCPAxis* axis : {xAxis, yAxis}) axis->setPadding(0);
}

Theme ChartPlot::colors() const {
  Theme paper = theme();
  if (!print_) return paper;
  paper.dark = false;
  paper.panel = paper.field = Qt::white;
  paper.line = QColor(0xc8cbd2);
  paper.text = QColor(0x17191d);
  paper.muted = QColor(0x4a505b);
  paper.accent = QColor(0x2559d6);
  return paper;
}

// From the accent's blue through purple to amber, so that ordered values read in order.
QColor ChartPlot::seriesColor(size_t index, size_t count) const {
  const QColor first = colors().accent;
  const double turn = count > 1 ? 0.48 * double(index) / double(count - 1) : 0;
  return QColor::fromHsvF(float(std::fmod(first.hsvHueF() + turn, 1.0)), first.hsvSaturationF(),
                          first.valueF());
}

void ChartPlot::display(const Chart& chart) {
  const Theme now = colors();
  clearPlottables();
  clearItems();
  colorAxes(*this, now);
  for (QCPAxis* axis : {xAxis, yAxis}) axis->grid()->setVisible(chart.kind != Chart::Kind::HeatMap);
  chart.kind == Chart::Kind::HeatMap ? drawHeatMap(chart) : drawSeries(chart);

  const QString key = legendOf(chart);
  const QString title = QString("<span style='font-size: 17px; font-weight: 600; color: %1'>%2</span>")
                            .arg(now.text.name(), chart.title);
  above_->setText(!print_ ? key : key.isEmpty() ? title : title + "<br>" + key, small_, now.muted);
  axisName_->setText(print_ || chart.kind != Chart::Kind::Lines ? chart.x.label : "", small_, now.muted);
  QFont fine = small_;
  fine.setPixelSize(10);
  below_->setText(print_ ? chart.notes.join("<br>") : "", fine, now.muted);
  if (print_) return;
  if (bufferDevicePixelRatio() != devicePixelRatio()) setBufferDevicePixelRatio(devicePixelRatio());
  replot(rpQueuedReplot);
}

QString ChartPlot::legendOf(const Chart& chart) const {
  constexpr size_t kMostEntries = 8;
  if (chart.kind == Chart::Kind::HeatMap) {
    const std::optional<QCPRange> range = valueRange(chart);
    if (!range) return "↓ " + chart.y.label;
    QString ramp;
    for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0})
      ramp += QString("<span style='background: %1'>&nbsp;&nbsp;&nbsp;</span>").arg(cellColor(share).name());
    const auto number = [&](double value) { return QString::number(value, 'f', chart.decimals); };
    return QString("↓ %1 &nbsp; &nbsp; %2&nbsp;%3&nbsp;%4")
        .arg(chart.y.label, number(range->lower), ramp, number(range->upper));
  }
  const size_t count = chart.series.size();
  QStringList entries;
  for (size_t i = 0; i < count; ++i)
    if (!chart.series[i].name.isEmpty() &&
        (count <= kMostEntries || i == 0 || i == count / 2 || i + 1 == count))
      entries << QString("<span style='color: %1'>●</span>&nbsp;%2")
                     .arg(seriesColor(i, count).name(), chart.series[i].name);
  if (print_ && chart.target) entries << "- - " + chart.targetName;
  return entries.join(" &nbsp;");
}

void ChartPlot::style(QCPAxis* axis, const ChartAxis& wanted, std::vector<double> values, int pixels) {
  values.insert(values.end(), wanted.covers.begin(), wanted.covers.end());
  axis->setTickLabels(!values.empty());
  if (values.empty()) values = {1};
  const auto [low, high] = std::ranges::minmax(values);
  const bool logarithmic = wanted.logarithmic && low > 0;
  axis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
  axis->setRangeReversed(wanted.reversed);
  const double padding = axis == xAxis ? 0.06 : 0.12;
  if (logarithmic) {
    const double margin = std::max(1.05, std::pow(high / low, padding));
    axis->setRange(low / margin, high * margin);
  } else {
    axis->setRange((low + high) / 2, (1 + 2 * padding) * std::max({high - low, wanted.leastSpan, 1e-6}),
                   Qt::AlignCenter);
  }

  const bool across = axis == xAxis;
  const Ticks ticks = wanted.ticks.empty() && logarithmic
                          ? roundLogTicks(axis->range().lower, axis->range().upper)
                          : wanted.ticks;
  if (ticks.size() < (wanted.ticks.empty() ? 2 : 1)) {
    axis->setTicker(QSharedPointer<QCPAxisTicker>::create());
    axis->ticker()->setTickCount(std::max(pixels / (across ? 70 : 45), 2));
    return;
  }
  int room = 0;
  for (const auto& tick : ticks)
    room = std::max(
        room, across ? QFontMetrics(small_).horizontalAdvance(tick.second) + 6 : small_.pixelSize() + 2);
  const size_t stride = std::max<size_t>((ticks.size() * room + pixels - 1) / std::max(pixels, 1), 1);
  const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  for (size_t i = 0; i < ticks.size(); i += stride) ticker->addTick(ticks[i].first, ticks[i].second);
  axis->setTicker(ticker);
}

void ChartPlot::drawSeries(const Chart& chart) {
  const Theme now = colors();
  std::vector<double> xs, ys;
  if (chart.target) {
    auto* line = new QCPItemStraightLine(this);
    line->point1->setCoords(1, *chart.target);
    line->point2->setCoords(2, *chart.target);
    line->setPen(QPen(now.muted, 1, Qt::DashLine));
    ys.push_back(*chart.target);
  }
  for (size_t i = 0; i < chart.series.size(); ++i) {
    const QColor color = seriesColor(i, chart.series.size());
    auto* curve = new QCPCurve(xAxis, yAxis);
    curve->setPen(QPen(color, 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    if (chart.kind == Chart::Kind::Dots) curve->setLineStyle(QCPCurve::lsNone);
    if (chart.kind != Chart::Kind::Lines)
      curve->setScatterStyle({QCPScatterStyle::ssCircle, color, color, 5});
    auto* bars = new QCPErrorBars(xAxis, yAxis);
    bars->setPen(QPen(color, 1));
    bars->setWhiskerWidth(6);
    bars->setSymbolGap(0);
    bars->setDataPlottable(curve);
    for (const ChartPoint& point : chart.series[i].points) {
      curve->addData(point.x, point.y);
      bars->addData(point.error > 0 ? point.error : qQNaN());
      xs.push_back(point.x);
      ys.insert(ys.end(), {point.y - point.error, point.y + point.error});
      if (print_ || point.cell < 0 || point.cell != chart.chosenCell) continue;
      auto* ring = new QCPItemTracer(this);
      ring->setStyle(QCPItemTracer::tsCircle);
      ring->setSize(12);
      ring->setPen(QPen(now.text, 1.5));
      ring->position->setCoords(point.x, point.y);
    }
  }
  style(xAxis, chart.x, xs, width() - 48);
  style(yAxis, chart.y, ys, height() - 24);
}

void ChartPlot::drawHeatMap(const Chart& chart) {
  const int columns = int(chart.x.ticks.size()), rows = int(chart.series.size());
  style(xAxis, chart.x, {0}, width() - 48);
  style(yAxis, chart.y, {0}, height() - 48);
  xAxis->setRange(-0.5, columns - 0.5);
  yAxis->setRange(-0.5, rows - 0.5);
  const QCPRange range = valueRange(chart).value_or(QCPRange());

  // Each cell is a rectangle, which stays sharp in a PDF, and is blank until its run has ended.
  const auto cover = [this](const ChartPoint& point, int row, const QPen& pen, const QBrush& brush) {
    auto* box = new QCPItemRect(this);
    box->topLeft->setCoords(point.x - 0.5, row - 0.5);
    box->bottomRight->setCoords(point.x + 0.5, row + 0.5);
    box->setPen(pen);
    box->setBrush(brush);
    box->setAntialiased(false);
    return box;
  };
  const QSize cell((width() - 56) / columns, (height() - (print_ ? 150 : 48)) / rows);
  for (int row = 0; row < rows; ++row)
    for (const ChartPoint& point : chart.series[row].points) {
      const double share = range.size() > 0 ? (point.y - range.lower) / range.size() : 0.5;
      cover(point, row, colors().panel, cellColor(share));
      if (!print_ && point.cell == chart.chosenCell) {
        QCPItemRect* ring = cover(point, row, QPen(colors().text, 2), Qt::NoBrush);
        ring->setLayer("axes");
        ring->setClipToAxisRect(false);
      }
      const QString number = QString::number(point.y, 'f', chart.decimals);
      if (QFontMetrics(small_).horizontalAdvance(number) + 2 > cell.width() ||
          small_.pixelSize() > cell.height())
        continue;
      auto* text = new QCPItemText(this);
      text->position->setCoords(point.x, row);
      text->setText(number);
      text->setFont(small_);
      text->setColor(share > 0.6 ? Qt::black : Qt::white);
    }
}

int ChartPlot::cellAt(const Chart& chart, QPointF place) const {
  const bool map = chart.kind == Chart::Kind::HeatMap;
  double nearest = map ? qInf() : 24;  // pixels
  int cell = -1;
  for (size_t row = 0; row < chart.series.size(); ++row)
    for (const ChartPoint& point : chart.series[row].points) {
      const QPointF drawn(xAxis->coordToPixel(point.x), yAxis->coordToPixel(map ? double(row) : point.y));
      if (const double distance = QLineF(drawn, place).length(); distance < nearest) {
        nearest = distance;
        cell = point.cell;
      }
    }
  return axisRect()->rect().contains(place.toPoint()) ? cell : -1;
}

}  // namespace dcts::ui
