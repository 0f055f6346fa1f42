#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace dcts {

/// A bar with the time left, on standard error. Where that is no terminal, a line every ten seconds.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void update(double fraction, const std::string& detail = {});
  /// Prints a line that stays, above the bar.
  void print(const std::string& line);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool terminal_;
  Clock::time_point started_ = Clock::now();
  std::optional<double> first_;  ///< the fraction at the start, above 0 for work that resumes
  Clock::time_point drawn_ = started_;
};

}  // namespace dcts
