#pragma once

// The private files that the program keeps in the user's data directory (docs/files.md).

#include <filesystem>
#include <string>
#include <string_view>

namespace dcts {

/// Returns $XDG_DATA_HOME/dcts/outputs, which need not exist.
std::filesystem::path getOutputIndexDirectory();
/// Writes a file below getOutputIndexDirectory(), which only its owner can read. Throws Error.
void writeIndexFile(const std::filesystem::path& file, std::string_view bytes);

/// Returns the first 20 hexadecimal digits of the SHA-256 of `bytes`.
std::string computeShortHash(std::string_view bytes);
/// Returns `path` as an absolute path without symlinks or a trailing slash. It need not exist.
std::filesystem::path resolvePath(const std::filesystem::path& path);
/// Percent-encodes `path`, because JSON holds only UTF-8 and a file name may contain any byte.
std::string encodePath(const std::filesystem::path& path);
std::filesystem::path decodePath(const std::string& encoded);

}  // namespace dcts
