#include "ui/support/errand.h"

namespace dcts::ui {

void Errand::start(std::function<void(const Context&)> work) {
  stop();
  const std::optional<Prior>& prior = runner_.prior();
  if (!prior) return emit failed("No prior is loaded. Choose one at the top right.");
  cancel_ = {};
  running_ = true;
  // Through the runner, which outlives the thread. The token tells whether this errand still does.
  const auto post = [runner = &runner_, cancel = cancel_.get_token()](std::function<void()> call) {
    const auto unlessCancelled = [cancel, call = std::move(call)] {
      if (!cancel.stop_requested()) call();
    };
    QMetaObject::invokeMethod(runner, unlessCancelled, Qt::QueuedConnection);
  };
  const auto perform = [post, work = std::move(work)](Engine& engine, const std::stop_token& stop) {
    work({engine, stop, post});
  };
  const auto end = [this, post](const std::optional<std::string>& failure) {
    post([this, failure] {
      running_ = false;
      if (failure) emit failed(QString::fromStdString(*failure));
      emit ended();
    });
  };
  runner_.worker_.add({prior->source, perform, end, cancel_.get_token()});
}

void Errand::stop() {
  cancel_.request_stop();
  running_ = false;
}

}  // namespace dcts::ui
