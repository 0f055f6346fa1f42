#pragma once

#include <CLI/CLI.hpp>

namespace dcts {

/// --manual and --completion, which print a manual page and a Bash script made from all of `app`'s flags.
void addReferenceFlags(CLI::App& app);

}  // namespace dcts
