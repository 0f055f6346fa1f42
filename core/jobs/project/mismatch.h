#pragma once

// What no longer matches when saved work comes back.

#include "jobs/saved_recipe.h"

namespace dcts {

struct PriorMatch {
  std::optional<Prior> prior;  ///< the one to use, if it is at hand
  std::string mismatch;        ///< a sentence, or empty
};

/// Looks for the prior that `wanted` names and whose weights have `sha256`: `current`, or one of the
/// catalogue. It may hash both, so keep it off the window's thread.
PriorMatch matchPrior(const Prior& wanted, const std::string& sha256, const std::optional<Prior>& current);

/// A sentence each for another version, unknown settings and a missing kernel.
std::vector<std::string> mismatchesOf(const SavedRecipe& saved);

}  // namespace dcts
