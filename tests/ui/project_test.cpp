#include <QApplication>
#include <QDirIterator>
#include <QLabel>
#include <QProcess>
#include <csignal>

#include "driver.h"
#include "io/qt_types.h"
#include "jobs/face.h"
#include "jobs/project/recovery.h"
#include "jobs/project/stored_history.h"
#include "jobs/synthesize.h"
#include "ui/explore/axis_editor.h"
#include "ui/explore/history_list.h"
#include "ui/learn/learn_workspace.h"
#include "ui/restore/shared.h"

namespace dcts::ui {
namespace {

const History& historyOf(Driver& studio) {
  return studio.window.shared().history.data();
}

/// Also waits until the history has the run.
bool settleIntoHistory(Driver& studio) {
  return studio.settle() &&
         QTest::qWaitFor(
             [&] {
               return std::ranges::any_of(historyOf(studio).runs, [&](const RecordPointer& run) {
                 return run->recipe.settings == studio.session.setup().settings &&
                        run->recipe.op == studio.finished().run.recipe.op;
               });
             },
             120000);
}

QString projectStatus(Driver& studio) {
  return studio.find<QLabel>("Project")->text();
}

void saveProject(Driver& studio, const QString& path) {
  studio.press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier);
  studio.chooseFile(path);
  AWAIT(projectStatus(studio).endsWith(", saved"));
}

void saveResultAs(Driver& studio, const QString& path) {
  studio.press(Qt::Key_S, Qt::ControlModifier);
  studio.chooseFile(path);
  AWAIT(QFile::exists(path));
}

/// Its one run was made by another version, with a prior that is not downloaded.
void showOldProjectsHistory(Driver& studio) {
  QVERIFY(settleIntoHistory(studio));
  studio.drop(QFINDTESTDATA("../io/fixtures/format-1.dcts"));
  AWAIT(studio.step() == 1000);
  studio.click("Explore workspace");
  studio.click("History");
}

/// A face that is no sample.
QString writeOwnFace(const Home& home) {
  if (!toQImage(samples()[1].image).mirrored(true, false).save(home.file("own.png")))
    qFatal("Cannot write the face.");
  return home.file("own.png");
}

/// An own face, an own kernel and settings off the preset.
void workOnOwnFace(Driver& studio, const Home& home) {
  studio.drop(writeOwnFace(home));
  AWAIT(studio.session.setup().problem.input->name == "own.png");
  studio.click("Deblur");
  studio.click("Kernel file");
  studio.chooseFile(home.write("psf.csv", "0,1,0\n0,2,5\n1,0,0\n"));
  AWAIT(patternOf(studio.session.setup().problem.op) != nullptr);
  studio.type("Noise", "0.03");
  studio.pick("Sampler", "DDIM");
  studio.type("Outer steps", "3");
  studio.type("Seed", "12");
  QVERIFY(settleIntoHistory(studio));
}

QStringList recoveryFiles(const Home& home) {
  QStringList found;
  for (QDirIterator files(home.file("XDG_DATA_HOME"), {"project.json"}, QDir::Files,
                          QDirIterator::Subdirectories);
       files.hasNext();)
    found << files.next();
  return found;
}

}  // namespace

class ProjectTest : public QObject {
  Q_OBJECT

 public:
  /// In a process of its own: finishes a run, starts a long one, and dies in it.
  static void crash(const QString& dataFolder) {
    const Home home;
    qputenv("XDG_DATA_HOME", QFile::encodeName(dataFolder));
    Driver studio;
    studio.click("Colorize");
    studio.type("Outer steps", "3");
    QVERIFY(settleIntoHistory(studio));
    studio.type("Inner steps", "32");
    studio.type("Outer steps", "1000");
    studio.click("Restore");
    AWAIT(studio.session.runner().inLongRun() && studio.step() > 1);
    AWAIT(QDir(dataFolder + "/dcts/recovery").entryList(QDir::Dirs | QDir::NoDotAndDotDot).size() == 1);
    const QString folder =
        QDir(dataFolder + "/dcts/recovery").entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)[0].filePath();
    AWAIT(contentsOf(folder + "/project.json").contains("\"outer-steps\":1000"));
    std::raise(SIGKILL);
  }

 private slots:
  void aProjectOpensOnAnotherComputerAsItWasLeft() {
    QByteArray file;
    Setup setup;
    History history;
    Image result;
    {
      const Home home;
      Driver studio;
      QVERIFY(settleIntoHistory(studio));
      workOnOwnFace(studio, home);
      studio.window.shared().history.setPinned(1, true);
      saveProject(studio, home.file("work"));
      file = contentsOf(home.file("work.dcts"));
      std::tie(setup, history, result) =
          std::tie(studio.session.setup(), historyOf(studio), studio.finished().result.image);
    }
    const Home other;
    Driver studio(other.write("moved.dcts", file));
    AWAIT(projectStatus(studio) == "moved, saved" && studio.session.runner().ready());
    QVERIFY(studio.settle());
    const Setup& opened = studio.session.setup();
    QVERIFY(opened.settings == setup.settings && opened.problem.input->face == setup.problem.input->face);
    setup.problem.input = opened.problem.input;
    QVERIFY(opened == setup);
    QVERIFY(studio.finished().run.recalled && studio.finished().result.image == result);
    QCOMPARE(historyOf(studio).runs.size(), history.runs.size());
    QCOMPARE(historyOf(studio).pinned, std::vector{1});
    QCOMPARE(studio.banner(), "");
    QCOMPARE(projectStatus(studio), "moved, saved");

    studio.click("Restore");
    AWAIT(!studio.finished().run.recalled);
    QVERIFY(psnr(studio.finished().result.image, result) > 60);
    QVERIFY(studio.window.close());
  }

  void twoWindowsDoNotOverwriteEachOthersWork() {
    const Home home;
    const QString path = home.file("work.dcts");
    QVERIFY(QFile::link(home.file("target.dcts"), path));
    Driver first;
    saveProject(first, path);
    Driver second(path);
    AWAIT(projectStatus(second) == "work, saved");
    for (const char* seed : {"5", "6"}) {
      second.type("Seed", seed);
      for (int i = 0; i < 2; ++i) second.press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier);
      AWAIT(readProject(toPath(path)).parts["restore"]["settings"]["seed"] == QString(seed).toInt());
    }
    first.press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier);
    AWAIT(first.banner().contains("was changed by another"));
    QVERIFY(readProject(toPath(path)).parts["restore"]["settings"]["seed"] == 6);
    QCOMPARE(second.banner(), "");
    QVERIFY(QFileInfo(path).isSymLink());
  }

  void aProjectKeepsTheSweepAxesAndTheLearnScene() {
    const Home home;
    learn::LearnState expected;
    {
      Driver studio;
      studio.click("Deblur");
      QVERIFY(settleIntoHistory(studio));
      auto* learn = studio.window.findChild<LearnWorkspace*>();
      learn->lab().edit([](plane::Scene& scene) {
        scene.blobs.pop_back();
        scene.reading.noise = 0.7;
      });
      learn->scrubber().setInnerSteps(4);
      learn->scrubber().stepBy(1);
      expected = learn->state();
      const auto axes = studio.window.findChildren<AxisEditor*>();
      axes.at(0)->setText("outer-steps=1, 2");
      axes.at(1)->setText("seed=3, 4");
      saveProject(studio, home.file("work.dcts"));
    }
    Driver studio(home.file("work.dcts"));
    AWAIT(projectStatus(studio) == "work, saved");
    QVERIFY(studio.settle());
    QVERIFY(studio.window.findChild<LearnWorkspace*>()->state() == expected);
    const auto axes = studio.window.findChildren<AxisEditor*>();
    QVERIFY(axes.at(0)->getText() == "outer-steps=1, 2" && axes.at(1)->getText() == "seed=3, 4");
    QCOMPARE(projectStatus(studio), "work, saved");
    axes.at(1)->setText("");
    QCOMPARE(projectStatus(studio), "work, edited");
  }

  void aProjectBringsBackTheNoiseThatItsResultAssumed() {
    const Home home;
    {
      Driver studio;
      studio.session.edit("assumed noise", [](Setup& setup) { setup.assumedNoise = 0.2; });
      QVERIFY(settleIntoHistory(studio));
      AWAIT(historyOf(studio).runs.back()->recipe.noise == 0.2);
      saveProject(studio, home.file("work.dcts"));
    }
    Driver studio(home.file("work.dcts"));
    AWAIT(projectStatus(studio) == "work, saved");
    QCOMPARE(studio.session.setup().noiseToAssume(), 0.2);
  }

  void aProjectNamesWhatIsMissingAndStillShowsItsResult() {
    const Home home;
    Driver studio;
    QVERIFY(settleIntoHistory(studio));
    studio.drop(QFINDTESTDATA("../io/fixtures/format-1.dcts"));
    AWAIT(studio.banner().contains("ffhq, is not downloaded"));
    QVERIFY(studio.banner().contains("version 0.0.1"));
    AWAIT(studio.step() == 1000);
    QCOMPARE(valueOf<double>(studio.session.setup().problem.imported()->op, "factor"), 8.0);
    QCOMPARE(qRed(studio.wipe().pixel(studio.wipe().rect().center() + QPoint(60, 0))), 159);
    QVERIFY(studio.find<QLabel>("Residual warning")->text().contains("probably wrong"));
    for (const Qt::Key key : {Qt::Key_J, Qt::Key_L, Qt::Key_K}) studio.press(key);
    QCOMPARE(studio.step(), 1000);

    saveResultAs(studio, home.file("old.png"));
    const SavedRecipe saved = recipeIn(QImage(home.file("old.png"))).value_or(SavedRecipe());
    QVERIFY(saved.priorSha256 == "00" && saved.version == "0.0.1" && saved.recipe.prior.name == "ffhq");
  }

  void aRunSavedFromTheHistoryNamesWhatMadeIt() {
    const Home home;
    Driver studio;
    showOldProjectsHistory(studio);
    saveResultAs(studio, home.file("old.png"));
    const SavedRecipe saved = recipeIn(QImage(home.file("old.png"))).value_or(SavedRecipe());
    QVERIFY(saved.priorSha256 == "00" && saved.version == "0.0.1");
  }

  void takingARunWhosePriorIsMissingKeepsTheOneInUse() {
    const Home home;
    Driver studio;
    showOldProjectsHistory(studio);
    QTest::keyClick(studio.find<HistoryList>("Runs"), Qt::Key_Return);
    QVERIFY(studio.session.runner().ready());
    QVERIFY(studio.banner().contains("ffhq, is not loaded"));
  }

  void aDamagedProjectChangesNothing() {
    const Home home;
    Project damaged = readProject(toPath(QFINDTESTDATA("../io/fixtures/format-1.dcts")));
    damaged.parts["restore"].erase("settings");
    writeProject(toPath(home.file("damaged.dcts")), damaged);
    Driver studio;
    QVERIFY(settleIntoHistory(studio));
    const auto before = std::pair(studio.session.setup(), historyOf(studio));
    studio.drop(home.file("damaged.dcts"));
    AWAIT(studio.banner().contains("Cannot open damaged.dcts"));
    QVERIFY(before == std::pair(studio.session.setup(), historyOf(studio)));
    QVERIFY(studio.window.close());
  }

  void leavingUnsavedWorkAsksFirst() {
    const Home home;
    Driver studio;
    studio.type("Outer steps", "2");
    QVERIFY(settleIntoHistory(studio));
    studio.drop(QFINDTESTDATA("../io/fixtures/format-1.dcts"));
    studio.click("Cancel");
    studio.press(Qt::Key_Q, Qt::ControlModifier);
    studio.click("Cancel");
    QVERIFY(studio.window.isVisible() && studio.session.setup().settings.outerSteps == 2);

    const QByteArray picture = contentsOf(writeOwnFace(home));
    studio.press(Qt::Key_Q, Qt::ControlModifier);
    studio.click("Save project");
    studio.chooseFile(home.file("own.png"));
    AWAIT(studio.banner().contains("must end in .dcts"));
    QVERIFY(studio.window.isVisible() && contentsOf(home.file("own.png")) == picture);

    studio.press(Qt::Key_Q, Qt::ControlModifier);
    studio.click("Save project");
    studio.chooseFile(home.file("kept.dcts"));
    AWAIT(!studio.window.isVisible());
    QCOMPARE(historyIn(readProject(toPath(home.file("kept.dcts")))).runs.back()->recipe.settings.outerSteps,
             2);
  }

  void workThatIsSavedOrGivenUpLeavesNothingToRecover() {
    const Home home;
    {
      Driver studio;
      studio.type("Outer steps", "2");
      QVERIFY(settleIntoHistory(studio));
      AWAIT(recoveryFiles(home).size() == 1);
      saveProject(studio, home.file("work.dcts"));
      AWAIT(recoveryFiles(home).isEmpty());
      studio.window.shared().history.setPinned(1, true);
      QCOMPARE(projectStatus(studio), "work, edited");
      AWAIT(recoveryFiles(home).size() == 1);
      QCOMPARE(Driver().banner(), "");  // a living window's work is not offered to another
      studio.press(Qt::Key_Q, Qt::ControlModifier);
      studio.click("Don't save");
      QVERIFY(!studio.window.isVisible());
    }
    QCOMPARE(recoveryFiles(home), QStringList());
  }

  void aCrashLosesOnlyTheRunInFlight() {
    const Home home;
    QProcess doomed;
    doomed.start(QCoreApplication::applicationFilePath(), {"--crash", home.file("XDG_DATA_HOME")});
    QVERIFY(doomed.waitForFinished(240000));
    QCOMPARE(doomed.exitStatus(), QProcess::CrashExit);
    const QStringList left = recoveryFiles(home);
    QVERIFY(Driver().banner().contains("unsaved work"));  // and it is offered again, until it is answered

    Driver studio;
    studio.click("Recover");
    AWAIT(studio.session.setup().settings.outerSteps == 1000);
    const Recipe& last = historyOf(studio).runs.back()->recipe;
    QVERIFY(last.op.task == Task::Colorize && last.settings.outerSteps == 3);
    AWAIT(recoveryFiles(home).size() == 1 && recoveryFiles(home) != left);
    AWAIT(studio.session.waitsForRestore());
    QVERIFY(!studio.window.close());
  }

  void recoveredWorkDoesNotPassForTheLastProject() {
    const Home home;
    Recovery().keep(readProject(toPath(QFINDTESTDATA("../io/fixtures/format-1.dcts"))));
    Driver studio;
    QVERIFY(settleIntoHistory(studio));
    saveProject(studio, home.file("work.dcts"));
    studio.click("Recover");
    AWAIT(studio.session.setup().settings.outerSteps == 1000);
    QCOMPARE(studio.window.windowTitle(), "DCTS Studio");
    QCOMPARE(studio.window.findChild<QLabel*>("Project")->text(), "");
  }

  void aDroppedResultBringsBackItsSettings() {
    const Home home;
    Image result;
    {
      Driver studio;
      workOnOwnFace(studio, home);
      result = studio.finished().result.image;
      saveResultAs(studio, home.file("result.jpg"));
      studio.click("Eileen Collins");
      studio.click("Upscale");
      studio.drop(home.file("result.jpg"));
      AWAIT(studio.banner().contains("all match"));
      QCOMPARE(studio.session.setup().problem.input->name, "own.png");
    }
    QFile::remove(home.file("psf.csv"));
    Driver studio;
    studio.drop(home.file("result.jpg"));
    AWAIT(studio.banner().contains("own.png, is not open, so the settings apply to Eileen Collins"));
    studio.drop(home.file("own.png"));
    AWAIT(studio.session.setup().problem.input->name == "own.png");
    QCOMPARE(studio.banner(), "");
    QVERIFY(studio.settle());
    QVERIFY(psnr(studio.finished().result.image, result) > 60);

    studio.press(Qt::Key_O, Qt::ControlModifier);
    studio.chooseFile(home.file("result.jpg"));
    AWAIT(studio.session.setup().problem.input->name == "result.jpg");
  }

  void aDroppedResultEndsAnAssumedNoise() {
    const Home home;
    Driver studio;
    QVERIFY(studio.settle());
    saveResultAs(studio, home.file("result.png"));
    studio.session.edit("assumed noise", [](Setup& setup) { setup.assumedNoise = 0.2; });
    studio.drop(home.file("result.png"));
    AWAIT(studio.banner().contains("all match"));
    QVERIFY(!studio.session.setup().assumedNoise);
  }

  void aDroppedResultOfTheCommandLineFindsItsMeasurement() {
    const Home home;
    const Measurement measurement = synthesize(samples()[1].image, {.task = Task::Colorize}, 0.02, 9);
    const Recipe recipe{measurement.op, 0.04, {.outerSteps = 2}, findPrior(), originOf("y.npz", measurement)};
    saveMeasurement(toPath(home.file("y.npz")), measurement);
    saveResult(toPath(home.file("z.png")), samples()[1].image, SavedRecipe{recipe, "00", DCTS_VERSION});
    Driver studio;
    studio.drop(home.file("z.png"));
    AWAIT(studio.banner().contains("y.npz, is not open"));
    QVERIFY(studio.banner().contains("compact has other weights"));

    studio.drop(home.file("y.npz"));
    AWAIT(studio.session.setup().problem.imported() != nullptr);
    studio.drop(home.file("z.png"));
    AWAIT(studio.session.setup().problem.noiseLevel() == 0.04);
    QVERIFY(studio.session.setup().settings == recipe.settings && !studio.banner().contains("not open"));
    QVERIFY(studio.session.setup().problem.imported()->y == measurement.y);
  }
};

}  // namespace dcts::ui

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that fails the test
  const QApplication application(argc, argv);
  if (const QStringList arguments = QApplication::arguments(); arguments.value(1) == "--crash") {
    dcts::ui::ProjectTest::crash(arguments.value(2));
    return 1;
  }
  dcts::ui::ProjectTest tests;
  QTEST_SET_MAIN_SOURCE_PATH
  return QTest::qExec(&tests, argc, argv);
}

#include "project_test.moc"
