#pragma once

// Each asks without holding up the window, and starts where the last one ended. `chosen` is not called on
// Cancel.

#include <QStringList>
#include <functional>

class QWidget;

namespace dcts::ui {

using TakePath = std::function<void(const QString&)>;

void askToOpen(QWidget* parent, const QString& title, const QString& filter, const TakePath& chosen);
void askToOpenSeveral(QWidget* parent, const QString& title, const QString& filter,
                      const std::function<void(const QStringList&)>& chosen);
void askForFolder(QWidget* parent, const QString& title, const TakePath& chosen);
void askToSave(QWidget* parent, const QString& title, const QString& filter, const QString& suggestedName,
               const TakePath& chosen);

}  // namespace dcts::ui
