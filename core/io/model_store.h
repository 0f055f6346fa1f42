#pragma once

// Models from the Hugging Face hub, on this computer. Failures are thrown as Error.

#include <optional>
#include <vector>

#include "io/download.h"

namespace dcts {

struct HubModel {
  std::string name;  ///< of its folder in the store
  std::string repo;
  std::string weights;
  int64_t bytes = 0;
  std::string sha256;
  std::vector<std::string> configs = {};  ///< JSON files that must lie beside the weights
  std::string revision = "main";          ///< a commit hash, or a branch
};

/// dcts/models in the person's data folder.
std::filesystem::path modelStoreFolder();

/// Weights of the right size with their configs beside them, in the store or else in the Hugging Face cache.
std::optional<std::filesystem::path> findModel(const HubModel& model);
/// Makes findModel() give the published file, fetching only what is missing or damaged.
void installModel(const HubModel& model, const DownloadObserver& observer = {},
                  const Patience& patience = {});
/// Throws Error unless the model is here and is the published file. `name` is what "dcts models get" calls
/// it.
void verifyModel(const HubModel& model, std::string_view name);
/// Deletes the model from the store, with any partial download, and says whether there was any.
bool removeModel(const HubModel& model);

}  // namespace dcts
