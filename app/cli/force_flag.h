#pragma once

#include <CLI/CLI.hpp>

#include "jobs/outputs.h"

namespace dcts {

inline CLI::Option* addForceFlag(CLI::App& command, Overwrite& overwrite) {
  return command.add_flag_callback(
      "--force", [&overwrite] { overwrite = Overwrite::Forced; },
      "Replace the output even if it is not an unmodified output of dcts");
}

}  // namespace dcts
