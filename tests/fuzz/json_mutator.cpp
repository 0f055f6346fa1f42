// Changed bytes are seldom JSON, so most changes here are to one value.

#include <nlohmann/json.hpp>
#include <random>

extern "C" size_t LLVMFuzzerMutate(char* data, size_t size, size_t room);

extern "C" size_t LLVMFuzzerCustomMutator(char* data, size_t size, size_t room, unsigned seed) {
  using nlohmann::json;
  static const json kOdd = json::parse(
      R"([null, true, 0, 1, 2, -1, 0.5, 2147483647, -2147483648, 4294967296, 1e300, -1e300, 1e-300, "", "..", [], {},
          "deblur", "colorize", "phase", "dps", "noise", "cosine"])");
  std::minstd_rand random(seed);
  json root = json::parse(data, data + size, nullptr, false);
  if (!root.is_structured() || random() % 4 == 0) return LLVMFuzzerMutate(data, size, room);
  const auto anyValue = [&]() -> json& {
    json* value = &root;
    while (value->is_structured() && !value->empty() && (value == &root || random() % 12 != 0))
      value = &*std::next(value->begin(), random() % value->size());
    return *value;
  };
  json& changed = anyValue();
  if (changed.is_structured() && !changed.empty() && random() % 2 == 0)
    changed.erase(std::next(changed.begin(), random() % changed.size()));
  else
    changed = random() % 4 == 0 ? json(anyValue()) : kOdd[random() % kOdd.size()];
  return root.dump().copy(data, room);
}
