#include "jobs/outputs.h"

#include <unistd.h>

#include <algorithm>
#include <climits>

#include "base/error.h"
#include "base/symlinks.h"
#include "io/file.h"
#include "jobs/result_file.h"
#include "jobs/user_data.h"

namespace dcts {
namespace {

namespace fs = std::filesystem;

fs::file_type getFileType(const fs::path& path) {
  std::error_code ignored;
  return fs::status(path, ignored).type();
}

fs::path getChecksumFile(const fs::path& output) {
  return getOutputIndexDirectory() / "checksums" / computeShortHash(resolvePath(output).string());
}

/// Root passes access(), so the mode is checked too.
bool isWriteProtected(const fs::path& file) {
  constexpr fs::perms kWrite = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  std::error_code ignored;
  return (fs::status(file, ignored).permissions() & kWrite) == fs::perms::none ||
         ::access(file.c_str(), W_OK) != 0;
}

fs::path makeNumberedPath(const fs::path& directory, std::string_view stem, std::string_view suffix,
                          int number) {
  return directory / makeFileName(stem, text(number > 1 ? text('-', number) : "", suffix));
}

}  // namespace

void makeFolder(const fs::path& folder) {
  if (std::error_code failure; !fs::create_directories(folder, failure) && failure)
    throw Error(text("Cannot make the folder ", folder.string(), ": ", failure.message(), "."));
}

void requireSafeOutput(const fs::path& output, std::span<const fs::path> inputs) {
  std::error_code failure;
  const fs::file_type type = fs::status(output, failure).type();
  const auto isOutput = [&](const fs::path& input) {
    std::error_code ignored;
    return fs::equivalent(input, output, ignored);
  };
  if (type != fs::file_type::not_found && std::ranges::any_of(inputs, isOutput))
    throw UsageError(
        text(output.string(), " is an input, and will not be overwritten. Choose another name."));
  const auto refusal = [&](std::string_view cause) {
    return Error(text("Cannot write ", output.string(), ": ", cause, "."));
  };
  const fs::path file = followSymlinks(output);
  const fs::path directory = file.has_parent_path() ? file.parent_path() : ".";
  if (getFileType(directory) != fs::file_type::directory) throw refusal("its folder does not exist");
  if (::access(directory.c_str(), W_OK) != 0) throw refusal("its folder is read-only");
  if (type == fs::file_type::none) throw refusal(failure.message());
  if (type != fs::file_type::not_found && type != fs::file_type::regular)
    throw refusal("it is not an ordinary file");
}

std::string makeFileName(std::string_view stem, std::string_view suffix) {
  constexpr size_t kMaxContinuationBytes = 3;
  const size_t capacity = NAME_MAX - std::min<size_t>(suffix.size(), NAME_MAX);
  size_t length = std::min(stem.size(), capacity);
  while (length < stem.size() && length > 1 && capacity - length < kMaxContinuationBytes &&
         (stem[length] & 0xC0) == 0x80)
    --length;
  return text(stem.substr(0, length), suffix);
}

void registerOutput(const fs::path& file, const std::string& sha256) try {
  writeIndexFile(getChecksumFile(file), sha256);
} catch (const Error&) {
  return;  // replacing the file will need Overwrite::Forced
}

bool isUnmodifiedOutput(const fs::path& file) try {
  const std::string expected = readFile(getChecksumFile(file));
  return sha256OfFile(file) == expected;
} catch (const Error&) {
  return false;
}

OutputFile::OutputFile(fs::path path, std::span<const fs::path> inputs, Overwrite overwrite)
    : path_(std::move(path)), stamp_(getFileStamp(path_)) {
  requireSafeOutput(path_, inputs);
  if (stamp_.empty() || overwrite == Overwrite::Forced) return;
  const char* remedy = overwrite == Overwrite::OwnOutput
                           ? "Choose another name, or pass --force to replace it."
                           : "Choose another name.";
  if (isWriteProtected(path_)) throw UsageError(text(path_.string(), " is write-protected. ", remedy));
  if (overwrite == Overwrite::OwnOutput && !isUnmodifiedOutput(path_))
    throw UsageError(text(path_.string(), " exists, and is not an unmodified output of dcts. ", remedy));
}

OutputFile OutputFile::makeNumbered(const fs::path& directory, std::string stem, std::string suffix,
                                    int firstNumber) {
  OutputFile output;
  output.getNextName_ = [directory, stem = std::move(stem), suffix = std::move(suffix),
                         number = firstNumber]() mutable {
    return makeNumberedPath(directory, stem, suffix, number++);
  };
  output.path_ = output.getNextName_();
  requireSafeOutput(output.path_, {});
  return output;
}

void OutputFile::write(const StagedFile::Writer& writer, const Inheritance& inheritance) {
  StagedFile staged(path_, writer, inheritance);
  const std::string sha256 = sha256OfFile(staged.getPath());
  if (getNextName_)
    while (!staged.tryPublish(path_)) path_ = getNextName_();
  else
    stamp_ = staged.replaceTarget(stamp_);
  registerOutput(path_, sha256);
}

Outputs::Outputs(fs::path target, std::vector<fs::path> inputs, size_t count, Overwrite overwrite)
    : target_(std::move(target)),
      inputs_(std::move(inputs)),
      overwrite_(overwrite),
      isDirectory_(!target_.empty() &&
                   (!target_.has_filename() || getFileType(target_) == fs::file_type::directory)) {
  if (isDirectory_) return;
  if (count > 1)
    throw UsageError("Several inputs need a folder for their results. End its name with a slash.");
  requireResultSuffix(target_);
}

std::vector<OutputFile> Outputs::prepareFiles(const fs::path& input, std::span<const int> seeds) const {
  if (!isDirectory_ && seeds.size() == 1) return {OutputFile(target_, inputs_, overwrite_)};
  std::vector<std::string> suffixes;
  for (const int seed : seeds)
    suffixes.push_back(text(seeds.size() > 1 ? text("-seed", seed) : "",
                            isDirectory_ ? ".png" : target_.extension().string()));
  std::vector<OutputFile> files;
  if (!isDirectory_) {
    for (const std::string& suffix : suffixes)
      files.emplace_back(target_.parent_path() / makeFileName(target_.stem().string(), suffix), inputs_,
                         overwrite_);
    return files;
  }
  makeFolder(target_);
  const std::string stem = input.stem();
  int number = 1;  // all seeds get the same one
  const auto isTaken = [&](const std::string& suffix) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(makeNumberedPath(target_, stem, suffix, number), ignored));
  };
  while (std::ranges::any_of(suffixes, isTaken)) ++number;
  for (const std::string& suffix : suffixes)
    files.push_back(OutputFile::makeNumbered(target_, stem, suffix, number));
  return files;
}

}  // namespace dcts
