#pragma once

#include <QWidget>
#include <functional>

namespace dcts::ui {

/// While `view` is on show, tells when `key` goes down and up, wherever in its window no text is typed.
void watchHeldKey(QWidget* view, Qt::Key key, std::function<void(bool held)> changed);

}  // namespace dcts::ui
