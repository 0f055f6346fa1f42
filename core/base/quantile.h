#pragma once

#include <algorithm>
#include <vector>

namespace dcts {

/// The value that this share of them lies below, or 0 of none. It reorders them.
inline float quantile(std::vector<float>& values, double share) {
  if (values.empty()) return 0;
  const auto place = values.begin() + std::ptrdiff_t(share * double(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace dcts
