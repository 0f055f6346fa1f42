#pragma once

#include <filesystem>

namespace dcts {

/// A file that comes with the programs. It lies in ../share/dcts from theirs, in the build folder as in an
/// installed tree, wherever that is moved.
std::filesystem::path bundled(const std::filesystem::path& name);

}  // namespace dcts
