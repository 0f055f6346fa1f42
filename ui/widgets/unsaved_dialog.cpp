#include "ui/widgets/unsaved_dialog.h"

namespace dcts::ui {

UnsavedDialog::UnsavedDialog(const Words& words, const std::function<void()>& save,
                             const std::function<void()>& discard, QWidget* parent)
    : Dialog(parent) {
  setWindowTitle("Unsaved work");
  setAttribute(Qt::WA_DeleteOnClose);
  QLabel* heading = label(words.question, Type::Figure);
  heading->setWordWrap(true);
  QPushButton* discarding = makeAnswer("Don't save", Look::Plain, discard);
  QPushButton* cancelling = makeAnswer("Cancel", Look::Plain, {});
  QPushButton* saving = makeAnswer(words.saveButton, Look::Primary, save);
  buttons_ = row({discarding, kStretch, cancelling, saving});
  setLayout(column({heading, label(words.note, Type::Note), space::kTight, buttons_}));
  layout()->setContentsMargins(QMargins() + space::kWide);
  setMinimumWidth(460);
  saving->setDefault(true);
  saving->setFocus();
}

void UnsavedDialog::addAlternative(const QString& text, const std::function<void()>& save) {
  buttons_->insertWidget(buttons_->count() - 1, makeAnswer(text, Look::Plain, save));
}

QPushButton* UnsavedDialog::makeAnswer(const QString& text, Look look, const std::function<void()>& action) {
  QPushButton* answer = button(text, {}, look);
  connect(answer, &QPushButton::clicked, this, [this, action] {
    accept();
    if (action) action();
  });
  return answer;
}

}  // namespace dcts::ui
