#include "jobs/sweep/axis.h"

#include <QStringList>
#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "jobs/facts.h"

namespace dcts {
namespace {

double checkedValue(const SweepVariable& variable, double value) {
  if (!(value >= variable.min && value <= variable.max) || (variable.whole && value != std::floor(value)))
    throw UsageError(text(variable.key, " takes ", variable.whole ? "whole " : "", "numbers from ",
                          exactNumber(variable.min), " to ", exactNumber(variable.max), ", not ", value,
                          "."));
  return value + 0.0;  // -0 becomes 0
}

double numberIn(const QString& word, const SweepVariable& variable) {
  bool good = false;
  const double value = word.toDouble(&good);
  if (!good)
    throw UsageError(text("\"", word.toStdString(), "\" is no number. List the values of ", variable.key,
                          " with commas, or give a range such as 1..8:4."));
  return value;
}

void requireFewValues(const SweepVariable& variable, double count) {
  if (!(count >= 1 && count <= SweepAxis::kMaxValues) || count != std::floor(count))
    throw UsageError(text("A sweep takes 1 to ", SweepAxis::kMaxValues, " values of ", variable.key, ", not ",
                          count, "."));
}

std::vector<std::string> valuesIn(const QString& entry, const SweepVariable& variable) {
  const std::string word = entry.toStdString();
  if (variable.key == "sampler") samplerNamed(word);
  if (variable.key == "solver") solverNamed(word);
  if (!variable.numeric) return {word};
  if (!entry.contains("..")) return {exactNumber(checkedValue(variable, numberIn(entry, variable)))};

  constexpr int kUsualCount = 5;
  const QString ends = entry.section(':', 0, 0);
  const double from = checkedValue(variable, numberIn(ends.section("..", 0, 0), variable));
  const double to = checkedValue(variable, numberIn(ends.section("..", 1), variable));
  const bool counted = entry.contains(':');
  const double count = counted          ? numberIn(entry.section(':', 1), variable)
                       : variable.whole ? std::abs(to - from) + 1
                                        : kUsualCount;
  requireFewValues(variable, count);
  SweepVariable scale = variable;
  if (variable.whole && !counted) scale.logarithmic = false;
  return spacedAxis(scale, from, to, int(count)).values;
}

}  // namespace

std::span<const SweepVariable> sweepVariables() {
  static const std::vector<SweepVariable> kVariables = [] {
    std::vector<SweepVariable> all;
    for (const Option& option : options())
      all.push_back({option.key, option.symbol.empty() ? option.key : option.symbol, option.label,
                     option.help, true, option.min, option.max,
                     option.logarithmic || option.key == "inner-steps", option.whole()});
    all.push_back(
        {"noise", "σ_y", "Assumed noise",
         "The noise that the sampler is told of; the measurement stays the same. Raising it trusts the "
         "measurement less.",
         true, 0, kMaxNoise, true});
    all.push_back(
        {"sampler", "sampler", "Sampler", "Each sampler runs at its own preset, but for what is changed."});
    all.push_back(
        {"solver", "solver", "Solver", "The paper's equations (10) and (11), or the tuned solver."});
    all.push_back({"prior", "prior", "Prior", "The network that knows faces: a name, or a file's path."});
    return all;
  }();
  return kVariables;
}

const SweepVariable& sweepVariable(std::string_view key) {
  std::vector<std::string> keys;
  for (const SweepVariable& variable : sweepVariables()) {
    if (variable.key == key) return variable;
    keys.emplace_back(variable.key);
  }
  throw UsageError(
      text("There is no setting \"", key, "\" to vary. Choose from ", listOfValues(keys, ", "), "."));
}

double SweepAxis::number(size_t index) const {
  return QString::fromStdString(values.at(index)).toDouble();
}

SweepAxis parseAxis(const SweepVariable& variable, std::string_view list) {
  SweepAxis axis{&variable, {}};
  for (const QString& entry : QString::fromStdString(std::string(list)).split(',')) {
    if (entry.trimmed().isEmpty()) continue;
    for (std::string& value : valuesIn(entry.trimmed(), variable)) {
      if (std::ranges::count(axis.values, value) > 0)
        throw UsageError(text("The values of ", variable.key, " hold ", value, " twice."));
      axis.values.push_back(std::move(value));
    }
    if (axis.values.size() > SweepAxis::kMaxValues) break;
  }
  requireFewValues(variable, double(axis.values.size()));
  return axis;
}

SweepAxis spacedAxis(const SweepVariable& variable, double from, double to, int count) {
  from = checkedValue(variable, from);
  to = checkedValue(variable, to);
  requireFewValues(variable, count);
  const bool geometric = variable.logarithmic && from > 0 && to > 0;
  const auto exactAt = [&](double index) {
    const double share = index / std::max(count - 1, 1);
    return geometric ? from * std::pow(to / from, share) : std::lerp(from, to, share);
  };
  SweepAxis axis{&variable, {exactNumber(from)}};
  for (int i = 1; i < count; ++i) {
    const double exact = exactAt(i), slack = std::abs(exactAt(i + 0.2) - exact);
    double value = variable.whole ? std::round(exact) : exact;
    for (int digits = 15; digits >= 1 && !variable.whole; --digits)
      if (const double rounded = QString::number(exact, 'g', digits).toDouble();
          std::abs(rounded - exact) <= slack)
        value = rounded;
    std::string word = exactNumber(i == count - 1 || from == to ? to : value);
    if (word != axis.values.back()) axis.values.push_back(std::move(word));
  }
  return axis;
}

SweepAxis narrowed(const SweepAxis& axis, size_t index) {
  if (!axis.ordered() || axis.values.size() < 2) return axis;
  const SweepVariable& variable = *axis.variable;
  std::vector<double> values(axis.values.size());
  for (size_t i = 0; i < axis.values.size(); ++i) values[i] = axis.number(i);
  const double centre = values[index];
  std::ranges::sort(values);
  const auto place = std::ranges::find(values, centre);
  const auto opposite = [&](double other) {
    const double beyond = variable.logarithmic && other > 0 ? centre * centre / other : 2 * centre - other;
    return std::clamp(variable.whole ? std::round(beyond) : QString::number(beyond, 'g', 3).toDouble(),
                      variable.min, variable.max);
  };
  return spacedAxis(variable, place == values.begin() ? opposite(place[1]) : place[-1],
                    place + 1 == values.end() ? opposite(place[-1]) : place[1], int(values.size()));
}

std::string listOfValues(std::span<const std::string> values, std::string_view separator) {
  std::string list;
  for (const std::string& value : values) list += text(list.empty() ? std::string_view() : separator, value);
  return list;
}

std::string priorArgument(const Prior& prior) {
  return prior.catalogued ? prior.name : prior.source.file.string();
}

}  // namespace dcts
