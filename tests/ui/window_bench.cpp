// Times the Restore workspace and its files in a real window: docs/window.md has the command and the figures.

#include <QApplication>
#include <QElapsedTimer>
#include <QFileInfo>
#include <QLabel>
#include <iostream>

#include "bench.h"
#include "driver.h"
#include "ui/restore/shared.h"
#include "ui/widgets/wipe_view.h"

namespace dcts::ui {
namespace {

/// Prints how long `work` takes, and the longest that the window's thread is blocked in it.
void timeWork(const std::string& name, const std::function<void()>& work) {
  QElapsedTimer total, gap;
  qint64 longest = 0;
  QTimer pulse;
  pulse.setTimerType(Qt::PreciseTimer);
  pulse.callOnTimeout([&] { longest = std::max(longest, gap.restart()); });
  total.start();
  gap.start();
  pulse.start(2);
  work();
  std::cout << name << ": " << total.elapsed() << " ms; longest block " << std::max(longest, gap.elapsed())
            << " ms" << std::endl;
}

void setKappa(Driver& user, double kappa) {
  user.session.edit("kappa", [=](Setup& setup) { setup.settings.kappa = kappa; });
}

/// From a change of κ until the new run's first estimate is painted.
void timeMoves(Driver& user, const QString& task) {
  user.click(task);
  if (!user.settle()) qFatal("The run did not end.");
  bool painted = false;
  const PaintWatch watch(user.window.findChild<RestoreWorkspace*>()->findChild<WipeView*>(), [&] {
    const FramePointer& frame = user.session.playback().shown();
    painted = painted || (frame && frame->step > 0 && frame->step < frame->steps);
  });
  std::vector<double> times;
  timeWork(task.toStdString(), [&] {
    for (int move = 0; move < 16; ++move) {
      QElapsedTimer timer;
      timer.start();
      painted = false;
      setKappa(user, 0.3 + 0.05 * move);
      waitUntil([&] { return painted; });
      times.push_back(double(timer.nsecsElapsed()) / 1e6);
      waitUntil([&] { return !user.session.runner().running() && !user.session.playback().playing(); });
    }
  });
  std::cout << "  a move to its first estimate: " << spreadOf(times) << std::endl;
}

void timeProject(Driver& user, const QString& path) {
  const auto runs = [&] { return user.window.shared().history.data().runs.size(); };
  const auto status = [&] { return user.find<QLabel>("Project")->text(); };
  setKappa(user, 2);
  if (!user.settle()) qFatal("The run did not end.");
  QTest::qWait(300);  // until the history has the run
  user.press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier);
  timeWork(text("Saving a project of ", runs(), " runs"), [&] {
    if (!QFile::exists(path)) user.chooseFile(path);
    waitUntil([&] { return status().endsWith(", saved"); });
  });
  const QString copy = QString(path).replace(".dcts", QString("-%1.dcts").arg(runs()));
  QFile::copy(path, copy);
  timeWork(text("Opening it, ", QFileInfo(copy).size() / 1'000'000, " MB"), [&] {
    user.drop(copy);
    waitUntil([&] { return status().contains(QFileInfo(copy).completeBaseName()); });
  });
}

}  // namespace
}  // namespace dcts::ui

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace dcts::ui;
  const QApplication application(argc, argv);
  const Home home;
  Driver user;
  timeProject(user, home.file("a.dcts"));
  for (const char* task : {"Upscale", "Deblur", "Colorize"}) timeMoves(user, task);
  timeProject(user, home.file("a-1.dcts"));
  user.press(Qt::Key_S, Qt::ControlModifier);
  timeWork("Saving the result", [&] {
    user.chooseFile(home.file("result.png"));
    waitUntil([&] { return QFile::exists(home.file("result.png")); });
  });
}
