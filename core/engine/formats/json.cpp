#include "engine/formats/json.h"

#include "base/error.h"

namespace dcts {

void requireModestJson(std::string_view json, size_t mostKeys) {
  constexpr size_t kMostBytes = 64 << 20, kMostValues = 4'000'000, kDeepest = 32;
  const auto require = [](bool modest) {
    if (!modest) throw Error("Its JSON is too large or too deeply nested.");
  };
  require(json.size() <= kMostBytes);
  std::vector<size_t> keys;  // of each list or object that is open
  size_t values = 0;
  bool quoted = false;
  for (size_t i = 0; i < json.size(); ++i) {
    const char letter = json[i];
    if (letter == '"') {
      quoted = !quoted;
    } else if (quoted) {
      if (letter == '\\') ++i;
    } else if (letter == '[' || letter == '{') {
      keys.push_back(0);
      require(keys.size() <= kDeepest && ++values <= kMostValues);
    } else if (keys.empty()) {
      continue;
    } else if (letter == ']' || letter == '}') {
      keys.pop_back();
    } else if (letter == ':') {
      require(++keys.back() <= mostKeys);
    } else if (letter == ',') {
      require(++values <= kMostValues);
    }
  }
}

}  // namespace dcts
