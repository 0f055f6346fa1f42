#pragma once

#include <nlohmann/json.hpp>

namespace dcts {

/// Throws Error for JSON that would overflow the stack, or take too much time or memory. Its objects may have
/// `mostKeys` each.
void requireModestJson(std::string_view json, size_t mostKeys);

/// For all JSON that comes from a file. Throws as the above, and as the library does for bad syntax.
template <class Json = nlohmann::json>
Json parseJson(std::string_view json) {
  constexpr bool kSearchesEveryKey = std::is_same_v<Json, nlohmann::ordered_json>;
  requireModestJson(json, kSearchesEveryKey ? 200 : 1'000'000);
  return Json::parse(json);
}

}  // namespace dcts
