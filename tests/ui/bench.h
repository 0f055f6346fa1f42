#pragma once

#include <QCoreApplication>
#include <QWidget>
#include <algorithm>
#include <functional>

#include "base/error.h"

namespace dcts::ui {

/// Calls `painting` before each paint of a widget.
class PaintWatch : public QObject {
 public:
  PaintWatch(QWidget* widget, std::function<void()> painting) : painting_(std::move(painting)) {
    widget->installEventFilter(this);
  }

  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::Paint) painting_();
    return false;
  }

 private:
  std::function<void()> painting_;
};

inline void waitUntil(const std::function<bool()>& condition) {
  while (!condition()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

inline std::string spreadOf(std::vector<double> milliseconds) {
  std::ranges::sort(milliseconds);
  const auto at = [&](double share) {
    return qRound(milliseconds.at(size_t(share * double(milliseconds.size() - 1))));
  };
  return text("median ", at(0.5), " ms, 95% within ", at(0.95), " ms, longest ", at(1), " ms");
}

}  // namespace dcts::ui
