#pragma once

// Results as CSV. Each row holds all its settings, under the names of their flags.

#include "jobs/sweep/sweep_results.h"

namespace dcts {

/// The name of a run's picture, unique in its sweep.
std::string runFileName(const Sweep& sweep, size_t cell, size_t round);

/// A row for each cell that has run, with its means. `withFiles` adds the names of the pictures.
std::string cellTable(const SweepResults& results, bool withFiles);
/// A row for each run, with the name of its picture.
std::string runTable(const SweepResults& results);
/// A row for each run. It scores them, which takes a moment.
std::string runTable(const History& history);

}  // namespace dcts
