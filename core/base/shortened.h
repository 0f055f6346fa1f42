#pragma once

#include <string>
#include <string_view>

namespace dcts {

/// A message without its middle, if it quotes too much of a damaged file.
inline std::string shortened(std::string_view message) {
  constexpr size_t kKept = 200;
  if (message.size() <= 3 * kKept) return std::string(message);
  return std::string(message.substr(0, kKept)).append(" … ").append(message.substr(message.size() - kKept));
}

}  // namespace dcts
