#include "common/progress_bar.h"

#include <unistd.h>

#include <algorithm>
#include <format>
#include <iostream>
#include <tuple>

namespace dcts {
namespace {

constexpr const char* kClearLine = "\r\033[K";
constexpr int kBarCells = 20;

}  // namespace

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (terminal_) std::cerr << kClearLine;
}

void ProgressBar::update(double fraction, const std::string& detail) {
  const auto now = Clock::now();
  if (!first_) std::tie(first_, started_) = std::pair(fraction, now);
  if (now - drawn_ < std::chrono::milliseconds(terminal_ ? 60 : 10'000)) return;
  drawn_ = now;
  fraction = std::clamp(fraction, 0.0, 1.0);
  std::ostringstream line;
  line << label_ << ' ';
  for (int cell = 0; cell < kBarCells; ++cell) line << (cell < int(fraction * kBarCells) ? "█" : "░");
  line << ' ' << int(100 * fraction) << '%';
  if (const double done = fraction - first_.value_or(0); done > 0) {
    const int left = int(std::chrono::duration<double>(now - started_).count() * (1 - fraction) / done);
    line << std::format("  {}:{:02} left", left / 60, left % 60);
  }
  if (!detail.empty()) line << "  " << detail;
  // Wrapping is off while the bar is drawn, so that a narrow terminal cuts it and does not scroll.
  std::cerr << (terminal_ ? kClearLine + ("\033[?7l" + line.str()) + "\033[?7h" : line.str() + '\n');
}

void ProgressBar::print(const std::string& line) {
  std::cerr << (terminal_ ? kClearLine : "") << line << '\n';
}

}  // namespace dcts
