#pragma once

// Format 1 kept a batch's records in the hidden directory .dcts-batch, among its outputs.

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace dcts {

/// Moves the records in `directory`/.dcts-batch to the user's data directory. A record that cannot be read
/// stays there, and adds a message to `warnings`. Throws Error if the data directory cannot be written.
void importLegacyManifest(const std::filesystem::path& directory, std::vector<std::string>& warnings);

/// Returns the settings as format 1 hashed them, given the current ones and their defaults.
nlohmann::ordered_json toLegacySettings(const nlohmann::ordered_json& settings,
                                        const nlohmann::ordered_json& defaults);

}  // namespace dcts
