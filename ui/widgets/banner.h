#pragma once

#include <QWidget>
#include <functional>
#include <vector>

class QBoxLayout;
class QLabel;

namespace dcts::ui {

/// Shows the newest message as plain text. Dismissing it uncovers any earlier notice.
class Banner : public QWidget {
  Q_OBJECT

 public:
  /// A button's text, and what it does.
  using Answer = std::pair<QString, std::function<void()>>;

  Banner();

  /// Replaces an earlier error. `message` names the cause and the way out.
  void showError(const QString& message);
  void showNotice(const QString& message);
  /// A notice that replaces an earlier remark, and goes with clearError().
  void showRemark(const QString& message);
  /// A notice with buttons. Pressing one dismisses it.
  void showOffer(const QString& message, std::vector<Answer> answers);
  /// For when the person has moved on from what failed.
  void clearError();
  /// Empty while hidden.
  QString message() const;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  enum class Kind { Error, Notice, Remark };
  struct Message {
    QString text;
    Kind kind;
    std::vector<Answer> answers = {};
  };

  void dismiss();
  void refresh();

  QLabel* text_;
  QBoxLayout* answers_;
  std::vector<Message> messages_;
};

}  // namespace dcts::ui
