#include "engine/formats/diffusers_config.h"

#include <fstream>

#include "base/error.h"
#include "engine/formats/json.h"

namespace dcts {

DiffusersConfig::DiffusersConfig(const std::filesystem::path& file) : name_(file.filename()) {
  constexpr uintmax_t kMostBytes = 1 << 20;
  std::error_code failure;
  const uintmax_t bytes = std::filesystem::file_size(file, failure);
  if (failure) throw Error(text("it needs the ", name_, " that was published with it, in the same folder"));
  if (bytes <= kMostBytes) try {
      settings_ = parseJson(text(std::ifstream(file).rdbuf()));
    } catch (const std::exception&) {
      settings_ = nullptr;
    }
  if (!settings_.is_object()) throw Error(text("its ", name_, " is not a JSON object of settings"));
}

void DiffusersConfig::expect(const nlohmann::json& supported) const {
  for (const auto& [key, value] : supported.items())
    if (settings_.value(key, value) != value) refuse(key);
}

void DiffusersConfig::refuse(const std::string& key) const {
  constexpr size_t kLongestShown = 200;
  if (!settings_.contains(key)) throw Error(text("its ", name_, " does not state ", key));
  throw Error(text("its ", name_, " sets ", key, " to ",
                   settings_[key].dump(-1, ' ', true).substr(0, kLongestShown), ", which is not supported"));
}

}  // namespace dcts
