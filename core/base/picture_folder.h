#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace dcts {

/// The pictures in and below `folders`, by their endings. They are sorted by name, so that their order is the
/// same wherever the folders lie.
std::vector<std::filesystem::path> picturesIn(const std::vector<std::string>& folders);

}  // namespace dcts
