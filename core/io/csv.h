#pragma once

#include <string>
#include <string_view>

namespace dcts {

/// A person's text as one CSV cell. It is quoted where it must be, and what a spreadsheet would take for a
/// formula gets an apostrophe in front.
inline std::string csvText(std::string_view words) {
  std::string cell = words.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char letter : words) cell.append(letter == '"' ? 2 : 1, letter);
  return cell.find_first_of(",;\"\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace dcts
