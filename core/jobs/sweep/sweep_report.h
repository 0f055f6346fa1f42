#pragma once

// A sweep's results in words and pictures.

#include "jobs/pixel_maps.h"
#include "jobs/sheet.h"
#include "jobs/sweep/sweep_results.h"

namespace dcts {

/// In HTML, such as "Deblur: Grace Hopper".
QString sweepTitle(const Sweep& sweep);
/// In HTML: the settings that are held, what is averaged, the departures and the version.
QStringList sweepNotes(const SweepResults& results);
/// Such as "29.41 ± 0.05 dB".
QString formatStatistic(Measure measure, const Statistic& statistic);

/// Of the cells that are done, if these are two or more samples of one posterior.
std::optional<MeanAndSpread> meanAndSpread(const SweepResults& results);
/// Such as "RMS 3.1 of 255 levels; white is 10".
QString describeMap(const PixelMap& map);

Sheet sweepSheet(const SweepResults& results);

}  // namespace dcts
