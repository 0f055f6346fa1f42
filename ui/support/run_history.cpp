#include "ui/support/run_history.h"

namespace dcts::ui {

void RunHistory::keep(const RunRecord& record) {
  background_.run([record] { return stamped(record); }, [this](RunRecord made) { add(std::move(made)); },
                  [this](const QString& message) { emit failed(message); });
}

void RunHistory::replace(History history) {
  history_ = std::move(history);
  emit changed();
}

RecordPointer RunHistory::add(RunRecord record) {
  const RecordPointer latest = history_.runs.empty() ? nullptr : history_.runs.back();
  RecordPointer kept = history_.add(std::move(record));
  if (history_.runs.back() != latest) emit changed();
  return kept;
}

void RunHistory::remove(int number) {
  history_.remove(number);
  emit changed();
}

void RunHistory::setPinned(int number, bool pin) {
  history_.setPinned(number, pin);
  emit changed();
}

}  // namespace dcts::ui
