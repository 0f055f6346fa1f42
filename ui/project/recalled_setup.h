#pragma once

#include "jobs/history.h"
#include "jobs/saved_recipe.h"
#include "ui/restore/setup.h"

namespace dcts::ui {

struct RecalledSetup {
  Setup setup;
  std::string mismatch;  ///< a sentence, where its measurement is not the recipe's
};

/// The setup that made a picture. A picture does not hold its input, so that is looked for in `current`,
/// among the samples and in `history`. It hashes those, so keep it off the window's thread. `name` is the
/// picture's.
RecalledSetup recallSetup(const QString& name, const Recipe& recipe, const Setup& current,
                          const History& history);

}  // namespace dcts::ui
