// Seeded random actions during runs. With DCTS_TEST_FULL set, there are 5,000.

#include <malloc.h>

#include <QDialog>
#include <QPushButton>
#include <QSlider>
#include <random>

#include "base/atomic_file.h"
#include "driver.h"
#include "io/qt_types.h"
#include "jobs/face.h"
#include "jobs/measurement_archive.h"
#include "jobs/synthesize.h"
#include "ui/priors/prior_dialog.h"
#include "ui/restore/shared.h"
#include "ui/widgets/tile.h"

namespace dcts::ui {
namespace {

double megabytesInUse() {
  const auto heap = mallinfo2();
  return double(heap.uordblks + heap.hblkhd) / 1e6;
}

/// Notes the session's run just before each of the runner's events, whose handling may start the next run.
class RunWatch : public QObject {
 public:
  explicit RunWatch(const Session& session) : session_(session) {}

  bool eventFilter(QObject* /*runner*/, QEvent* /*event*/) override {
    run = session_.run();
    return false;
  }

  std::optional<Session::Run> run;

 private:
  const Session& session_;
};

class Storm : public Driver {
 public:
  explicit Storm(const Home& home) {
    const Image& face = samples()[1].image;
    files_ = {home.file("face.png"), home.file("photo.jpg"), home.file("gray.npz"),
              home.write("cut.png", "\x89PNG\r\n\x1a\n")};
    writeImage(toPath(files_[0]), toQImage(face));
    writeImage(toPath(files_[1]), toQImage(face).copy(-20, -20, 320, 300));
    writeAtomically(toPath(files_[2]), encodeNpz(toArchive(synthesize(face, {Task::Colorize}, 0.05, 1))));
    priors_ = {
        findPrior(),
        findPrior(
            home.write("copy.safetensors", contentsOf(toQString(findPrior().source.file))).toStdString())};
    window.shared().runner.installEventFilter(&listening_);
    QObject::connect(&session.runner(), &Runner::frameArrived, &listening_,
                     [this](const FramePointer& frame) { note(frame); });
    QObject::connect(&session.playback(), &Playback::changed, &listening_, [this] { checkShown(); });
  }

  void act() {
    if (!session.runner().running() && below(2) == 0) session.restore();
    QTest::qWait(below(12));
    actionsInRuns += int(session.runner().running());
    const int choice = below(100);
    if (choice < 40) {
      slide();
    } else if (choice < 50) {
      clickAny({"Upscale", "Deblur", "Colorize", "Phase retrieval", "Inpaint", "New shake", "Factor 8"});
    } else if (choice < 60) {
      clickAny({"Run", "Compute", "One step", "More", "Back to the preset", "Try it", "Restore my photo"});
    } else if (choice < 72) {
      press(Qt::Key_Escape);
    } else if (choice < 80) {
      press(std::array{Qt::Key_J, Qt::Key_K, Qt::Key_L}[below(3)]);
    } else if (choice < 84) {
      press(below(2) == 0 ? Qt::Key_Z : Qt::Key_Y, Qt::ControlModifier);
    } else if (choice < 93) {
      click(std::array{"Restore", "Restore", "Restore", "Explore", "Learn"}[below(5)] +
            QString(" workspace"));
    } else if (choice < 97) {
      drop(files_[below(int(files_.size()))]);
    } else if (choice < 98) {
      window.findChild<PriorDialog*>()->useSaved(priors_[below(2)]);
    } else if (window.close()) {
      window.show();
    }
    while (auto* question = dialog<QDialog>()) question->reject();
    checkShown();
  }

  /// Runs what the storm has left at few steps, and holds the picture on show against an engine's own.
  void expectTheTrueResult() {
    stopEverything();
    session.edit("few steps", [](Setup& setup) {
      setup.settings.outerSteps = setup.settings.innerSteps = 2;
      setup.settings.sigmaMin = std::min(setup.settings.sigmaMin, setup.settings.sigmaMax);
    });
    session.restore();
    QVERIFY2(settle(), qPrintable(describeWait()));
    const Setup& setup = session.setup();
    const Picture expected = toPicture(restoreApart(*measurementOf(setup.problem), setup.settings));
    QVERIFY(psnr(toImage(find<Tile>("State")->image()), toImage(expected)) > 45);
  }

  /// The same state every time, without the runs and the undo steps that are kept on purpose.
  void comeToRest() {
    session.bringBack("rest", {{sampleInputs()[0]}});
    session.restore();
    QVERIFY(settle());
    session.history().clear();
    window.shared().history.replace({});
    QTest::qWait(200);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }

  int actionsInRuns = 0;
  int frames = 0;
  int staleFrames = 0;

 private:
  QString describeWait() {
    const Setup& setup = session.setup();
    return QString::fromStdString(text(keyOf(setup.problem.task()), ", L = ", setup.settings.outerSteps,
                                       ", running ", session.runner().running(), ", playing ",
                                       session.playback().playing(), ", waiting ", session.waitsForRestore(),
                                       ", step ", step(), ". ")) +
           banner();
  }

  int below(int limit) { return int(random_() % limit); }

  template <class Widget>
  Widget* anyUsable(const QStringList& names = {}) {
    auto widgets = window.findChildren<Widget*>();
    widgets.removeIf([&](const Widget* widget) {
      return !widget->isVisible() || !widget->isEnabled() ||
             !(names.isEmpty() || names.contains(widget->accessibleName()));
    });
    return widgets.isEmpty() ? nullptr : widgets[below(int(widgets.size()))];
  }

  void slide() {
    if (auto* slider = anyUsable<QSlider>())
      QTest::mouseClick(slider, Qt::LeftButton, {}, {below(slider->width()), slider->height() / 2});
  }

  void clickAny(const QStringList& names) {
    if (auto* button = anyUsable<QAbstractButton>(names)) button->click();
  }

  void stopEverything() {
    for (const char* tab : {"Learn workspace", "Explore workspace", "Restore workspace"}) {
      click(tab);
      press(Qt::Key_Escape);
    }
    clickAny({"Try it"});
    session.stop();
    AWAIT(session.runner().ready());
  }

  /// A frame must be the next of the run that was started last.
  void note(const FramePointer& frame) {
    ++frames;
    const auto& run = listening_.run;
    const bool follows = frame->step == 0 || frame->step == lastStep_ + 1 || frame->step == frame->steps;
    if (frame->step == 0) opened_ = run;
    staleFrames += int(!run || !opened_ || opened_->setup != run->setup || !follows ||
                       frame->steps != run->setup.settings.outerSteps);
    lastStep_ = frame->step;
    std::erase_if(subjects_, [](const auto& entry) { return entry.first.expired(); });
    if (run) subjects_[frame] = {run->setup.problem.input.get(), run->setup.problem.task()};
  }

  /// The frame on show must be of the input and the task on show.
  void checkShown() {
    const Problem& shown = session.scene().problem;
    if (const auto found = subjects_.find(session.playback().shown()); found != subjects_.end())
      staleFrames += int(found->second != std::pair(shown.input.get(), shown.task()));
  }

  std::mt19937 random_{1};
  QStringList files_;
  std::vector<Prior> priors_;
  std::optional<Session::Run> opened_;
  int lastStep_ = 0;
  std::map<std::weak_ptr<const Frame>, std::pair<const Input*, Task>, std::owner_less<>> subjects_;
  RunWatch listening_{session};
};

}  // namespace

class StormTest : public QObject {
  Q_OBJECT

 private slots:
  void leavesNoStaleFrameAndNoMemoryBehind() {
    constexpr int kActionsPerRound = 250;
    constexpr double kMostGrowth = 100;  // MB. Caches of plans, and other workspaces' results, come and go
    const int rounds = qEnvironmentVariableIsSet("DCTS_TEST_FULL") ? 20 : 2;
    const Home home;
    Storm storm(home);
    std::vector<double> megabytes;
    for (int round = 0; round < rounds; ++round) {
      for (int action = 0; action < kActionsPerRound; ++action) storm.act();
      QCOMPARE(storm.staleFrames, 0);
      storm.expectTheTrueResult();
      storm.comeToRest();
      if (QTest::currentTestFailed()) return;
      megabytes.push_back(megabytesInUse());
      qInfo("%d actions, %d in runs, %d frames, %.0f MB", (round + 1) * kActionsPerRound, storm.actionsInRuns,
            storm.frames, megabytes.back());
    }
    QVERIFY(storm.actionsInRuns > rounds * kActionsPerRound / 4 && storm.frames > 0);
    const auto middle = megabytes.begin() + rounds / 2;
    QVERIFY(*std::min_element(middle, megabytes.end()) <
            *std::max_element(megabytes.begin(), middle) + kMostGrowth);
    for (int action = 0; action < 20 || !storm.session.runner().running(); ++action)
      storm.act();  // ends in mid-run
  }
};

}  // namespace dcts::ui

QTEST_MAIN(dcts::ui::StormTest)
#include "storm_test.moc"
