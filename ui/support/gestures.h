#pragma once

// What keys, the wheel and the focus mean in every view.

#include <QKeyEvent>
#include <QWidget>
#include <cmath>

namespace dcts::ui {

/// The share of a view that an arrow key pans or wipes by.
inline constexpr double kKeyStride = 0.05;

/// (0, 0) for any key but an arrow.
inline QPoint arrowDirection(int key) {
  return {int(key == Qt::Key_Right) - int(key == Qt::Key_Left),
          int(key == Qt::Key_Down) - int(key == Qt::Key_Up)};
}

inline double wheelZoom(const QWheelEvent& event) {
  return std::pow(1.25, event.angleDelta().y() / 120.0);
}

/// A focus ring shows only once the keyboard has moved the focus.
inline bool showsFocus(const QWidget& widget) {
  return widget.hasFocus() && widget.window()->testAttribute(Qt::WA_KeyboardFocusChange);
}

}  // namespace dcts::ui
