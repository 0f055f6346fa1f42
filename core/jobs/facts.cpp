#include "jobs/facts.h"

#include <QRegularExpression>
#include <QStringList>
#include <algorithm>
#include <charconv>
#include <set>

#include "base/error.h"

namespace dcts {
namespace {

/// "κ = 1", but "prior compact".
const char* signOf(const Fact& fact) {
  return fact.symbol == fact.key ? " " : " = ";
}

}  // namespace

std::string exactNumber(double value) {
  std::array<char, 400> digits{};  // room for any double without an exponent
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed).ptr};
}

std::string describeTask(const OperatorSpec& op) {
  std::string name(infoOf(op.task).label);
  for (const Parameter& parameter : infoOf(op.task).parameters)
    if (parameter.inTaskName) name += text(' ', parameter.choices.at(parameter.choiceIn(op.values)).label);
  return name;
}

std::vector<Fact> factsOf(const Recipe& recipe) {
  const Settings& settings = recipe.settings;
  std::vector<Fact> facts{{"sampler", "sampler", std::string(keyOf(settings.sampler))}};
  for (const Option& option : options())
    if (option.appliesTo(settings.sampler))
      facts.push_back({option.key, option.symbol.empty() ? option.key : option.symbol,
                       exactNumber(option.get(settings))});
  facts.push_back({"noise", "σ_y", exactNumber(recipe.noise)});
  if (hasSolver(settings.sampler)) facts.push_back({"solver", "solver", std::string(keyOf(settings.solver))});
  facts.push_back({"prior", "prior", recipe.prior.name});
  if (const auto prediction = recipe.prior.source.prediction)
    facts.push_back({"prediction", "prediction", std::string(kPredictionKeys.at(size_t(*prediction)))});
  if (const auto schedule = recipe.prior.source.schedule)
    facts.push_back({"schedule", "schedule", std::string(kScheduleKeys.at(size_t(*schedule)))});
  return facts;
}

std::string plainFacts(std::span<const Fact> facts) {
  std::string words;
  for (const Fact& fact : facts)
    words += text(words.empty() ? "" : ", ", fact.symbol, signOf(fact), fact.value);
  return words;
}

QString richWording(std::string_view wording) {
  static const QRegularExpression subscript("_([a-z]+)");
  return QString::fromUtf8(wording.data(), qsizetype(wording.size()))
      .toHtmlEscaped()
      .replace(subscript, "<sub>\\1</sub>");
}

QString richFacts(std::span<const Fact> facts) {
  QStringList parts;
  for (const Fact& fact : facts)
    parts << richWording(fact.symbol) + QString(signOf(fact)).replace(' ', "&nbsp;") +
                 QString::fromStdString(fact.value).toHtmlEscaped();
  return parts.join(", ");
}

std::vector<Difference> differences(const RunRecord& first, const RunRecord& second) {
  std::vector<Difference> found;
  const auto compare = [&](std::string_view symbol, const std::string& a, const std::string& b) {
    if (a != b) found.push_back({symbol, a, b});
  };
  compare("input", first.input, second.input);
  compare("task", describeTask(first.recipe.op), describeTask(second.recipe.op));
  if (found.empty() && !sameMeasurement(*first.measurement, *second.measurement)) {
    const Parameter* pattern = infoOf(first.recipe.op.task).pattern();
    const bool other =
        pattern != nullptr && pattern->in(first.recipe.op.values) != pattern->in(second.recipe.op.values);
    found.push_back({other ? pattern->key : "y", "one", "another"});
  }

  const std::vector<Fact> a = factsOf(first.recipe), b = factsOf(second.recipe);
  for (const Fact& fact : a) {
    const auto other = std::ranges::find(b, fact.key, &Fact::key);
    compare(fact.symbol, fact.value, other == b.end() ? "–" : other->value);
  }
  for (const Fact& fact : b)
    if (std::ranges::count(a, fact.key, &Fact::key) == 0) compare(fact.symbol, "–", fact.value);

  constexpr size_t kShortHash = 8;
  if (first.recipe.prior.name == second.recipe.prior.name)
    compare("weights", first.priorSha256.substr(0, kShortHash), second.priorSha256.substr(0, kShortHash));
  compare("version", first.version, second.version);
  return found;
}

std::string describeDepartures(std::span<const Settings> runs) {
  std::set<std::string> ways;
  for (const Settings& settings : runs) {
    if (settings.sampler != Sampler::Dcts)
      ways.insert(text("sampler ", keyOf(settings.sampler), " in place of DCTS"));
    if (hasSolver(settings.sampler) && settings.solver != Solver::Paper)
      ways.insert("solver tuned in place of equations (10) and (11) as written");
    if (settings.runs > 1) ways.insert("the mean of several runs in place of one");
  }
  if (ways.empty()) return "The paper's equations as written.";
  std::string list;
  for (const std::string& way : ways) list += text(list.empty() ? "" : "; ", way);
  return "Departs from the paper: " + list + ".";
}

}  // namespace dcts
