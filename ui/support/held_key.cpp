#include "ui/support/held_key.h"

#include <QApplication>
#include <QKeyEvent>

namespace dcts::ui {
namespace {

// The key's release must be seen, so it is no shortcut.
class HeldKey : public QObject {
 public:
  HeldKey(QWidget* view, Qt::Key key, std::function<void(bool)> changed)
      : QObject(view), view_(view), key_(key), changed_(std::move(changed)) {}

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override {
    const QEvent::Type type = event->type();
    // After either of these, the release may never come here.
    if ((type == QEvent::Hide && watched == view_) ||
        (type == QEvent::WindowDeactivate && watched == view_->window()))
      hold(false);
    if (type != QEvent::KeyPress && type != QEvent::KeyRelease) return false;
    const auto* widget = qobject_cast<QWidget*>(watched);
    if (widget == nullptr || !view_->isVisible() || widget->window() != view_->window()) return false;
    const auto* key = static_cast<QKeyEvent*>(event);
    const bool pressed = type == QEvent::KeyPress;
    if (key->key() != key_ || (pressed && widget->inherits("QLineEdit"))) return false;
    if (!key->isAutoRepeat()) hold(pressed);
    return true;
  }

 private:
  void hold(bool held) {
    if (std::exchange(held_, held) != held) changed_(held);
  }

  QWidget* view_;
  Qt::Key key_;
  std::function<void(bool)> changed_;
  bool held_ = false;
};

}  // namespace

void watchHeldKey(QWidget* view, Qt::Key key, std::function<void(bool)> changed) {
  qApp->installEventFilter(new HeldKey(view, key, std::move(changed)));
}

}  // namespace dcts::ui
