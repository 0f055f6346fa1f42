#pragma once

// Which files a command may write, and under which names. Failures are thrown as Error.

#include <span>

#include "jobs/staged_file.h"

namespace dcts {

/// Throws UsageError if `output` is one of `inputs`, by any path, and Error if it cannot be written.
void requireSafeOutput(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

/// With those above it, unless it exists.
void makeFolder(const std::filesystem::path& folder);

/// Returns `stem` + `suffix`, with `stem` truncated between characters to fit the limit of 255 bytes.
std::string makeFileName(std::string_view stem, std::string_view suffix);

/// Records that this program wrote `file` with that checksum. A failure is ignored.
void registerOutput(const std::filesystem::path& file, const std::string& sha256);
/// Whether this program wrote `file`, and its content has not changed since.
bool isUnmodifiedOutput(const std::filesystem::path& file);

/// Which existing files an output may replace. An input is never replaced.
enum class Overwrite {
  OwnOutput,  ///< an unmodified, writable output of this program
  Writable,   ///< any file that is not write-protected, after the user has confirmed it
  Forced,     ///< any file
};

/// An output that is checked before the computation, and written after it.
class OutputFile {
 public:
  /// Throws as requireSafeOutput() does, and UsageError if `overwrite` forbids replacing `path`.
  OutputFile(std::filesystem::path path, std::span<const std::filesystem::path> inputs, Overwrite overwrite);
  /// Returns an output in `directory` that replaces nothing: if its name exists, "-2", "-3" and so on are
  /// appended to `stem`.
  static OutputFile makeNumbered(const std::filesystem::path& directory, std::string stem, std::string suffix,
                                 int firstNumber);

  /// For a numbered output, write() may change it.
  const std::filesystem::path& getPath() const { return path_; }
  /// Throws if another writer has changed the file since the constructor checked it.
  void write(const StagedFile::Writer& writer, const Inheritance& inheritance = {});

 private:
  OutputFile() = default;

  std::filesystem::path path_;
  std::string stamp_;
  std::function<std::filesystem::path()> getNextName_;
};

/// Names the results of a run over several inputs.
class Outputs {
 public:
  /// `target` is a directory if it is one already or ends in a slash. `inputs` are all the files that the run
  /// reads. Throws UsageError if it is a file that cannot take `count` results.
  Outputs(std::filesystem::path target, std::vector<std::filesystem::path> inputs, size_t count,
          Overwrite overwrite);

  /// Returns an output for each seed, with the seed in its name if there are several. Creates a target
  /// directory, in which nothing is ever replaced. Throws as OutputFile does.
  std::vector<OutputFile> prepareFiles(const std::filesystem::path& input, std::span<const int> seeds) const;

 private:
  std::filesystem::path target_;
  std::vector<std::filesystem::path> inputs_;
  Overwrite overwrite_;
  bool isDirectory_;
};

}  // namespace dcts
