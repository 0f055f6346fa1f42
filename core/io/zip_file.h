#pragma once

// Zip archives in memory. Failures are thrown as Error.

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace dcts {

/// The bytes of each entry, by its name.
using ZipEntries = std::map<std::string, std::string>;

/// Unpacks the entries whose names end in `suffix`, one at a time. Together they may have `limit` bytes.
void readZip(std::string_view bytes, std::string_view suffix, int64_t limit,
             const std::function<void(std::string_view name, std::string bytes)>& take);
/// Without compression. Equal entries give equal archives.
std::string packZip(ZipEntries entries);

}  // namespace dcts
