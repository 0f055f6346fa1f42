#pragma once

#include "jobs/sweep/sweep_results.h"
#include "ui/explore/chart.h"

namespace dcts::ui {

/// A measure over the first axis, with a curve for each value of the second.
Chart curvesOf(const SweepResults& results, Measure measure);
Chart heatMapOf(const SweepResults& results, Measure measure);
/// One measure against another, such as quality against time.
Chart tradeOffOf(const SweepResults& results, Measure measure, Measure against);

}  // namespace dcts::ui
