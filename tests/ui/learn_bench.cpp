// Times Learn in a real window: docs/learn.md has the command and the figures.

#include <QApplication>
#include <QElapsedTimer>
#include <QSlider>
#include <iostream>
#include <random>

#include "bench.h"
#include "learn_driver.h"

namespace dcts::ui {
namespace {

/// A mouse that reports 250 times a second moves a Gaussian in circles. Only frames with new particles count.
void timeDrag(LearnDriver& user, int innerSteps) {
  constexpr double kSeconds = 3;
  auto* view = user.find<PlaneView>("Particles");
  user.click(QString("M = %1").arg(innerSteps));
  waitUntil([&] { return user.lab.settled() && !user.lab.playing(); });
  std::vector<double> gaps;
  QElapsedTimer total, gap;
  const PaintWatch watch(view, [&, last = user.lab.slide().outcome]() mutable {
    if (std::exchange(last, user.lab.slide().outcome) == user.lab.slide().outcome) return;
    gaps.push_back(double(gap.nsecsElapsed()) / 1e6);
    gap.start();
  });
  const plane::Point centre = user.lab.scene().blobs[0].centre;
  QTimer mouse;
  mouse.setTimerType(Qt::PreciseTimer);
  mouse.callOnTimeout([&] {
    const QPointF place = view->placeOf(centre + plane::Point::heading(double(total.elapsed()) / 150) * 0.7);
    QMouseEvent move(QEvent::MouseMove, place, view->mapToGlobal(place), Qt::NoButton, Qt::LeftButton, {});
    QCoreApplication::sendEvent(view, &move);
  });
  QTest::mousePress(view, Qt::LeftButton, {}, view->placeOf(centre).toPoint());
  total.start();
  gap.start();
  mouse.start(4);
  waitUntil([&] { return total.hasExpired(qint64(1000 * kSeconds)); });
  QTest::mouseRelease(view, Qt::LeftButton);
  std::cout << "Dragging, M = " << innerSteps << ": " << qRound(double(gaps.size()) / kSeconds)
            << " frames a second; between frames " << spreadOf(gaps) << std::endl;
}

/// From a move of the sliders to a random step until its pictures are painted, once the run is computed.
void timeScrubs(LearnDriver& user, const QString& task) {
  user.pick("Task", task);
  user.pick("Preset", "paper");
  if (!user.arrive()) qFatal("The step was not reached.");
  user.press(Qt::Key_R, Qt::ControlModifier);
  const Trace& trace = *user.scrubber.trace();
  waitUntil([&] { return !user.scrubber.working(); });
  bool painted = false;
  const PaintWatch watch(user.find<StepView>("Opened step"), [&] { painted = user.scrubber.shown(); });
  std::mt19937 random(1);
  std::vector<double> times;
  while (times.size() < 40) {
    const auto place = learn::StepPlace::of(trace.job().settings, int(random() % trace.steps()));
    if (place == user.scrubber.place()) continue;
    QElapsedTimer timer;
    timer.start();
    painted = false;
    user.scrubber.goTo(place);
    waitUntil([&] { return painted; });
    times.push_back(double(timer.nsecsElapsed()) / 1e6);
  }
  std::cout << "Scrubbing, " << task.toStdString() << ": " << spreadOf(times) << "; a waypoint every "
            << trace.spacing() << " steps, " << trace.bytes() / 1'000'000 << " MB held" << std::endl;
}

}  // namespace
}  // namespace dcts::ui

/// The arguments are the tasks to scrub, as the window names them.
int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace dcts::ui;
  const QApplication application(argc, argv);
  const Home home;
  LearnDriver user;
  waitUntil([&] { return user.session.finished().has_value(); });
  for (const int innerSteps : {8, 32}) timeDrag(user, innerSteps);
  user.click("One step");
  for (const QString& task : QApplication::arguments().mid(1)) timeScrubs(user, task);
}
