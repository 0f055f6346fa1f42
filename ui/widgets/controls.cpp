#include "ui/widgets/controls.h"

#include <QAction>
#include <QApplication>
#include <QScrollArea>

#include "ui/support/convert.h"
#include "ui/theme/icons.h"

namespace dcts::ui {
namespace {

/// Asks for the height of its content, which QScrollArea caps and does not follow.
class FittingArea : public QScrollArea {
 public:
  QSize sizeHint() const override { return widget()->sizeHint(); }

 protected:
  bool viewportEvent(QEvent* event) override {
    if (event->type() == QEvent::LayoutRequest) updateGeometry();
    return QScrollArea::viewportEvent(event);
  }
};

QBoxLayout* boxOf(QBoxLayout::Direction direction, std::initializer_list<Part> parts, int spacing) {
  auto* box = new QBoxLayout(direction);
  box->setContentsMargins({});
  box->setSpacing(spacing);
  for (const Part& part : parts) part.addTo(*box);
  return box;
}

}  // namespace

QFont fontOf(Type type) {
  QFont font = QApplication::font();
  if (type == Type::Note) font.setPixelSize(12);
  if (type == Type::Figure) font.setPixelSize(16);
  if (type == Type::Heading) {
    font.setPixelSize(11);
    font.setCapitalization(QFont::AllUppercase);
    font.setLetterSpacing(QFont::AbsoluteSpacing, 0.7);
  }
  if (type != Type::Body && type != Type::Note) font.setWeight(QFont::DemiBold);
  return font;
}

QLabel* label(const QString& text, Type type) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setFont(fontOf(type));
  label->setWordWrap(type == Type::Note);
  if (type == Type::Note || type == Type::Heading) label->setForegroundRole(QPalette::PlaceholderText);
  return label;
}

QWidget* rule(Qt::Orientation orientation) {
  auto* line = new QWidget;
  line->setBackgroundRole(QPalette::Mid);
  line->setAutoFillBackground(true);
  if (orientation == Qt::Horizontal)
    line->setFixedHeight(1);
  else
    line->setFixedSize(1, kIconSide);
  return line;
}

QWidget* columnEdge() {
  QWidget* edge = rule(Qt::Vertical);
  edge->setMaximumHeight(QWIDGETSIZE_MAX);
  return edge;
}

QPushButton* button(const QString& text, const QString& iconName, Look look) {
  auto* button = new QPushButton(iconName.isEmpty() ? QIcon() : icon(iconName), text);
  button->setAccessibleName(QString(text).remove("…"));
  button->setAutoDefault(false);
  if (look == Look::Primary || look == Look::Tab) button->setFont(fontOf(Type::Strong));
  setLook(button, look);
  return button;
}

QPushButton* iconButton(const QString& name, const QString& iconName, Look look) {
  QPushButton* made = button({}, iconName, look);
  made->setAccessibleName(name);
  made->setToolTip(name);
  made->setFixedWidth(kControlHeight);
  return made;
}

QPushButton* actionButton(QAction* action, const QString& text, Look look) {
  QPushButton* made = text.isEmpty() ? iconButton({}, {}, look) : button(text, {}, look);
  const auto follow = [made, action] {
    const QString keys = action->shortcut().toString(QKeySequence::NativeText);
    made->setAccessibleName(action->iconText().remove("…"));
    made->setToolTip(literalTip(made->accessibleName() + (keys.isEmpty() ? "" : " (" + keys + ")")));
    made->setIcon(action->icon());
    made->setEnabled(action->isEnabled());
  };
  follow();
  QObject::connect(action, &QAction::changed, made, follow);
  QObject::connect(made, &QPushButton::clicked, action, &QAction::trigger);
  return made;
}

QComboBox* comboBox(const QString& name, const QStringList& entries) {
  auto* box = new QComboBox;
  box->setAccessibleName(name);
  box->addItems(entries);
  return box;
}

void Part::addTo(QBoxLayout& box) const {
  if (widget_ != nullptr)
    box.addWidget(widget_, amount_);
  else if (layout_ != nullptr)
    box.addLayout(layout_, amount_);
  else if (amount_ < 0)
    box.addStretch(1);
  else
    box.addSpacing(amount_);
}

QBoxLayout* row(std::initializer_list<Part> parts, int spacing) {
  return boxOf(QBoxLayout::LeftToRight, parts, spacing);
}

QBoxLayout* column(std::initializer_list<Part> parts, int spacing) {
  return boxOf(QBoxLayout::TopToBottom, parts, spacing);
}

QWidget* group(QLayout* layout, const QMargins& margins) {
  auto* widget = new QWidget;
  layout->setContentsMargins(margins);
  widget->setLayout(layout);
  return widget;
}

QWidget* scrolling(QWidget* content) {
  auto* area = new FittingArea;
  area->setWidget(content);
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  area->setFocusPolicy(Qt::NoFocus);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  return area;
}

}  // namespace dcts::ui
