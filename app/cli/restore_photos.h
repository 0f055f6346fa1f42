#pragma once

#include "cli/restore_flags.h"

namespace dcts {

/// Whether the inputs are whole photos or folders, and not measurements. Throws UsageError if a flag that was
/// given is for the other kind.
bool arePhotos(const RestoreFlags& flags, const CLI::App& command);
void restorePhotos(const RestoreFlags& flags);

}  // namespace dcts
