#pragma once

#include <QAction>
#include <QWidget>

#include "ui/theme/icons.h"

namespace dcts::ui {

/// An action whose `keys`, parted by "; ", work while `page` is on show. Its icon is for buttons, not menus.
inline QAction* keyedAction(QWidget* page, const QString& text, const QString& keys,
                            const QString& iconName = {}) {
  QAction* action = page->addAction(iconName.isEmpty() ? QIcon() : icon(iconName), text);
  action->setShortcuts(QKeySequence::listFromString(keys));
  action->setIconVisibleInMenu(false);
  return action;
}

}  // namespace dcts::ui
