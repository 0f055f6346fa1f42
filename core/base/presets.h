#pragma once

// What preset() of engine/tasks.h is made of. `name` is one of kPresets.

#include "base/settings.h"

namespace dcts {

/// For DCTS on one of the tasks that have a name. Other tasks may start from these.
Settings namedTaskPreset(std::string_view name, Task task, double noise);
/// For another sampler, from that preset's settings for DCTS.
Settings rivalPreset(std::string_view name, Task task, const Settings& own, Sampler sampler);

}  // namespace dcts
