#pragma once

// Commands for a POSIX shell that make a run or a sweep again. A measurement may have no file, as with a
// sample or a pasted picture, so each is saved into `folder`, under a name that follows from its content.
// Failures are thrown as Error.

#include "jobs/sweep/sweep.h"

namespace dcts {

/// One word, whatever it holds.
std::string shellQuoted(std::string_view word);

std::string commandFor(const RunRecord& run, const std::filesystem::path& folder);
std::string commandFor(const Sweep& sweep, const std::filesystem::path& folder);

}  // namespace dcts
