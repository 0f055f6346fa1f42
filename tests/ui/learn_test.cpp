#include <QDialog>
#include <QImageReader>
#include <QLabel>
#include <QSlider>

#include "base/error.h"
#include "jobs/learn/formula.h"
#include "learn_driver.h"
#include "ui/learn/tour.h"

namespace dcts::ui {

using learn::StepPart;
using plane::Point;

class LearnTest : public QObject {
  Q_OBJECT

  static void drag(LearnDriver& user, Point from, Point to) {
    auto* view = user.find<PlaneView>("Particles");
    QTest::mousePress(view, Qt::LeftButton, {}, view->placeOf(from).toPoint());
    QTest::mouseMove(view, view->placeOf(to).toPoint());
    QTest::mouseRelease(view, Qt::LeftButton, {}, view->placeOf(to).toPoint());
  }

  /// A short run of three outer steps, with two inner ones each.
  static void openShortRun(LearnDriver& user) {
    user.click("One step");
    user.type("Outer steps", "3");
    user.click("M = 2");
    QTest::keyClick(user.find<QSlider>("Outer step"), Qt::Key_Home);
    QTest::keyClick(user.find<QSlider>("Inner step"), Qt::Key_Home);
  }

  static double shareOnTheLeft(const PlaneLab& lab) {
    const plane::Cloud& end = lab.slide().outcome->chosen.stops.back();
    return double(std::ranges::count_if(end, [](Point point) { return point.x < 0; })) / double(end.size());
  }

  static void exportAs(LearnDriver& user, const QString& subject, const QString& format,
                       const QString& path) {
    user.press(Qt::Key_E, Qt::ControlModifier);
    user.pick("Show", subject);
    user.pick("Format", format);
    user.click("Save");
    user.chooseFile(path);
  }

 private slots:
  void init() { home_.emplace(); }

  void formulasAreSetInTwoDimensions() {
    const auto set = [](const char* source) { return learn::typesetFormula(source); };
    QVERIFY(set("\\frac{a}{b}").width < set("a/b").width && set("\\frac{a}{b}").descent > 0.5);
    QVERIFY(set("x_t").descent > 0.1 && set("x^2").ascent > set("x").ascent + 0.3);
    QVERIFY(set("σ_t^2").width < set("{σ_t}^2").width);  // the two scripts share a column
    QVERIFY(set("\\sqrt{\\frac{a}{b}}").ascent > set("\\frac{a}{b}").ascent);
    QVERIFY(set("\\tall{\\frac{x_t}{σ_t^2}}").ascent > set("(x)").ascent + 0.2);
    QVERIFY(set("\\tilde x").ascent > set("x").ascent && set("\\tilde x").width == set("x").width);
    QVERIFY(set("x").outline != set("\\rm{x}").outline);
    QVERIFY(set("a-b").width > set("a").width + set("-b").width + 0.4);
    QVERIFY(qAbs(set("0").width - 0.5) < 0.005);  // Computer Modern's digit: the font is installed
    for (const char* broken : {"\\alpha", "{x", "x}", "x^", "\\rm{x"})
      QVERIFY_THROWS_EXCEPTION(Error, set(broken));
    QCOMPARE(learn::figure(0.123456), "0.123");
    QCOMPARE(learn::figure(-12345), "-12300");
    QCOMPARE(learn::figure(2.5e-5), "2.5{×}10^{-5}");
  }

  void everyPartCanBeDrawnAtTheEndsOfEveryRange() {
    QImage page(500, 280, QImage::Format_RGB32);
    for (const Settings& settings :
         {Settings{0.05, 0.01, 1000, 32, 200, 0.005}, Settings{20, 10, 1, 1, 0.1, 0.1}})
      for (const int step : {0, settings.outerSteps * settings.innerSteps - 1})
        for (int part = 0; part < 8; ++part) {
          const learn::StepPlace place = learn::StepPlace::of(settings, step);
          const learn::StepSlide slide{
              step == 0 ? Task::Phase : Task::Deblur, 0, place, {}, place, StepPart(part)};
          learn::SlideCanvas canvas(&page, learn::Ink::of(true));
          slide.paint(canvas, {{}, learn::StepSlide::kLeast});
          QVERIFY(!slide.text(StepPart(part)).numbers.contains("∞"));
        }
  }

  void theNumbersAreThisStepsOwn() {
    // σ_t = 1, σ_t' = 0.5 and s = 0.5, so σ̄ = 0.75, v = 9/13 and b = -2/3.
    const learn::StepSlide slide{Task::Deblur, 0.05, {{1, 2, 2, 2, 1, 0.5}, 0, 1}};
    QCOMPARE(slide.text(StepPart::Statistic).numbers, "\\tilde x = 0.692\\,x_t+0.615\\,r_s");
    QCOMPARE(slide.text(StepPart::Estimate).numbers, "m = D(\\tilde x, 0.832)");
    QVERIFY(slide.text(StepPart::Conditioned).numbers.startsWith("c = 1.38,"));
    QCOMPARE(slide.text(StepPart::Velocity).numbers, "u = -0.667\\,r_s+1.33\\,m_y");
    QCOMPARE(slide.text(StepPart::Next).numbers, "x_{t'} = r_1 = r_{0.5} + u/2");
  }

  void oneInnerStepLosesTheVarianceThatEightKeep() {
    LearnDriver user;
    user.click("M = 1");
    AWAIT(user.lab.settled());
    QVERIFY(user.lab.slide().outcome->chosen.varianceKept < 0.1);
    for (int twice = 0; twice < 3; ++twice) user.press(Qt::Key_M);
    AWAIT(user.lab.settled());
    QCOMPARE(user.lab.innerSteps(), 8);
    QVERIFY(user.lab.slide().outcome->chosen.varianceKept > 0.75);
    const std::vector<double> distances = user.lab.slide().distances->dcts;
    QVERIFY(distances[3] < distances[0] / 4);

    auto* view = user.find<PlaneView>("Particles");
    QTest::keyClick(user.find<QSlider>("Flow"), Qt::Key_End);
    const auto rosy = [&] {  // point refresh's cloud, at the target's mean
      const QColor color = view->grab().toImage().pixelColor(
          view->placeOf(user.lab.slide().outcome->refresh.stops.back()[0]).toPoint());
      return color.red() > color.blue() + 20 && color.blue() > color.green();
    };
    QVERIFY(!rosy());
    user.click("Show point refresh too");
    QVERIFY(rosy());
    user.press(Qt::Key_J);
    QCOMPARE(user.lab.slide().position, 7.0 / 8);

    user.pick("Sampler", "DDIM");
    user.pick("Moment", "Exact");
    AWAIT(user.lab.settled());
    QVERIFY(user.lab.slide().outcome->chosen.varianceKept < 1e-6);
  }

  void particlesFollowWhatIsDragged() {
    LearnDriver user;
    AWAIT(user.lab.settled());
    const plane::Scene start = user.lab.scene();
    const double left = shareOnTheLeft(user.lab);
    drag(user, start.x, {3, 1});
    AWAIT(user.lab.settled());
    QVERIFY((user.lab.scene().x - Point{3, 1}).length() < 0.03);
    QVERIFY(shareOnTheLeft(user.lab) < left - 0.25);

    drag(user, start.reading.through, {0.7, -2});
    drag(user, start.blobs[2].centre + Point{0.6, 0.2}, start.blobs[2].centre + Point{1.6, 0.2});
    AWAIT(user.lab.settled());
    QVERIFY((user.lab.scene().blobs[2].centre - Point{1.7, -1.9}).length() < 0.04);
    const plane::Cloud& end = user.lab.slide().outcome->chosen.stops.back();
    QVERIFY(std::ranges::count_if(end, [](Point point) { return point.y < 0; }) > 1800);

    while (user.lab.scene() != start) {
      const plane::Scene before = user.lab.scene();
      user.press(Qt::Key_Z, Qt::ControlModifier);
      QVERIFY(user.lab.scene() != before);
    }
  }

  void everyHandleGoesWhereItIsPut() {
    for (const PlaneHandle& handle : PlaneHandle::allOf({})) {
      plane::Scene scene;
      const Point place = handle.place(scene), to = place + Point{0.02, 0.2};
      handle.moveTo(scene, place);
      QVERIFY((handle.place(scene) - place).length() < 1e-9);
      handle.moveTo(scene, to);
      QVERIFY((handle.place(scene) - to).length() < 0.07);
    }
  }

  void thePriorIsEditedWithMouseAndKeys() {
    LearnDriver user;
    auto* view = user.find<PlaneView>("Particles");
    QTest::mouseDClick(view, Qt::LeftButton, {}, view->placeOf({-2, -2}).toPoint());
    QCOMPARE(user.lab.scene().blobs.size(), 4);
    user.press(Qt::Key_Right);
    user.press(Qt::Key_Plus);
    QVERIFY((user.lab.scene().blobs[3].centre - Point{-1.9, -2}).length() < 0.03);
    QCOMPARE(user.lab.scene().blobs[3].weight, 1.2);
    for (int more = 0; more < 3; ++more) user.press(Qt::Key_Insert);
    QVERIFY(user.banner().contains("6 Gaussians at most"));
    for (int fewer = 0; fewer < 7; ++fewer) {
      for (int handle = 0; handle < (fewer == 0 ? 0 : 5); ++handle) user.press(Qt::Key_N);
      user.press(Qt::Key_Delete);
    }
    QCOMPARE(user.lab.scene().blobs.size(), 1);
    user.type("Noise after", "5");
    QCOMPARE(user.lab.scene().sigmaT, 5.0);
    AWAIT(user.lab.settled());
  }

  void stepsGoForwardsAndBackAndEndInTheRunsResult() {
    LearnDriver user;
    openShortRun(user);
    std::vector<InnerStep> seen;
    for (int step = 0; step < 6; ++step, user.press(Qt::Key_L)) {
      QVERIFY(user.arrive());
      seen.push_back(*user.scrubber.slide().opened);
      QCOMPARE(seen.back().step, step);
    }
    QCOMPARE(user.scrubber.place().settings.solver, Solver::Paper);
    QVERIFY(seen[0].next == seen[1].r && seen[1].next == seen[2].x);
    const Image result = restoreApart(*user.session.scene().measurement, user.scrubber.place().settings);
    QCOMPARE_GT(psnr(toImage(seen[5].next), toImage(toPicture(result))), 79);  // equal is 80
    user.press(Qt::Key_J);
    QVERIFY(user.arrive());
    QVERIFY(*user.scrubber.slide().opened == seen[4]);

    user.type("Source noise", "0.3");
    QCOMPARE(user.scrubber.slide().curves.settings.sigmaSrc, 0.3);  // at once
    QVERIFY(*user.scrubber.slide().opened == seen[4]);              // until there is a new one
    QVERIFY(user.arrive());
    QVERIFY(user.scrubber.slide().opened->r != seen[4].r);

    auto* view = user.find<StepView>("Opened step");
    QTest::mouseClick(view, Qt::LeftButton, {}, view->placeOf(StepPart::Estimate).toPoint());
    QCOMPARE(user.scrubber.slide().closeUp, StepPart::Estimate);
    user.press(Qt::Key_Right);
    QVERIFY(view->accessibleDescription().startsWith("Pulled towards y"));
    user.press(Qt::Key_Up);
    QVERIFY(!user.scrubber.slide().closeUp);

    user.pick("Task", "Colorize");
    AWAIT(user.scrubber.trace());
    QCOMPARE(user.scrubber.trace()->job().measurement->op.task, Task::Colorize);
    QCOMPARE(user.scrubber.place().settings.kappa, 0.25);
  }

  void aFarStepWaitsToBeAskedForAndOnlyStopEndsIt() {
    LearnDriver user;
    user.click("One step");
    user.click("M = 32");
    user.type("Outer steps", "1000");
    AWAIT(user.scrubber.waits());
    QVERIFY(!user.scrubber.working());
    user.click("Compute");
    QVERIFY(user.scrubber.locked());
    user.click("M = 4");
    QCOMPARE(user.scrubber.innerSteps(), 32);
    AWAIT(user.scrubber.trace()->reached() > 1);
    user.press(Qt::Key_Escape);
    QVERIFY(user.scrubber.waits() && !user.scrubber.working());
    QTest::keyClick(user.find<QSlider>("Outer step"), Qt::Key_Home);
    QTest::keyClick(user.find<QSlider>("Inner step"), Qt::Key_Home);
    QVERIFY(user.arrive());
  }

  void theTourSetsUpEachSceneAndAClickerRunsIt() {
    LearnDriver user;
    user.press(Qt::Key_F5);
    AWAIT(user.window.isFullScreen());
    QVERIFY(!user.window.findChild<QLabel*>("Device")->isVisible());
    user.press(Qt::Key_PageDown);
    auto* card = user.find<TourCard>("Tour card");
    QVERIFY(user.lab.scene().wholeRun && user.lab.playing());
    QVERIFY(tourStops().size() >= 6 && tourStops().size() <= 8);
    std::vector<learn::LearnState> scenes;
    for (const TourStop& stop : tourStops()) {
      QCOMPARE(card->accessibleName(), stop.title);
      QCOMPARE(stop.words.count(". "), 1);
      QVERIFY(!user.window.grab().isNull() && std::ranges::count(scenes, user.learn.state()) == 0);
      scenes.push_back(user.learn.state());
      user.press(Qt::Key_PageDown);
    }
    QVERIFY(!card->isVisible());
    QCOMPARE(user.scrubber.slide().closeUp, StepPart::Conditioned);
    user.scrubber.stop();
    user.press(Qt::Key_Escape);
    AWAIT(!user.window.isFullScreen());
    QVERIFY(user.window.findChild<QLabel*>("Device")->isVisible());
  }

  void anInnerFlowIsExportedForASlide() {
    LearnDriver user;
    openShortRun(user);
    QVERIFY(user.arrive());
    const QString file = home_->file("flow.gif");
    exportAs(user, "This inner flow, as on screen", "GIF, 1280×720, looping", file);
    AWAIT(user.find<QLabel>("Export status")->text().startsWith("Saved flow.gif"));
    QImageReader reader(file);
    QCOMPARE(reader.imageCount(), 2);
    QCOMPARE(reader.loopCount(), -1);

    exportAs(user, "The whole run", "Film strip, PNG", home_->file("strip.xyz"));
    AWAIT(user.banner().contains(".gif or .mp4"));

    const QString input = home_->file("input.png");
    QVERIFY(sampleInputs()[1]->thumbnail.save(input));
    const QByteArray before = contentsOf(input);
    user.drop(input);
    user.click("Learn workspace");
    AWAIT(user.session.setup().problem.input->name == "input.png");
    exportAs(user, "The whole run", "Film strip, PNG", input);
    AWAIT(user.banner().contains("input.png"));
    QCOMPARE(contentsOf(input), before);
  }

 private:
  std::optional<Home> home_;
};

}  // namespace dcts::ui

QTEST_MAIN(dcts::ui::LearnTest)
#include "learn_test.moc"
