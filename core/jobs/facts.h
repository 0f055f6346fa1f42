#pragma once

// Runs in words: their settings, how two differ, and where one departs from the paper.

#include <QString>
#include <span>

#include "jobs/history.h"

namespace dcts {

/// One setting and its value.
struct Fact {
  std::string_view key;     ///< the flag's name
  std::string_view symbol;  ///< short; "_" starts a subscript
  std::string value;        ///< may be a person's text, such as a file's name

  bool operator==(const Fact&) const = default;
};

/// The shortest text that reads back as the same number.
std::string exactNumber(double value);
/// Such as "Deblur" or "Upscale 4×".
std::string describeTask(const OperatorSpec& op);

/// All that decides a run of a given measurement. Settings that its sampler ignores are left out.
std::vector<Fact> factsOf(const Recipe& recipe);
/// Such as "κ = 0.5, seed 3".
std::string plainFacts(std::span<const Fact> facts);
/// The same as HTML, with subscripts.
QString richFacts(std::span<const Fact> facts);
/// HTML for the product's own wording, in which "_" starts a subscript.
QString richWording(std::string_view wording);

struct Difference {
  std::string_view symbol;
  std::string first;
  std::string second;
};

/// The settings that differ, and the input, the task, the weights or the version if those do.
std::vector<Difference> differences(const RunRecord& first, const RunRecord& second);

/// A sentence that names each way in which these runs depart from the paper's equations, or says that none
/// does.
std::string describeDepartures(std::span<const Settings> runs);

}  // namespace dcts
