#include "jobs/sweep/sweep.h"

#include <QRegularExpression>
#include <algorithm>

#include "base/error.h"

namespace dcts {
namespace {

/// Sets `option` so that the calls come closest to `calls`. They never fall as it rises.
void balanceCalls(Settings& settings, const Option& option, Task task, int calls) {
  const auto excess = [&](int value) {
    option.set(settings, value);
    return denoiserCalls(settings, task) - calls;
  };
  int low = int(option.min), high = int(option.max);
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    (excess(middle) < 0 ? low : high) = middle;
  }
  const int under = std::abs(excess(low)), over = std::abs(excess(high));
  option.set(settings, over < under ? high : low);
}

}  // namespace

Sweep::Sweep(SweepPlan plan) : plan_(std::move(plan)) {
  requireRunnable();
  for (const SweepAxis& axis : plan_.axes)
    if (axis.variable->key == "prior")
      for (const std::string& value : axis.values) {
        Prior& prior = priors_.emplace_back(findPrior(value));
        if (!prior.catalogued)
          prior.source = {prior.source.file, plan_.prior.source.prediction, plan_.prior.source.schedule};
      }

  held_ = factsOf(recipe(0));
  std::vector<Settings> all;
  // Rounds differ in their seed and their input's σ_y, so the last one with each σ_y stands for all.
  std::map<double, size_t> telling;
  for (size_t round = 0; round < rounds(); ++round) telling[input(round).measurement->noise] = round;
  for (size_t cell = 0; cell < cells(); ++cell) {
    all.push_back(recipe(cell).settings);
    for (const auto& [noise, round] : telling) {
      const std::vector<Fact> facts = factsOf(recipe(cell, round));
      std::erase_if(
          held_, [&](const Fact& fact) { return varies(fact.key) || std::ranges::count(facts, fact) == 0; });
    }
  }
  departures_ = describeDepartures(all);

  const auto requireEffect = [&](const Option& option, std::string_view use) {
    if (std::ranges::none_of(all,
                             [&](const Settings& settings) { return option.appliesTo(settings.sampler); }))
      throw UsageError(
          text("The sampler ", keyOf(all[0].sampler), " ignores ", option.key, ", so ", use, "."));
  };
  for (const Option& option : options())
    if (varies(option.key)) requireEffect(option, "all cells would be the same");
  if (plan_.equalCalls) requireEffect(balancer(), "it cannot hold the calls equal");
}

void Sweep::requireRunnable() const {
  const std::vector<SweepAxis>& axes = plan_.axes;
  if (axes.empty() || axes.size() > 2) throw UsageError("A sweep varies one setting or two.");
  if (axes.size() == 2 && axes[0].variable == axes[1].variable)
    throw UsageError(text("Both axes vary ", axes[0].variable->key, ". Choose two different settings."));
  if (plan_.inputs.empty() || plan_.samples < 1) throw UsageError("A sweep needs an input and a seed.");
  if (cells() > kMaxCells)
    throw UsageError(text("This sweep has ", cells(), " cells; the limit is ", kMaxCells, "."));
  if (cells() * rounds() > kMaxRuns)
    throw UsageError(text("This sweep has ", cells() * rounds(), " runs; the limit is ", kMaxRuns, "."));
  if (plan_.equalCalls && varies("outer-steps") && varies("inner-steps"))
    throw UsageError("Calls cannot be held equal while both L and M vary. Vary one, and the other follows.");
  for (const SweepInput& other : plan_.inputs)
    if (other.measurement->op.task != input(0).measurement->op.task)
      throw UsageError(
          text(input(0).name, " and ", other.name, " are of different tasks, so their scores have no mean."));
}

const Option& Sweep::balancer() const {
  return optionNamed(varies("outer-steps") ? "inner-steps" : "outer-steps");
}

bool Sweep::varies(std::string_view key) const {
  return std::ranges::any_of(plan_.axes, [key](const SweepAxis& axis) { return axis.variable->key == key; });
}

bool Sweep::scored() const {
  return std::ranges::all_of(plan_.inputs,
                             [](const SweepInput& each) { return each.measurement->truth.has_value(); });
}

Recipe Sweep::recipe(size_t cell, size_t round) const {
  const Measurement& measurement = *input(round).measurement;
  Recipe recipe{measurement.op, plan_.assumedNoise.value_or(measurement.noise), {}, plan_.prior};
  SamplingChoice choice = plan_.sampling;
  for (size_t i = 0; i < plan_.axes.size(); ++i) {
    const SweepAxis& axis = plan_.axes[i];
    const std::string_view key = axis.variable->key;
    const size_t index = indexOn(i, cell);
    if (key == "sampler")
      choice.sampler = samplerNamed(axis.values[index]);
    else if (key == "solver")
      choice.solver = solverNamed(axis.values[index]);
    else if (key == "prior")
      recipe.prior = priors_[index];
    else if (key == "noise")
      recipe.noise = axis.number(index);
    else
      choice.overrides[key] = axis.number(index);
  }
  Settings& settings = recipe.settings = choice.settingsFor(measurement.op.task, recipe.noise);
  const size_t sample = round / plan_.inputs.size();
  optionNamed("seed").set(settings, double(settings.seed) + double(sample));
  if (plan_.equalCalls && balancer().appliesTo(settings.sampler))
    balanceCalls(settings, balancer(), measurement.op.task, *plan_.equalCalls);
  return recipe;
}

std::vector<Fact> Sweep::place(size_t cell) const {
  std::vector<Fact> facts;
  for (size_t i = 0; i < plan_.axes.size(); ++i) {
    const SweepVariable& variable = *plan_.axes[i].variable;
    const size_t index = indexOn(i, cell);
    facts.push_back({variable.key, variable.symbol,
                     variable.key == "prior" ? priors_[index].name : plan_.axes[i].values[index]});
  }
  return facts;
}

std::vector<Fact> Sweep::label(size_t cell) const {
  std::vector<Fact> facts = place(cell);
  if (plan_.equalCalls && std::ranges::count(held_, balancer().key, &Fact::key) == 0)
    facts.push_back({balancer().key, balancer().symbol, exactNumber(balancer().get(recipe(cell).settings))});
  return facts;
}

bool Sweep::sameRuns(const Sweep& other) const {
  const auto sameInput = [](const SweepInput& a, const SweepInput& b) {
    return sameMeasurement(*a.measurement, *b.measurement) &&
           (a.measurement == b.measurement || a.measurement->truth == b.measurement->truth);
  };
  if (plan_.axes != other.plan_.axes || plan_.samples != other.plan_.samples ||
      !std::ranges::equal(plan_.inputs, other.plan_.inputs, sameInput))
    return false;
  for (size_t cell = 0; cell < cells(); ++cell)
    if (const Recipe a = recipe(cell), b = other.recipe(cell); factsOf(a) != factsOf(b) || a.prior != b.prior)
      return false;
  return true;
}

std::string fileStem(const std::string& name) {
  constexpr int kMaxLength = 40;
  static const QRegularExpression ending(R"(\.[A-Za-z]\w*$)"), others(R"([^\p{L}\p{N}._]+)"),
      edges("^[-.]+|-+$");
  const QString stem =
      QString::fromStdString(name).remove(ending).replace(others, "-").left(kMaxLength).remove(edges);
  return stem.isEmpty() ? "input" : stem.toStdString();
}

}  // namespace dcts
