#pragma once

// The look that the window's plots share.

#include <qcustomplot.h>

#include "ui/theme/theme.h"

namespace dcts::ui {

/// Leaves the axes their numbers and their grid, and no lines of their own.
inline void stripAxes(QCustomPlot& plot, const QFont& font) {
  for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) {
    axis->setTickLabelFont(font);
    axis->setTickLabelPadding(space::kHair);
    axis->setTickPen(Qt::NoPen);
    axis->setSubTicks(false);
    axis->setBasePen(Qt::NoPen);
    axis->grid()->setZeroLinePen(Qt::NoPen);
  }
}

inline void colorAxes(QCustomPlot& plot, const Theme& colors) {
  plot.setBackground(colors.panel);
  plot.axisRect()->setBackground(colors.field);
  for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) {
    axis->setTickLabelColor(colors.muted);
    axis->grid()->setPen(blend(colors.field, colors.line, 0.55));
  }
}

}  // namespace dcts::ui
