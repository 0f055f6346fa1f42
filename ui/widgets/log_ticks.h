#pragma once

#include <QString>
#include <cmath>
#include <vector>

namespace dcts::ui {

using Ticks = std::vector<std::pair<double, QString>>;

/// At 1, 2 and 5 times a power of ten, or at the powers alone over a wide range.
inline Ticks roundLogTicks(double low, double high) {
  Ticks ticks;
  for (int power = -4; power <= 5; ++power)
    for (const int digit : {1, 2, 5})
      if (const double value = digit * std::pow(10, power);
          value >= low && value <= high && (digit == 1 || high / low < 150))
        ticks.emplace_back(value, QString::number(value));
  return ticks;
}

}  // namespace dcts::ui
