#pragma once

// The scores that need a download.

#include <span>
#include <string_view>

#include "io/model_store.h"

namespace dcts {

struct MetricModel {
  std::string_view name;
  std::string_view summary;
  std::string_view terms;
  std::vector<HubModel> parts;  ///< the smallest first, so that a refused download costs little

  int64_t bytes() const;
  /// The weights of each part, or none unless all are on this computer. Quick.
  std::vector<std::filesystem::path> files() const;
};

std::span<const MetricModel> metricModels();
/// Null if there is none.
const MetricModel* metricModelNamed(std::string_view name);

}  // namespace dcts
