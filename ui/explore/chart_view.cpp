#include "ui/explore/chart_view.h"

#include "ui/explore/chart_plot.h"
#include "ui/widgets/controls.h"

namespace dcts::ui {

ChartView::ChartView(const QString& name, QLayout* heading)
    : plot_(new ChartPlot(ChartPlot::Medium::Screen)), export_(iconButton("Export " + name, "save")) {
  setAccessibleName(name);
  export_->setToolTip("Export this plot as PNG, PDF or CSV");
  export_->setFixedHeight(kControlHeight - 6);
  plot_->setMinimumHeight(56);
  plot_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  setLayout(column({row({{heading, 1}, export_}, space::kHair), {plot_, 1}}, 2));
  plot_->installEventFilter(this);
  connect(export_, &QPushButton::clicked, this, &ChartView::exportWanted);
  connect(plot_, &QCustomPlot::mousePress, this, [this](const QMouseEvent* event) {
    if (const int cell = plot_->cellAt(chart_, event->position()); cell >= 0) emit cellClicked(cell);
  });
  setChart({});
}

void ChartView::setChart(Chart chart) {
  chart_ = std::move(chart);
  export_->setEnabled(!chart_.empty());
  plot_->display(chart_);
}

bool ChartView::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize || event->type() == QEvent::PaletteChange) plot_->display(chart_);
  return false;
}

}  // namespace dcts::ui
