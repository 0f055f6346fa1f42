#include "base/atomic_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>

#include "base/error.h"
#include "base/symlinks.h"

namespace dcts {

void writeAtomically(const std::filesystem::path& path, std::string_view bytes) {
  const std::filesystem::path target = followSymlinks(path);
  const auto partial = target.parent_path() / text(".dcts-", std::hex, std::random_device{}(), ".partial");
  std::FILE* file = std::fopen(partial.c_str(), "wbx");
  bool written = file != nullptr;
  if (written) {
    // What was private stays so.
    if (struct stat old{}; stat(path.c_str(), &old) == 0) fchmod(fileno(file), old.st_mode & 0777);
    written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && std::fflush(file) == 0 &&
              fsync(fileno(file)) == 0;
    written = std::fclose(file) == 0 && written && std::rename(partial.c_str(), target.c_str()) == 0;
  }
  if (written) return;
  const std::string cause = std::generic_category().message(errno);
  if (file != nullptr) std::remove(partial.c_str());
  throw Error(text("Cannot write ", path.string(), ": ", cause, "."));
}

}  // namespace dcts
