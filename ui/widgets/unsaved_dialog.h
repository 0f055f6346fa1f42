#pragma once

#include <functional>

#include "ui/widgets/controls.h"
#include "ui/widgets/dialog.h"

namespace dcts::ui {

/// Asks what is to become of unsaved work. Cancel calls neither function. It deletes itself.
class UnsavedDialog : public Dialog {
  Q_OBJECT

 public:
  struct Words {
    QString question, note, saveButton;
  };

  UnsavedDialog(const Words& words, const std::function<void()>& save, const std::function<void()>& discard,
                QWidget* parent);

  /// Adds a second way to save.
  void addAlternative(const QString& text, const std::function<void()>& save);

 private:
  QPushButton* makeAnswer(const QString& text, Look look, const std::function<void()>& action);

  QBoxLayout* buttons_;
};

}  // namespace dcts::ui
