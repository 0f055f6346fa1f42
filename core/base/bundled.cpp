#include "base/bundled.h"

namespace dcts {

std::filesystem::path bundled(const std::filesystem::path& name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/dcts" / name;
}

}  // namespace dcts
