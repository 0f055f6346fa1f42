#pragma once

// Small parts that every panel is built from. Each takes the accessible name that it needs.

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <functional>
#include <initializer_list>

#include "ui/theme/style.h"
#include "ui/theme/theme.h"

namespace dcts::ui {

enum class Type { Body, Strong, Note, Heading, Figure };

QFont fontOf(Type type);
/// Shows its text as it is, never as rich text. Notes wrap.
QLabel* label(const QString& text = {}, Type type = Type::Body);
/// A one-pixel rule.
QWidget* rule(Qt::Orientation orientation = Qt::Horizontal);
/// A vertical rule as high as its row.
QWidget* columnEdge();

QPushButton* button(const QString& text, const QString& iconName = {}, Look look = Look::Plain);
QPushButton* iconButton(const QString& name, const QString& iconName, Look look = Look::Quiet);
/// Follows the action's name, icon and state, and triggers it. Without `text` it shows the icon alone.
QPushButton* actionButton(QAction* action, const QString& text = {}, Look look = Look::Quiet);
QComboBox* comboBox(const QString& name, const QStringList& entries);

/// One part of a row or column: a widget, a layout, a gap in pixels, or kStretch.
class Part {
 public:
  Part(QWidget* widget, int stretch = 0) : widget_(widget), amount_(stretch) {}
  Part(QLayout* layout, int stretch = 0) : layout_(layout), amount_(stretch) {}
  constexpr Part(int gap) : amount_(gap) {}
  void addTo(QBoxLayout& box) const;

 private:
  QWidget* widget_ = nullptr;
  QLayout* layout_ = nullptr;
  int amount_;
};
inline constexpr Part kStretch{-1};

QBoxLayout* row(std::initializer_list<Part> parts, int spacing = space::kTight);
QBoxLayout* column(std::initializer_list<Part> parts, int spacing = space::kTight);
/// A widget around a layout, so that the whole can be hidden.
QWidget* group(QLayout* layout, const QMargins& margins = {});
/// Scrolls `content` vertically when the window is too low for it.
QWidget* scrolling(QWidget* content);

}  // namespace dcts::ui
