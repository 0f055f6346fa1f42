#include <QAbstractButton>
#include <QClipboard>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QProcess>

#include "driver.h"
#include "io/image_file.h"
#include "io/qt_types.h"
#include "jobs/face.h"
#include "jobs/pixel_maps.h"
#include "jobs/synthesize.h"
#include "ui/explore/axis_editor.h"
#include "ui/explore/chart_view.h"
#include "ui/explore/explore_workspace.h"
#include "ui/explore/history_list.h"
#include "ui/explore/picture_grid.h"
#include "ui/explore/sweep_page.h"
#include "ui/widgets/viewport.h"
#include "ui/widgets/wipe_view.h"

namespace dcts::ui {
namespace {

/// The window on Explore, with runs of a few calls.
class Explorer : public Driver {
 public:
  Explorer() : workspace(*window.findChild<ExploreWorkspace*>()), history(window.shared().history.data()) {
    type("Outer steps", "2");
    if (!settle()) qFatal("Restore did not finish.");
    press(Qt::Key_2, Qt::ControlModifier);
    if (!QTest::qWaitFor([&] { return workspace.isVisible(); })) qFatal("Explore did not show.");
  }

  void list(const QString& axis, const QString& values) {
    auto* field = find<QLineEdit>(axis + " values");
    field->setFocus();
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(field, values);
    QTest::keyClick(field, Qt::Key_Return);
  }

  /// Runs what the controls say to its end.
  const SweepResults& sweep() {
    QCoreApplication::processEvents();
    if (!sweeper().running()) press(Qt::Key_R, Qt::ControlModifier);
    const auto done = [&] {
      return !sweeper().running() && find<QLabel>("Sweep status")->text().contains("done in");
    };
    if (!QTest::qWaitFor(done, 120000))
      qFatal("The sweep ended with: %s", qPrintable(find<QLabel>("Sweep status")->text()));
    return *sweeper().results();
  }

  void clickCell(int cell) {
    QCoreApplication::processEvents();
    QTest::mouseClick(grid(), Qt::LeftButton, {}, grid()->pictureBox(cell).center());
  }

  /// Presses the menu's keys for an entry that has this mnemonic.
  void chooseFromMenu(const QString& button, Qt::Key key) {
    click(button);
    QTest::keyClick(dialog<QMenu>(), key);
  }

  /// Answers the file dialog, and waits for the file.
  QByteArray saveAs(const QString& path) {
    chooseFile(path);
    return QTest::qWaitFor([&] { return QFile::exists(path); }, 120000) ? contentsOf(path) : QByteArray();
  }

  const Sweeper& sweeper() { return workspace.sweepPage()->sweeper(); }
  PictureGrid* grid() { return find<PictureGrid>("Results"); }
  const Chart& chart(const QString& name) { return find<ChartView>(name)->chart(); }

  ExploreWorkspace& workspace;
  const History& history;
};

/// Of what is painted, away from its corners' badges and tags.
double paintedLike(const QImage& painted, const QImage& picture) {
  const auto middle = [](const QImage& image) {
    return toImage(image.scaled(32, 32, Qt::IgnoreAspectRatio, Qt::SmoothTransformation).copy(4, 9, 24, 14));
  };
  return psnr(middle(painted), middle(picture));
}

/// Waits for a command on the clipboard, and gives it to a shell in `folder`.
bool runCopiedCommand(const QString& folder) {
  QClipboard* clipboard = QGuiApplication::clipboard();
  if (!QTest::qWaitFor([&] { return clipboard->text().startsWith("dcts "); }, 120000)) return false;
  QProcess shell;
  shell.setWorkingDirectory(folder);
  shell.setProcessChannelMode(QProcess::MergedChannels);
  shell.start("sh", {"-c", "PATH=$0:$PATH; " + clipboard->text(), QCoreApplication::applicationDirPath()});
  clipboard->clear();
  if (shell.waitForFinished(120000) && shell.exitCode() == 0) return true;
  qWarning() << shell.readAll();
  return false;
}

}  // namespace

class ExploreTest : public QObject {
  Q_OBJECT

 private slots:
  void findsTheBestKappaAndTakesIt() {
    const Home home;
    Explorer studio;
    studio.pick("Task", "Deblur");
    studio.type("Vary count", "3");
    const SweepResults& results = studio.sweep();
    QCOMPARE(results.sweep().plan().axes[0].values, (std::vector<std::string>{"0.1", "0.5", "3"}));

    OperatorSpec blur;
    blur.task = Task::Deblur;
    const Measurement measurement = synthesize(samples()[0].image, blur, 0.05, 0);
    Settings settings = preset("fast", Task::Deblur, 0.05);
    settings.solver = Solver::Paper;
    settings.kappa = 3;
    const Image expected = restoreApart(measurement, settings);
    QVERIFY(psnr(results.record(2)->result.image, expected) > 60);
    QVERIFY(paintedLike(studio.grid()->grab(studio.grid()->pictureBox(2)).toImage(), toQImage(expected)) >
            35);
    const std::vector<ChartPoint> points = studio.chart("scores").series.at(0).points;
    QVERIFY(std::abs(points.at(2).y - psnr(expected, samples()[0].image)) < 0.01);
    const ChartPoint best = std::ranges::max(points, {}, &ChartPoint::y);
    QVERIFY(studio.grid()->items()[best.cell].starred);
    QVERIFY(studio.find<QLabel>("Finding")->text().contains(QString::number(best.x) + "</b>"));

    const RecordPointer cell = results.record(2);
    studio.clickCell(2);
    settings.solver = Solver::Tuned;  // Restore keeps its own
    QVERIFY(studio.session.setup().settings == settings);
    studio.session.restore();  // on a slow computer it would wait, and Ctrl+R here runs the sweep
    QVERIFY(studio.settle());
    QVERIFY(studio.sweeper().results()->record(2) == cell);  // taking a cell runs no sweep again
    QCOMPARE(studio.chart("Residual over σ").target, 0.05);
    QCOMPARE(studio.chart("PSNR over σ").series.at(0).points.size(), size_t(settings.outerSteps));
    QVERIFY(std::abs(studio.chart("PSNR over σ").series[0].points.back().y -
                     psnr(expected, samples()[0].image)) < 0.01);
    studio.press(Qt::Key_Left);
    studio.press(Qt::Key_Return);
    QCOMPARE(studio.session.setup().settings.kappa, 0.5);

    QTest::keyPress(studio.grid(), Qt::Key_O);
    QVERIFY(paintedLike(studio.grid()->grab(studio.grid()->pictureBox(0)).toImage(),
                        toQImage(samples()[0].image)) > 40);
    QTest::keyRelease(studio.grid(), Qt::Key_O);
    studio.press(Qt::Key_Space);
    QVERIFY(studio.grid()->pictureBox(1).height() > 500);

    studio.click("Look closer");
    QVERIFY(studio.sweeper().results()->sweep().plan().axes[0] ==
            narrowed(parseAxis(sweepVariable("kappa"), "0.1,0.5,3"), best.cell));
  }

  void averagesAGridAtEqualCalls() {
    const Home home;
    Explorer studio;
    studio.list("Vary", "0.5, 2");
    studio.pick("And", "Inner steps M");
    studio.list("And", "1, 4");
    studio.click("Hold calls equal");
    studio.chooseFromMenu("Faces", Qt::Key_S);
    const SweepResults& results = studio.sweep();
    QCOMPARE(results.outcomes().size(), size_t(8));
    for (const SweepOutcome& run : results.outcomes()) QCOMPARE(run.record->result.denoiserCalls, 4);

    Settings settings = results.record(3)->recipe.settings;
    QCOMPARE(std::tuple(settings.kappa, settings.outerSteps, settings.innerSteps), std::tuple(2.0, 1, 4));
    double sum = 0;
    for (const Sample& face : samples())
      sum += psnr(restoreApart(synthesize(face.image, {}, 0.05, 0), settings), face.image);
    QVERIFY(studio.chart("scores").kind == Chart::Kind::HeatMap);
    QVERIFY(std::abs(studio.chart("scores").series.at(1).points.at(1).y - sum / 2) < 0.01);

    QWidget* map = nullptr;
    for (QWidget* child : studio.find<ChartView>("scores")->findChildren<QWidget*>())
      if (child->inherits("QCustomPlot")) map = child;
    QTest::qWait(1);
    QTest::mouseClick(map, Qt::LeftButton, {}, QPoint(map->width() * 3 / 4, map->height() * 3 / 5));
    settings.solver = Solver::Tuned;  // Restore keeps its own
    QVERIFY(studio.session.setup().settings == settings);
    studio.pick("Plot", "Curves");
    QVERIFY(studio.chart("scores").series.at(0).points.at(0).error > 0);
    studio.pick("Against", "Time");
    QCOMPARE(
        studio.chart("trade-off").series.at(1).points.at(1).x,
        (results.outcome(3, 0)->record->result.seconds + results.outcome(3, 1)->record->result.seconds) / 2);
  }

  void aLongSweepWaitsYieldsStopsAndGoesOn() {
    const Home home;
    Explorer studio;
    studio.pick("Vary", "Outer steps L");
    studio.list("Vary", "1, 1000, 999, 998");
    AWAIT(studio.find<QLabel>("Sweep status")->text().startsWith("4 runs, about"));
    QVERIFY(!studio.sweeper().running());
    studio.click("Run");
    AWAIT(studio.sweeper().live() && studio.sweeper().live()->cell == 1 &&
          !studio.chart("Residual over σ").empty());

    studio.press(Qt::Key_1, Qt::ControlModifier);
    AWAIT(!studio.workspace.isVisible());
    studio.type("Seed", "7");
    QVERIFY(studio.settle());
    QVERIFY(studio.sweeper().running());
    studio.click("Explore workspace");
    studio.press(Qt::Key_Z, Qt::ControlModifier);
    studio.press(Qt::Key_Escape);
    QVERIFY(!studio.sweeper().running());
    AWAIT(studio.find<QLabel>("Sweep status")->text() == "Stopped after 1 of 4 runs");
    const RecordPointer kept = studio.sweeper().results()->record(0);
    QVERIFY(kept && !studio.grid()->items()[0].picture.isNull() &&
            studio.grid()->items()[1].picture.isNull());
    studio.click("Run");
    AWAIT(studio.sweeper().live() && studio.sweeper().live()->cell == 1);
    QVERIFY(studio.sweeper().results()->record(0) == kept);
  }

  void aWrongPlanSaysWhy() {
    const Home home;
    Explorer studio;
    studio.list("Vary", "1, <b>99");
    AWAIT(studio.find<QLabel>("Sweep status")->text().contains("\"<b>99\" is no number"));
    studio.pick("Vary", "Fresh noise η");
    AWAIT(studio.find<QLabel>("Sweep status")->text().contains("ignores eta"));
  }

  void samplesHaveAMeanAndASpread() {
    const Home home;
    Explorer studio;
    studio.click("Samples");
    studio.type("Samples", "2");
    const SweepResults& results = studio.sweep();
    const Picture a = toPicture(results.record(0)->result.image),
                  b = toPicture(results.record(1)->result.image);
    Picture mean = a;
    double squares = 0;
    for (size_t i = 0; i < a.rgb.size(); ++i) {
      mean.rgb[i] = (a.rgb[i] + b.rgb[i]) / 2;
      squares += std::pow(a.rgb[i] - b.rgb[i], 2) / 2;
    }
    const auto& shown = studio.find<PictureGrid>("Mean and spread")->items();
    QVERIFY(psnr(toImage(shown.at(0).picture), toImage(mean)) > 48);
    const double spread = std::sqrt(squares / double(a.rgb.size()));
    QVERIFY(spread > 1 && std::abs(shown.at(1).score.section(' ', 1, 1).toDouble() - spread) < 0.1);
    QVERIFY(std::ranges::none_of(studio.grid()->items(), &PictureGrid::Item::starred));
  }

  void comparesTwoPinnedRuns() {
    const Home home;
    Explorer studio;
    AWAIT(!studio.history.runs.empty() &&
          studio.history.runs[0]->recipe.settings.solver == Solver::Tuned);  // Restore's
    studio.list("Vary", "0.02, 5");
    const SweepResults& results = studio.sweep();
    const QImage a = toQImage(results.record(0)->result.image), b = toQImage(results.record(1)->result.image);
    const QImage apart =
        differenceOf(results.record(0)->result.image, results.record(1)->result.image).picture();
    for (const int cell : {0, 1}) {
      studio.clickCell(cell);
      studio.press(Qt::Key_P);
    }
    const QString facts = studio.find<QLabel>("Comparison")->text();
    QVERIFY2(facts.contains("κ</td><td>0.02</td><td>5</td>") && !facts.contains("seed"), qPrintable(facts));
    QCOMPARE(studio.chart("Residual over σ").series.size(), size_t(2));

    auto* view = studio.find<WipeView>("Two runs");
    const auto shows = [&](const QImage& picture) {
      return paintedLike(view->grab(view->pictureBox()).toImage(), picture) > 40;
    };
    QVERIFY(paintedLike(a, b) < 36);
    QTest::keyClick(view, Qt::Key_End);
    QVERIFY(shows(a));
    QTest::keyClick(view, Qt::Key_Home);
    QVERIFY(shows(b));
    studio.click("Flicker");
    AWAIT(shows(a));
    AWAIT(shows(b));
    studio.click("Difference");
    QVERIFY(shows(apart));
    studio.press(Qt::Key_E, Qt::ControlModifier);
    QVERIFY(QImage::fromData(studio.saveAs(home.file("two.png"))).width() > 5 * kFaceSide);

    auto* list = studio.find<HistoryList>("Runs");
    const int top = studio.history.runs.back()->number;
    const bool pinned = studio.history.isPinned(top);
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->pinBox(0).center());
    QCOMPARE(studio.history.isPinned(top), !pinned);
    list->setFocus();
    studio.press(Qt::Key_Home);
    AWAIT(studio.workspace.page().chosen()->number == top);
    studio.press(Qt::Key_Delete);
    QVERIFY(!studio.history.find(top));
  }

  void copiedCommandsMakeTheSamePictures_data() {
    QTest::addColumn<QString>("task");
    for (const TaskInfo& info : tasks())
      QTest::newRow(std::string(info.key).c_str()) << QString::fromUtf8(info.label);
  }

  void copiedCommandsMakeTheSamePictures() {
    QFETCH(const QString, task);
    const Home home;
    qputenv("XDG_DATA_HOME", QFile::encodeName(home.file("it's $HOME `a` \"b\"")));
    Explorer studio;
    const QString face = home.file("-a b;$(c)'.png");
    writeImage(toPath(face), toQImage(samples()[1].image));
    studio.press(Qt::Key_O, Qt::ControlModifier);
    studio.chooseFile(face);
    AWAIT(studio.session.setup().problem.input->name.startsWith("-a b"));
    studio.pick("Task", task);
    studio.session.edit("solver",
                        [](Setup& setup) { setup.settings.solver = Solver::Paper; });  // the sweep's
    studio.pick("Vary", "Assumed noise σ_y");
    studio.list("Vary", "0.02, 0.1234567");
    studio.click("Hold calls equal");
    studio.type("Calls", task.startsWith("Phase") ? "12" : "4");
    const RecordPointer run = studio.sweep().record(1);
    const Picture expected = toPicture(run->result.image);

    studio.clickCell(1);
    QVERIFY(studio.settle());
    QVERIFY(toPicture(studio.finished().result.image) == expected);  // Restore assumes the cell's σ_y
    studio.click("Copy as command");
    QVERIFY(runCopiedCommand(home.file("")));
    const QDir restored(home.file("restored"));
    QVERIFY(toPicture(readImage(toPath(restored.filePath(restored.entryList(QDir::Files).value(0))))) ==
            expected);
    if (task != "Deblur") return;
    studio.chooseFromMenu("Export", Qt::Key_W);
    QVERIFY(runCopiedCommand(home.file("")));
    QVERIFY(toPicture(readImage(toPath(home.file("sweep/noise-0.1234567.png")))) == expected);
  }

  void exportsNameTheDeparture() {
    const Home home;
    Explorer studio;
    studio.list("Vary", "0.5, 2");
    studio.pick("Solver", "Tuned");
    const RecordPointer run = studio.sweep().record(1);
    QVERIFY(run->recipe.settings.solver == Solver::Tuned);
    studio.chooseFromMenu("Export", Qt::Key_N);
    const QList<QByteArray> lines = studio.saveAs(home.file("cells.csv")).split('\n');
    QVERIFY(lines.at(0).startsWith("kappa,psnr,") && lines.at(2).contains("Departs from the paper"));
    QVERIFY(std::abs(lines[2].split(',').at(1).toDouble() - psnr(run->result.image, samples()[0].image)) <
            1e-4);

    studio.press(Qt::Key_E, Qt::ControlModifier);
    const QImage sheet = QImage::fromData(studio.saveAs(home.file("sheet.png")));
    const int right = sheet.width() - 20 - kFaceSide;
    bool found = false;
    for (int top = 0; top + kFaceSide < sheet.height(); ++top)
      found =
          found || toPicture(sheet.copy(right, top, kFaceSide, kFaceSide)) == toPicture(run->result.image);
    QVERIFY(found);

    studio.click("Export scores");
    const QByteArray pdf = studio.saveAs(home.file("plot.pdf"));
    QVERIFY(pdf.startsWith("%PDF") && pdf.trimmed().endsWith("%%EOF") && !pdf.contains("/Subtype /Image"));
    studio.click("Export trade-off");
    const QImage plot = QImage::fromData(studio.saveAs(home.file("plot.png")));
    QVERIFY(plot.width() > 1500 && !plot.allGray());
    studio.click("Export Residual over σ");
    QCOMPARE(studio.saveAs(home.file("curve.csv")).count("Departs from the paper"), 2);
  }

  void aSavedCellNamesItsInputAndASolverAxisSetsRestoresSolver() {
    const Home home;
    Explorer studio;
    studio.window.findChild<AxisEditor*>()->setText("solver=paper, tuned");
    studio.sweep();
    studio.clickCell(0);
    QVERIFY(studio.session.setup().settings.solver == Solver::Paper);
    studio.press(Qt::Key_S, Qt::ControlModifier);
    const Origin origin = recipeIn(QImage::fromData(studio.saveAs(home.file("cell.png"))))
                              .value_or(SavedRecipe())
                              .recipe.origin;
    QVERIFY(origin.input == samples()[0].name && origin.noiseSeed == 0);
    QVERIFY(origin.originalSha256 == sha256Of(samples()[0].image));
    QVERIFY(origin.measurementSha256 == sha256Of(studio.session.scene().measurement->y));
  }

  void bothSidesOfAComparisonAreInterpolatedAlike() {
    const Home home;
    const QImage small =
        toQImage(samples()[0].image).scaled(64, 64, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    Viewport viewport;
    WipeView view(viewport);
    view.resize(700, 700);
    view.setBefore(small, {});
    view.setAfter(small.scaled(256, 256, Qt::IgnoreAspectRatio, Qt::SmoothTransformation), {});
    const auto grabSide = [&](double divider) {
      view.moveDivider(divider);
      return toImage(view.grab({100, 100, 500, 500}).toImage());
    };
    const double similarity = psnr(grabSide(0), grabSide(1));
    QVERIFY2(similarity > 38, qPrintable(QString::number(similarity)));
  }

  void everyControlHasANameAndIsReachedByTab() {
    const Home home;
    Explorer studio;
    studio.list("Vary", "0.5, 2");
    studio.sweep();
    for (const char* page : {"Sweep", "Samples", "History"}) {
      studio.click(page);
      if (studio.workspace.sweepPage() != nullptr) studio.sweep();
      QSet<QWidget*> reached;
      for (int press = 0; press < 80; ++press) {
        studio.press(Qt::Key_Tab);
        reached << studio.window.focusWidget();
      }
      for (QWidget* widget : studio.workspace.findChildren<QWidget*>()) {
        const auto* button = qobject_cast<QAbstractButton*>(widget);
        if (!widget->isVisible() || !widget->isEnabled() ||
            (button == nullptr && !widget->inherits("QComboBox") && !widget->inherits("QAbstractSpinBox")))
          continue;
        QVERIFY2(!widget->accessibleName().isEmpty(), widget->metaObject()->className());
        // Arrow keys move within a group.
        if (button == nullptr || button->group() == nullptr)
          QVERIFY2(reached.contains(widget), qPrintable(widget->accessibleName()));
      }
      QVERIFY(studio.window.minimumSizeHint().width() <= 1280 &&
              studio.window.minimumSizeHint().height() <= 720);
    }
  }
};

}  // namespace dcts::ui

QTEST_MAIN(dcts::ui::ExploreTest)
#include "explore_test.moc"
