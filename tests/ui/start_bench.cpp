// Times the window's start, from before its process exists: docs/performance.md has the command.

#include <QApplication>
#include <QProcess>
#include <QSettings>
#include <chrono>
#include <iostream>

#include "driver.h"
#include "ui/widgets/wipe_view.h"

namespace dcts::ui {
namespace {

/// The same in every process.
qint64 clockMilliseconds() {
  using namespace std::chrono;
  return duration_cast<milliseconds>(steady_clock::now().time_since_epoch()).count();
}

class StartWatch : public QObject {
 public:
  StartWatch(const MainWindow& window, qint64 start)
      : session_(window.findChild<RestoreWorkspace*>()->session()), start_(start) {
    window.findChild<RestoreWorkspace*>()->findChild<WipeView*>()->installEventFilter(this);
  }

  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() != QEvent::Paint) return false;
    const FramePointer& frame = session_.playback().shown();
    const std::array reached{true, frame != nullptr, frame != nullptr && frame->step > 0};
    constexpr std::array kNames{"window", "first picture", "first estimate"};
    for (; next_ < reached.size() && reached[next_]; ++next_)
      std::cout << kNames[next_] << ' ' << clockMilliseconds() - start_ << " ms (" << std::clock() / 1000
                << " of CPU)  ";
    if (next_ == reached.size()) QCoreApplication::exit();
    return false;
  }

 private:
  Session& session_;
  qint64 start_;
  size_t next_ = 0;
};

}  // namespace
}  // namespace dcts::ui

/// Starts itself five times, and passes the time of each start.
int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace dcts::ui;
  const QApplication application(argc, argv);
  if (argc == 1) {
    for (int run = 0; run < 5; ++run)
      if (QProcess::execute(QApplication::applicationFilePath(), {QString::number(clockMilliseconds())}) != 0)
        return 1;
    return 0;
  }
  const Home home;
  QSettings().clear();  // as at a first start
  MainWindow window;
  const StartWatch watch(window, QApplication::arguments()[1].toLongLong());
  window.show();
  QApplication::exec();
  std::cout << '\n';
}
