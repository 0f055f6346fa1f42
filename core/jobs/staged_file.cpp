#include "jobs/staged_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <format>

#include "base/error.h"
#include "base/symlinks.h"

namespace dcts {
namespace {

namespace fs = std::filesystem;

Error makeWriteError(const fs::path& file) {
  const std::string cause = std::generic_category().message(errno);
  return Error{std::format("Cannot write {}: {}.", file.string(), cause)};
}

/// Removes each permission of `file` that `source` denies to the same users.
void restrictPermissions(const fs::path& file, const fs::path& source) {
  struct stat fileStatus{}, sourceStatus{};
  if (stat(file.c_str(), &fileStatus) != 0 || stat(source.c_str(), &sourceStatus) != 0) return;
  mode_t allowed = sourceStatus.st_mode | S_IRWXU;
  // With an ACL, the group bits are its mask, not the permissions of the owning group.
  if (fileStatus.st_gid != sourceStatus.st_gid ||
      getxattr(source.c_str(), "system.posix_acl_access", nullptr, 0) > 0)
    allowed &= ~mode_t(S_IRWXG) | (allowed & S_IRWXO) << 3;
  chmod(file.c_str(), fileStatus.st_mode & allowed & ACCESSPERMS);
}

/// Gives `file` the group of `source` if that group has more access than other users.
void inheritGroup(const fs::path& file, const fs::path& source) {
  if (struct stat status{};
      stat(source.c_str(), &status) == 0 && (status.st_mode & (S_IRGRP | S_IROTH)) == S_IRGRP)
    std::ignore = chown(file.c_str(), uid_t(-1), status.st_gid);  // on failure, the group loses its access
}

}  // namespace

std::optional<fs::file_time_type> getModificationTime(const fs::path& file) {
  std::error_code failure;
  const fs::file_time_type time = fs::last_write_time(file, failure);
  return failure ? std::nullopt : std::optional(time);
}

std::string getFileStamp(const fs::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return {};
  return std::format("{}-{}-{}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec);
}

StagedFile::StagedFile(const fs::path& target, const Writer& write, const Inheritance& inheritance)
    : target_(target) {
  constexpr int kSuffixLength = 8;
  std::string pattern = followSymlinks(target).parent_path() / ".dcts-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw makeWriteError(target);
  directory_ = pattern;
  file_ = directory_ / ("partial" + target.extension().string().substr(0, kSuffixLength));
  std::error_code ignored;
  try {
    write(file_);
  } catch (const Error& error) {
    fs::remove_all(directory_, ignored);
    std::string message = error.what();
    const size_t position = message.find(file_.string());
    if (position == std::string::npos) throw;
    throw Error(message.replace(position, file_.string().size(), target.string()));
  } catch (...) {
    fs::remove_all(directory_, ignored);
    throw;
  }
  if (fs::is_regular_file(target, ignored)) {
    inheritGroup(file_, target);
    fs::permissions(file_, fs::status(target, ignored).permissions() & fs::perms::all, ignored);
    restrictPermissions(file_, target);
  } else if (!inheritance.sources.empty()) {
    inheritGroup(file_, inheritance.sources.front());
  }
  for (const fs::path& source : inheritance.sources) restrictPermissions(file_, source);
  if (inheritance.modificationTime) fs::last_write_time(file_, *inheritance.modificationTime, ignored);
}

StagedFile::~StagedFile() {
  std::error_code ignored;
  fs::remove_all(directory_, ignored);
}

bool StagedFile::tryPublish(const fs::path& name) {
  if (renameat2(AT_FDCWD, file_.c_str(), AT_FDCWD, name.c_str(), RENAME_NOREPLACE) == 0) return true;
  // NFS lacks RENAME_NOREPLACE, and some FUSE file systems lack hard links too.
  if (errno != EEXIST && link(file_.c_str(), name.c_str()) == 0) return true;
  if (errno != EEXIST) {
    const int placeholder = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (placeholder >= 0 && close(placeholder) == 0 && rename(file_.c_str(), name.c_str()) == 0) return true;
  }
  if (errno != EEXIST) throw makeWriteError(name);
  return false;
}

std::string StagedFile::replaceTarget(const std::string& expectedStamp) {
  const fs::path file = followSymlinks(target_);
  if (!tryPublish(file)) {
    const FileLock lock(file, FileLock::Mode::Blocking);
    if (getFileStamp(file) != expectedStamp)
      throw Error(std::format("{} was changed by another program or window, and was not overwritten.",
                              target_.string()));
    if (rename(file_.c_str(), file.c_str()) != 0) throw makeWriteError(target_);
  }
  return getFileStamp(file);
}

FileLock::FileLock(const fs::path& path, Mode mode)
    : descriptor_(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)),
      contended_(descriptor_ >= 0 &&
                 flock(descriptor_, LOCK_EX | (mode == Mode::Blocking ? 0 : LOCK_NB)) != 0 &&
                 errno == EWOULDBLOCK) {}

FileLock::~FileLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace dcts
