#pragma once

#include <filesystem>

namespace dcts {

/// Returns the file that a write to `path` reaches: the last target of a chain of symlinks, even if that does
/// not exist, or else `path`.
inline std::filesystem::path followSymlinks(std::filesystem::path path) {
  constexpr int kMaxChainLength = 40;  // as the kernel
  for (int i = 0; i < kMaxChainLength; ++i) {
    std::error_code notSymlink;
    const std::filesystem::path target = std::filesystem::read_symlink(path, notSymlink);
    if (notSymlink) break;
    path = path.parent_path() / target;
  }
  return path;
}

}  // namespace dcts
