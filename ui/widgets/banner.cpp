#include "ui/widgets/banner.h"

#include <QAccessible>
#include <QPainter>

#include "ui/theme/icons.h"
#include "ui/widgets/controls.h"

namespace dcts::ui {

Banner::Banner() : text_(label()), answers_(row({})) {
  text_->setWordWrap(true);
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  QPushButton* close = iconButton("Dismiss message", "close");
  connect(close, &QPushButton::clicked, this, &Banner::dismiss);
  setLayout(row({{text_, 1}, answers_, close}));
  layout()->setContentsMargins(space::kWide + kIconSide + space::kNormal, space::kHair, space::kTight,
                               space::kHair);
  hide();
}

void Banner::showError(const QString& message) {
  std::erase_if(messages_, [](const Message& old) { return old.kind == Kind::Error; });
  messages_.push_back({message, Kind::Error});
  refresh();
}

void Banner::showNotice(const QString& message) {
  showOffer(message, {});
}

void Banner::showRemark(const QString& message) {
  std::erase_if(messages_, [](const Message& old) { return old.kind == Kind::Remark; });
  messages_.push_back({message, Kind::Remark});
  refresh();
}

void Banner::showOffer(const QString& message, std::vector<Answer> answers) {
  std::erase_if(messages_, [&](const Message& old) { return old.text == message; });
  messages_.push_back({message, Kind::Notice, std::move(answers)});
  refresh();
}

void Banner::clearError() {
  if (std::erase_if(messages_, [](const Message& old) { return old.kind != Kind::Notice; }) > 0) refresh();
}

void Banner::dismiss() {
  if (!messages_.empty()) messages_.pop_back();
  refresh();
}

QString Banner::message() const {
  return messages_.empty() ? QString() : messages_.back().text;
}

void Banner::refresh() {
  text_->setText(message());
  while (const std::unique_ptr<QLayoutItem> old{answers_->takeAt(0)}) {
    old->widget()->hide();
    old->widget()->deleteLater();
  }
  for (const Answer& answer : messages_.empty() ? std::vector<Answer>() : messages_.back().answers) {
    QPushButton* choice = button(answer.first);
    connect(choice, &QPushButton::clicked, this, [this, act = answer.second] {
      dismiss();
      act();
    });
    answers_->addWidget(choice);
  }
  setAccessibleName(message());
  setVisible(!messages_.empty());
  update();
  QAccessibleEvent alert(this, QAccessible::Alert);
  if (!messages_.empty()) QAccessible::updateAccessibility(&alert);
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
  if (messages_.empty()) return;
  const bool error = messages_.back().kind == Kind::Error;
  const QColor tone = error ? theme().danger : theme().accent;
  QPainter painter(this);
  painter.fillRect(rect(), blend(theme().panel, tone, 0.16));
  paintIcon(painter, error ? "alert" : "info",
            QRect(space::kWide, (height() - kIconSide) / 2, kIconSide, kIconSide), tone);
}

}  // namespace dcts::ui
