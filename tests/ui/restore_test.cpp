#include <QAbstractSpinBox>
#include <QButtonGroup>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QSignalSpy>
#include <QSlider>
#include <set>

#include "base/metrics.h"
#include "driver.h"
#include "io/qt_types.h"
#include "jobs/face.h"
#include "jobs/project/project.h"
#include "jobs/synthesize.h"
#include "ui/restore/stored_setup.h"
#include "ui/support/convert.h"
#include "ui/support/held_key.h"
#include "ui/theme/theme.h"
#include "ui/widgets/tile.h"
#include "ui/widgets/wipe_view.h"

namespace dcts::ui {
namespace {

/// Starts the current setup afresh, and holds it before its end.
void holdMidRun(Driver& studio) {
  studio.press(Qt::Key_R, Qt::ControlModifier);
  studio.press(Qt::Key_K);
  AWAIT(studio.step() == 0);
  studio.click("Step forward");
  AWAIT(studio.step() == 1);
}

/// Of the middle of each, away from captions and the divider's grip.
double likeness(const QImage& painted, const QImage& picture) {
  const auto middle = [](const QImage& image) {
    return toImage(image.scaled(32, 32, Qt::IgnoreAspectRatio, Qt::SmoothTransformation).copy(4, 4, 24, 20));
  };
  return psnr(middle(painted), middle(picture));
}

}  // namespace

class RestoreTest : public QObject {
  Q_OBJECT

 private slots:
  void aHeldKeyEndsWhenItsViewIsHidden() {
    bool held = false;
    QWidget window;
    auto* view = new QWidget(&window);
    window.show();
    watchHeldKey(view, Qt::Key_B, [&held](bool now) { held = now; });
    QTest::keyPress(view, Qt::Key_B);
    QVERIFY(held);
    view->hide();
    QVERIFY(!held);
  }

  void theFirstStartRestoresASample() {
    const Home home;
    Driver studio;
    AWAIT(studio.session.finished() && !studio.session.playback().playing());
    const Image& face = samples()[0].image;
    const Image expected =
        restoreApart(synthesize(face, {}, 0.05, 0), preset("fast", Task::SuperResolution, 0.05));
    QVERIFY(psnr(studio.finished().result.image, expected) > 60);
    QVERIFY(psnr(expected, face) > 22);
    QVERIFY(psnr(toImage(studio.find<Tile>("State")->image()), expected) > 50);
    QVERIFY(std::abs(studio.find<QLabel>("PSNR")->text().chopped(3).toDouble() - psnr(expected, face)) <
            0.02);
    QCOMPARE(studio.session.playback().curves().psnr.size(), studio.session.setup().settings.outerSteps);
    Engine engine;
    engine.loadPrior(findPrior().source);
    QCOMPARE(studio.find<QLabel>("Device")->text().toStdString(), engine.description());
  }

  void aRunThatWasStoppedBeforeItBeganStaysStopped() {
    const Home home;
    Driver studio;
    QVERIFY(studio.settle());
    studio.session.edit("long",
                        [](Setup& setup) { setup.settings = {.outerSteps = 1000, .innerSteps = 32}; });
    // Stop comes while the measurement for a long run is still being made.
    Session& session = studio.session;
    bool stopped = false;
    const QObject listening;
    connect(&session, &Session::changed, &listening, [&] {
      if (session.scene().problem.seed != 5 || std::exchange(stopped, true)) return;
      session.stop();
      session.edit("short", [](Setup& setup) { setup.settings = {.outerSteps = 2}; });
    });
    for (const int seed : {5, 6}) session.edit("seed", [=](Setup& setup) { setup.problem.seed = seed; });
    session.restore();
    AWAIT(session.scene().problem.seed == 6);
    QVERIFY(!studio.session.runner().inLongRun());
  }

  void eachTaskMeasuresAndRestores() {
    const Home home;
    Driver studio;
    const auto measured = [&] { return studio.session.scene().measurement->y.shape(); };
    studio.click("Factor 8");
    studio.type("Noise", "0.1");
    QVERIFY(studio.settle());
    QCOMPARE(measured(), "3×32×32");
    QCOMPARE(studio.finished().run.recipe.noise, 0.1);

    studio.click("Deblur");
    QVERIFY(studio.settle());
    const Measurement blurred = *studio.session.scene().measurement;
    QVERIFY(psnr(studio.finished().result.image, samples()[0].image) > psnr(blurred.y, samples()[0].image));
    studio.click("New shake");
    AWAIT(studio.session.scene().measurement->op != blurred.op);

    studio.click("Colorize");
    QVERIFY(studio.settle());
    QCOMPARE(measured(), "1×256×256");
    QVERIFY(studio.finished().run.recipe.settings == preset("fast", Task::Colorize, 0.1));

    studio.click("Phase retrieval");
    studio.type("Outer steps", "2");
    studio.type("Oversampling", "4");
    QVERIFY(studio.settle());
    QCOMPARE(measured(), "3×512×512");
    QVERIFY(likeness(studio.wipe(), toQImage(studio.finished().result.image)) > 30);
  }

  void theBrushAddsToTheMaskAndIsKeptInAProject() {
    const Home home;
    Driver studio;
    studio.click("Inpaint");
    studio.click("Clear the scratches");
    studio.click("Scratch brush");
    auto* wipe = studio.find<WipeView>("Before and after");
    const QRect box = wipe->pictureBox();
    const auto place = [&](int x, int y) { return box.topLeft() + QPoint(x, y) * box.width() / kFaceSide; };
    QTest::mousePress(wipe, Qt::LeftButton, {}, place(80, 150));
    QTest::mouseMove(wipe, place(180, 150));
    QTest::mouseRelease(wipe, Qt::LeftButton, {}, place(180, 150));
    QVERIFY(studio.settle());
    const Measurement& measured = *studio.session.scene().measurement;
    const Image& mask = *patternOf(measured.op);
    QVERIFY(mask.at(0, 150, 130) == 1 && mask.at(0, 130, 130) == 0 && mask.at(0, 150, 200) == 0);
    QVERIFY(measured.y.at(0, 150, 130) == 0);
    QVERIFY(psnr(studio.finished().result.image, samples()[0].image) >
            psnr(measured.y, samples()[0].image) + 1);

    Project project;
    storeSetup(project, studio.session.setup());
    QVERIFY(setupIn(project) == studio.session.setup());
    studio.click("New box");
    storeSetup(project, studio.session.setup());
    QVERIFY(setupIn(project) == studio.session.setup());
  }

  void aSliderMoveInMidRunStartsAgainOnTheSameSeed() {
    const Home home;
    Driver studio;
    studio.type("Outer steps", "6");
    studio.type("Seed", "5");
    QVERIFY(studio.settle());
    const Session::Finished before = studio.finished();
    holdMidRun(studio);
    const QSignalSpy results(&studio.session.runner(), &Runner::finished);

    auto* kappa = studio.find<QSlider>("Measurement pull");
    QTest::mouseClick(kappa, Qt::LeftButton, {}, {8 + (kappa->width() - 16) / 3, 10});
    QVERIFY(studio.settle());
    Settings expected = before.run.recipe.settings;
    expected.kappa = studio.finished().run.recipe.settings.kappa;
    QVERIFY(std::abs(expected.kappa - 0.1) < 0.011);  // a third of the way from 0.01 to 10, in logarithms
    QCOMPARE(results.count(), 1);
    const Image& result = studio.finished().result.image;
    QVERIFY(psnr(result, restoreApart(*studio.session.scene().measurement, expected)) > 60);
    QVERIFY(psnr(result, before.result.image) < 50);
  }

  void aDragKeepsShowingFramesAndIsUndoneAsOne() {
    const Home home;
    Driver studio;
    studio.type("Outer steps", "3");
    QVERIFY(studio.settle());
    const Settings before = studio.session.setup().settings;
    auto* slider = studio.find<QSlider>("Source noise");
    QTest::mousePress(slider, Qt::LeftButton, {}, {20, 10});
    std::set<FramePointer> shown;
    for (int move = 0; move < 10000 && shown.size() < 5; ++move) {
      QTest::mouseMove(slider, {20 + 5 * (move % 30), 10});
      QTest::qWait(2);
      shown.insert(studio.session.playback().shown());
      QVERIFY(studio.step() > 0);
    }
    QCOMPARE(shown.size(), size_t(5));
    QTest::mouseMove(slider, {slider->width(), 10});
    QTest::mouseRelease(slider, Qt::LeftButton, {}, {slider->width(), 10});
    QVERIFY(studio.settle());
    QCOMPARE(studio.finished().run.recipe.settings.sigmaSrc, 20.0);

    studio.find<QAbstractSpinBox>("Seed")->setFocus();
    studio.press(Qt::Key_Z, Qt::ControlModifier);
    QVERIFY(studio.session.setup().settings == before);
    QCOMPARE(studio.find<QAbstractSpinBox>("Source noise")->text(), QString::number(before.sigmaSrc));
    studio.press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
    QCOMPARE(studio.session.setup().settings.sigmaSrc, 20.0);
  }

  void everyArrowKeyChangesASlider() {
    const Home home;
    Driver studio;
    studio.find<QSlider>("Outer steps")->setFocus();
    studio.press(Qt::Key_Home);
    for (int steps = 1; steps < 8; ++steps) {
      QCOMPARE(studio.session.setup().settings.outerSteps, steps);
      studio.press(Qt::Key_Right);
    }
    studio.click("Back to the preset");
    QVERIFY(studio.session.setup().settings == preset("fast", Task::SuperResolution, 0.05));
  }

  void pausesStepsAndScrubs() {
    const Home home;
    Driver studio;
    studio.type("Outer steps", "6");
    QVERIFY(studio.settle());
    const Image unpaused = studio.finished().result.image;
    holdMidRun(studio);
    QTest::qWait(400);
    QCOMPARE(studio.step(), 1);
    QVERIFY(studio.session.runner().running() && studio.session.playback().latestStep() < 6);
    const QImage first = studio.find<Tile>("State")->image();
    studio.press(Qt::Key_L);
    AWAIT(studio.step() == 2);
    QVERIFY(studio.find<Tile>("State")->image() != first);
    studio.click("Step back");
    QCOMPARE(studio.find<Tile>("State")->image(), first);
    studio.click("Play");
    QVERIFY(studio.settle());
    QVERIFY(studio.finished().result.image == unpaused);

    auto* timeline = studio.find<QSlider>("Timeline");
    QTest::mouseClick(timeline, Qt::LeftButton, {}, timeline->rect().center());
    QCOMPARE(studio.step(), 3);
  }

  void aLongRunWaitsAndOnlyStopEndsIt() {
    const Home home;
    Driver studio;
    QVERIFY(studio.settle());
    const Image last = studio.finished().result.image;
    studio.type("Inner steps", "32");
    studio.type("Outer steps", "1000");
    AWAIT(studio.session.waitsForRestore());
    QVERIFY(!studio.session.runner().running());
    QVERIFY(studio.find<QLabel>("Status")->text().startsWith("32000 calls, about"));

    studio.click("Restore");
    AWAIT(studio.session.playback().shown()->steps == 1000);
    studio.type("Outer steps", "2");
    studio.click("Colorize");
    studio.press(Qt::Key_R, Qt::ControlModifier);
    const int reached = studio.step();
    AWAIT(studio.step() > reached);
    QCOMPARE(studio.session.playback().shown()->steps, 1000);
    QCOMPARE(studio.session.scene().measurement->op.task, Task::SuperResolution);

    studio.press(Qt::Key_Escape);
    AWAIT(studio.session.scene().measurement->op.task == Task::Colorize);
    QVERIFY(!studio.session.runner().running());
    const QSignalSpy frames(&studio.session.runner(), &Runner::frameArrived);
    QTest::qWait(400);
    QCOMPARE(frames.count(), 0);
    QVERIFY(studio.finished().result.image == last);
    studio.click("Restore");
    QVERIFY(studio.settle());
    QCOMPARE(studio.finished().run.recipe.op.task, Task::Colorize);
  }

  void aTaskChosenDuringALongRunShowsWhenThatHasEnded() {
    const Home home;
    Driver studio;
    QVERIFY(studio.settle());
    studio.type("Inner steps", "8");
    QVERIFY(studio.settle());
    const double secondsPerLevel =
        studio.session.expectedSeconds() / studio.session.setup().settings.outerSteps;
    const int levels = std::min(int(Runner::kLongSeconds / secondsPerLevel) + 2, 1000);
    studio.type("Outer steps", QString::number(levels));
    studio.click("Restore");
    if (!studio.session.runner().inLongRun()) QSKIP("No such run is long on this computer.");
    studio.click("Colorize");
    AWAIT(studio.session.scene().measurement->op.task == Task::Colorize);
    QVERIFY(studio.banner().contains("Save writes it") && studio.session.waitsForRestore());
    QCOMPARE(studio.finished().run.recipe.settings.outerSteps, levels);
  }

  void eachSamplerShowsItsOwnSliders() {
    const Home home;
    Driver studio;
    studio.click("More");
    for (const SamplerInfo& info : kSamplers) {
      studio.pick("Sampler", qt(info.label));
      QVERIFY(studio.session.setup().settings == preset("fast", Task::SuperResolution, 0.05, info.sampler));
      for (const Option& option : options()) {
        const auto shown = [&](const QAbstractSpinBox* box) {
          return box->isVisible() && box->accessibleName() == qt(option.label);
        };
        QCOMPARE(std::ranges::any_of(studio.window.findChildren<QAbstractSpinBox*>(), shown),
                 option.appliesTo(info.sampler));
      }
    }
    studio.pick("Sampler", "DDIM");
    studio.pick("Preset", "best");
    QVERIFY(studio.session.setup().settings == preset("best", Task::SuperResolution, 0.05, Sampler::Ddim));
    studio.type("Outer steps", "3");
    QVERIFY(studio.settle());
    const Image apart = restoreApart(*studio.session.scene().measurement, studio.session.setup().settings);
    QVERIFY(psnr(studio.finished().result.image, apart) > 60);
  }

  void scoresTheResultAsEvaluateDoes() {
    const Home home;
    Driver studio;
    for (const char* sample : {"Eileen Collins", "Grace Hopper"}) {
      studio.click(sample);
      QVERIFY(studio.settle());
      const Image& result = studio.finished().result.image;
      const Image& face = studio.session.setup().problem.input->face;
      AWAIT(studio.find<QLabel>("SSIM")->text() != "–");
      QCOMPARE(studio.find<QLabel>("SSIM")->text(), QString::number(ssim(result, face), 'f', 3));
      QCOMPARE(studio.find<QLabel>("Detail")->text(), QString::number(fineDetail(result, face), 'f', 3));
    }
    QVERIFY(!studio.window.findChild<QLabel*>("LPIPS")->isVisible());
  }

  void closesInMidRunAndRemembersItsLayout() {
    const Home home;
    {
      Driver studio;
      studio.click("More");
      studio.click("Switch theme");
      studio.pick("Playing time", "Play in 5 s");
      studio.type("Inner steps", "32");
      studio.type("Outer steps", "1000");
      studio.click("Restore");
      AWAIT(studio.session.runner().inLongRun() && studio.step() >= 0);
      studio.window.resize(1000, 640);
      studio.press(Qt::Key_Q, Qt::ControlModifier);
      studio.click("Don't save");
      QVERIFY(!studio.window.isVisible());
      QVERIFY(!studio.session.runner().running());
    }
    useTheme(true);
    Driver studio;
    QVERIFY(!theme().dark);
    QVERIFY(studio.window.grab().toImage().pixelColor(2, 2).lightness() > 200);
    QCOMPARE(studio.find<QComboBox>("Playing time")->currentText(), "Play in 5 s");
    QCOMPARE(studio.find<QComboBox>("Solver")->currentText(), "tuned");
  }

  void settingsOutOfRangeGetAMessage() {
    const Home home;
    Driver studio;
    QVERIFY(studio.settle());
    const Settings before = studio.session.setup().settings;
    studio.type("Outer steps", "5000");
    QVERIFY(studio.banner().contains("from 1 to 1000, not 5000"));
    QVERIFY(studio.session.setup().settings == before);

    studio.click("More");
    studio.type("First noise level", "0,5");
    studio.type("Last noise level", "1");
    AWAIT(studio.banner().contains("must not exceed"));
    QVERIFY(!studio.session.runner().running());
    studio.type("Last noise level", "0.2");
    QVERIFY(studio.settle());
    QCOMPARE(studio.banner(), "");
    QCOMPARE(studio.finished().run.recipe.settings.sigmaMax, 0.5);
  }

  void wipesPeeksAndZoomsAllViews() {
    const Home home;
    Driver studio;
    studio.click("Colorize");
    QVERIFY(studio.settle());
    const QImage gray = studio.session.scene().y;
    const QImage restored = toQImage(studio.finished().result.image);
    QVERIFY(likeness(gray, restored) < 30);
    auto* view = studio.find<WipeView>("Before and after");
    view->setFocus();
    studio.press(Qt::Key_End);
    QVERIFY(likeness(studio.wipe(), gray) > 35);
    QTest::mouseClick(view, Qt::LeftButton, {}, view->pictureBox().topLeft());
    QVERIFY(likeness(studio.wipe(), restored) > 35);

    QTest::keyPress(studio.find<QAbstractSpinBox>("Seed"), Qt::Key_B);
    QVERIFY(likeness(studio.wipe(), gray) > 35);
    QTest::keyRelease(studio.find<QAbstractSpinBox>("Seed"), Qt::Key_B);
    QVERIFY(likeness(studio.wipe(), restored) > 35);

    QTest::mouseDClick(view, Qt::LeftButton, {}, view->pictureBox().topLeft());
    QVERIFY(likeness(studio.wipe(), restored.copy(0, 0, 85, 85)) > 30);
    auto* tile = studio.find<Tile>("Original");
    const QImage small = tile->grab({3, 3, tile->width() - 6, tile->width() - 6}).toImage();
    QVERIFY(likeness(small, tile->image().copy(0, 0, 85, 85)) > 30);
  }

  void everyControlIsNamedReachableAndFits() {
    const Home home;
    Driver studio;
    studio.click("More");
    for (const QString task : {"Upscale", "Deblur", "Colorize", "Phase retrieval"}) {
      studio.click(task);
      studio.type("Outer steps", "1");
      QVERIFY(studio.settle());
      QCOMPARE(studio.window.size(), QSize(1280, 720));
      QVERIFY(studio.window.minimumSizeHint().height() <= 640);
      QSet<QWidget*> reached;
      for (int presses = 0; presses < 120; ++presses) {
        studio.press(Qt::Key_Tab);
        QWidget* focused = studio.window.focusWidget();
        reached << focused;
        // Within a group of choices, the arrow keys move.
        if (const auto* choice = qobject_cast<QAbstractButton*>(focused); choice && choice->group())
          for (QAbstractButton* sibling : choice->group()->buttons()) reached << sibling;
      }
      for (QWidget* widget : studio.window.findChildren<QWidget*>()) {
        const bool control = widget->inherits("QAbstractButton") || widget->inherits("QSlider") ||
                             widget->inherits("QComboBox") || widget->inherits("QAbstractSpinBox");
        if (!control || !widget->isVisible()) continue;
        const QString name = widget->accessibleName();
        QVERIFY2(!name.isEmpty(), widget->metaObject()->className());

        if (widget->isEnabled() && name != "Kernel picture")
          QVERIFY2(reached.contains(widget), qPrintable(name));
      }
    }
  }
};

}  // namespace dcts::ui

QTEST_MAIN(dcts::ui::RestoreTest)
#include "restore_test.moc"
