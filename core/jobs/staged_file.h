#pragma once

// Publishes a complete file under a name, safely against concurrent writers. Failures are thrown as Error.

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace dcts {

/// What an output inherits from the files that it was computed from.
struct Inheritance {
  std::vector<std::filesystem::path> sources = {};  ///< the output is no more readable than any of them
  std::optional<std::filesystem::file_time_type> modificationTime = {};
};

/// Returns std::nullopt if `file` does not exist.
std::optional<std::filesystem::file_time_type> getModificationTime(const std::filesystem::path& file);
/// Returns a value that changes when `file` is modified or replaced, or "" if it does not exist.
std::string getFileStamp(const std::filesystem::path& file);

/// A file in a private temporary directory beside its target. The destructor removes that directory.
class StagedFile {
 public:
  /// Writes a file at the given path, which has the extension of the target.
  using Writer = std::function<void(const std::filesystem::path&)>;

  StagedFile(const std::filesystem::path& target, const Writer& write, const Inheritance& inheritance = {});
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  /// Valid until the file is published.
  const std::filesystem::path& getPath() const { return file_; }

  /// Moves the file to `name`, in the target's directory. Returns false if `name` exists.
  [[nodiscard]] bool tryPublish(const std::filesystem::path& name);
  /// Moves the file over the target, through any symlink, and returns its new stamp. Throws if the target
  /// exists and its stamp is not `expectedStamp`.
  std::string replaceTarget(const std::string& expectedStamp);

 private:
  std::filesystem::path target_;
  std::filesystem::path directory_;
  std::filesystem::path file_;
};

/// An exclusive advisory lock on an existing file or directory. Where the file system has no locks, it does
/// nothing.
class FileLock {
 public:
  enum class Mode { Blocking, NonBlocking };

  FileLock(const std::filesystem::path& path, Mode mode);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  /// Whether a non-blocking attempt failed because another lock is held.
  bool isContended() const { return contended_; }

 private:
  int descriptor_;
  bool contended_;
};

}  // namespace dcts
