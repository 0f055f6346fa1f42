#pragma once

// Failures are thrown as Error.

#include <QFile>
#include <filesystem>
#include <stop_token>
#include <string>

#include "base/error.h"
#include "base/shortened.h"

namespace dcts {

/// The limit for arrays and tables, also once they are unpacked.
inline constexpr int64_t kMaxArrayBytes = int64_t(256) << 20;

/// Opens a regular file that is not empty.
void openForReading(QFile& device, const std::filesystem::path& file);
/// At most kMaxArrayBytes.
std::string readFile(const std::filesystem::path& file);
/// In hexadecimal.
std::string sha256OfFile(const std::filesystem::path& file, const std::stop_token& stop = {});
/// In lower case, without the dot.
std::string suffixOf(const std::filesystem::path& file);

/// Calls `read`, and puts the file's name before the message of any Error that does not start with it.
template <class Read>
auto namingFile(const std::filesystem::path& file, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    for (const std::string& opening : {file.string() + ": ", "Cannot read " + file.string()})
      if (message.starts_with(opening)) throw;
    throw Error(text(file.string(), ": ", shortened(message)));
  }
}

}  // namespace dcts
