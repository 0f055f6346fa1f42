#pragma once

#include <QLockFile>

#include "jobs/project/project.h"

namespace dcts {

/// A folder that holds one window's unsaved work, and outlives only a crash. Its lock tells other windows
/// that it is in use. For one thread at a time. Failures are thrown as Error.
class Recovery {
 public:
  /// Nothing is on disk until keep().
  Recovery();
  /// The newest work that a program left behind when it died, if there is any. It stays on disk until
  /// clear().
  static std::unique_ptr<Recovery> abandoned();

  /// Writes only the attachments that are new since the last call. A crash in the middle leaves the earlier
  /// project whole.
  void keep(const Project& project);
  Project read() const;
  void clear();

 private:
  explicit Recovery(const std::filesystem::path& folder);

  std::filesystem::path folder_;
  QLockFile lock_;
  std::map<Project::Attachment, std::string> written_;
  size_t filesWritten_ = 0;
};

}  // namespace dcts
