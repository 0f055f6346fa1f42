#include "jobs/project/mismatch.h"

namespace dcts {

PriorMatch matchPrior(const Prior& wanted, const std::string& sha256, const std::optional<Prior>& current) {
  std::optional<Prior> namesake;
  if (isInstalled(wanted.name)) namesake = findPrior(wanted.name);
  for (std::optional<Prior> candidate : {namesake, current}) {
    std::error_code ignored;
    if (!candidate || !exists(candidate->source.file, ignored) || sha256Of(*candidate) != sha256) continue;
    candidate->source.prediction = wanted.source.prediction;
    candidate->source.schedule = wanted.source.schedule;
    return {candidate, {}};
  }
  if (namesake || (current && current->name == wanted.name))
    return {namesake, text("The prior ", wanted.name, " has other weights now.")};
  return {{},
          text("Its prior, ", wanted.name, wanted.catalogued ? ", is not downloaded." : ", is not loaded.")};
}

std::vector<std::string> mismatchesOf(const SavedRecipe& saved) {
  std::vector<std::string> found;
  if (saved.version != DCTS_VERSION)
    found.push_back(text("It was made by version ", saved.version, ", and this is " DCTS_VERSION "."));
  for (const std::string& key : saved.unknownKeys)
    found.push_back(text("This version has no setting \"", key, "\"."));
  const OperatorSpec& op = saved.recipe.op;
  if (const Parameter* pattern = infoOf(op.task).pattern(); pattern != nullptr && patternOf(op) == nullptr)
    found.push_back(text("It does not carry its ", pattern->key, "."));
  return found;
}

}  // namespace dcts
