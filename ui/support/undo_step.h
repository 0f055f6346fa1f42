#pragma once

#include <QDeadlineTimer>
#include <QUndoCommand>
#include <functional>

namespace dcts::ui {

/// A change from one whole state to another. Changes of one name in quick succession, as in a drag, are
/// undone together. A stack holds steps of one State.
template <class State>
class UndoStep : public QUndoCommand {
 public:
  using Adopt = std::function<void(const State&)>;
  /// Whether a later change, to this state, may join the step.
  using Joins = std::function<bool(const State&)>;

  UndoStep(const QString& what, State before, State after, Adopt adopt, int openMilliseconds,
           Joins joins = {})
      : QUndoCommand(what),
        before_(std::move(before)),
        after_(std::move(after)),
        adopt_(std::move(adopt)),
        joins_(std::move(joins)),
        open_(openMilliseconds) {}

  void undo() override { adopt_(before_); }
  void redo() override { adopt_(after_); }
  int id() const override { return 1; }
  bool mergeWith(const QUndoCommand* command) override {
    const auto& next = *static_cast<const UndoStep*>(command);
    if (next.text() != text() || open_.hasExpired() || (joins_ && !joins_(next.after_))) return false;
    after_ = next.after_;
    open_ = next.open_;
    setObsolete(before_ == after_);
    return true;
  }

 private:
  State before_;
  State after_;
  Adopt adopt_;
  Joins joins_;
  QDeadlineTimer open_;
};

}  // namespace dcts::ui
