#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <nlohmann/json.hpp>

#include "../io/family_photo.h"
#include "driver.h"
#include "io/qt_types.h"
#include "jobs/album/photo_json.h"
#include "ui/photo/photo_canvas.h"
#include "ui/photo/photo_workspace.h"
#include "ui/photo/review_grid.h"
#include "ui/widgets/slider.h"
#include "ui/widgets/tile.h"
#include "ui/widgets/unsaved_dialog.h"

namespace dcts::ui {
namespace {

QString writeWorn(const Home& home, const QString& name, bool gray = false) {
  QDir().mkpath(QFileInfo(home.file(name)).path());
  writeImage(toPath(home.file(name)), worn(familyPhoto(), gray));
  return home.file(name);
}

class PhotoDriver : public Driver {
 public:
  using Driver::Driver;

  PhotoWorkspace& page() { return *window.findChild<PhotoWorkspace*>(); }
  PhotoSession& photo() { return page().session(); }
  PhotoCanvas* canvas() { return find<PhotoCanvas>("Photo"); }
  const FacePlan& face(size_t index) { return photo().plan().faces.at(index); }
  QString text(const QString& label) { return find<QLabel>(label)->text(); }

  /// Waits for every face and for the picture. On a slow computer, presses Restore.
  [[nodiscard]] bool rest() {
    return QTest::qWaitFor(
        [this] {
          if (photo().queue().waiting()) press(Qt::Key_R, Qt::ControlModifier);
          return photo().settled() && !photo().queue().running() && canvas()->upToDate();
        },
        120000);
  }

  QPoint onScreen(QPointF place) {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    return canvas()->view().map(place).toPoint();
  }
  void clickAt(QPointF place) { QTest::mouseClick(canvas(), Qt::LeftButton, {}, onScreen(place)); }
  void dragAlong(const QPolygonF& path) {
    QTest::mousePress(canvas(), Qt::LeftButton, {}, onScreen(path.first()));
    for (const QPointF place : path) QTest::mouseMove(canvas(), onScreen(place));
    QTest::mouseRelease(canvas(), Qt::LeftButton, {}, onScreen(path.last()));
  }
  void tick(const QString& name) {
    auto* box = find<QCheckBox>(name);
    QTest::mouseClick(box, Qt::LeftButton, {}, {6, box->height() / 2});
  }
  /// Checks that the dialog about unsaved work names `photoName`, and clicks its button `text`.
  void answerPrompt(const QString& photoName, const QString& text) {
    auto* prompt = dialog<UnsavedDialog>();
    QVERIFY(prompt && prompt->findChild<QLabel*>()->text().contains(photoName));
    const auto buttons = prompt->findChildren<QPushButton*>();
    const auto button = std::ranges::find(buttons, text, &QPushButton::text);
    QVERIFY(button != buttons.end());
    (*button)->click();
  }
  QImage saveAs(const QString& path) {
    press(Qt::Key_S, Qt::ControlModifier);
    chooseFile(path);
    return QTest::qWaitFor([&] { return QFile::exists(path) && photo().history().isClean(); }, 120000)
               ? readImage(toPath(path))
               : QImage();
  }
};

bool samePart(const QImage& a, const QImage& b, const QRect& part) {
  return toPicture(a.copy(part)) == toPicture(b.copy(part));
}

}  // namespace

class PhotoTest : public QObject {
  Q_OBJECT

 private slots:
  void aDroppedPhotoIsRestoredShownAndSaved() {
    const Home home;
    const QString path = writeWorn(home, "<b>gran.png");
    const QImage before(path);
    PhotoDriver studio;
    studio.drop(path);
    QVERIFY(studio.page().isVisible());
    QVERIFY(studio.rest());
    QCOMPARE(studio.text("Photo name"), "<b>gran.png");
    QCOMPARE(studio.text("Photo summary"), "2 faces restored");

    studio.tick("Restore face 2");
    QVERIFY(studio.rest());
    const QImage saved = studio.saveAs(home.file("out.png"));
    QVERIFY(!samePart(saved, before, kLeftFace) && samePart(saved, before, kRightFace) &&
            samePart(saved, before, kBackground));

    // At 100% the screen shows the very pixels of the two files.
    studio.press(Qt::Key_M);
    studio.click("Actual size");
    studio.canvas()->setFocus();
    studio.press(Qt::Key_Home);
    QVERIFY(studio.rest());
    const QRect nose(130, 170, 80, 60);
    const auto shown = [&] {
      return toPicture(studio.canvas()->grab({studio.onScreen(nose.topLeft()), nose.size()}).toImage());
    };
    QVERIFY(shown() == toPicture(saved.copy(nose)));
    QTest::keyPress(studio.canvas(), Qt::Key_B);
    QVERIFY(shown() == toPicture(before.copy(nose)));
    QTest::keyRelease(studio.canvas(), Qt::Key_B);

    QTest::keyClick(studio.find<Slider>("Strength"), Qt::Key_Home);
    QVERIFY(studio.rest());
    QVERIFY(shown() == toPicture(before.copy(nose)));
    QVERIFY(studio.text("Photo summary").startsWith("Left unchanged"));
    studio.press(Qt::Key_Z, Qt::ControlModifier);
    QCOMPARE(studio.photo().plan().options.strength, 1.0);

    studio.click("Save photo");
    studio.chooseFile(path);
    AWAIT(studio.banner().contains("is an input"));
    QCOMPARE(QImage(path), before);
    studio.drop(home.write("cut.jpg", "no picture"));
    AWAIT(studio.banner().contains("cut.jpg"));
    QCOMPARE(studio.text("Photo name"), "<b>gran.png");
  }

  void aFaceIsAdjustedAlignedAndChosenAmongCandidates() {
    const Home home;
    PhotoDriver studio(writeWorn(home, "gran.png"));
    QVERIFY(studio.rest());
    studio.tick("Restore face 2");
    studio.clickAt(kLeftFace.center());
    QCOMPARE(studio.photo().selected(), 0);
    QCOMPARE(studio.find<QDoubleSpinBox>("Grain")->value(), 0);
    studio.click("Sampler settings");
    const Tile* animation = studio.find<Tile>("Sampler state");
    const QImage initialNoise = animation->image();
    QVERIFY(!initialNoise.isNull());
    AWAIT(animation->image() != initialNoise);
    const auto compose = [&] {
      return composePhoto(studio.photo().photo()->file.pixels, restoredFaces(studio.photo().results()), {});
    };
    const QImage defaultDetail = compose();
    studio.type("Detail", "0");
    QVERIFY(studio.rest());
    QCOMPARE(studio.photo().plan().options.detail, 0);
    QVERIFY(compose() != defaultDetail);
    studio.type("Outer steps", "3");
    studio.type("Blur", "2.5");
    QVERIFY(studio.rest());
    const auto result = [&] { return studio.photo().shown(0).value_or(FaceResult{}); };
    QCOMPARE(result().restored.face.degradation.blur, 2.5);
    QCOMPARE(result().recipe.value_or(Recipe{}).settings.outerSteps, 3);
    studio.click("Back to automatic");
    QVERIFY(!studio.face(0).blur);

    const FacePoints found = studio.face(0).points;
    studio.click("Nudge right");
    QVERIFY(studio.face(0).points.mouth.x > found.mouth.x + 1);
    studio.press(Qt::Key_Z, Qt::ControlModifier);
    QVERIFY(studio.face(0).points == found);
    studio.click("Move points");
    studio.dragAlong({pointOf(found.mouth), pointOf(found.mouth) + QPointF(0, 8)});
    QVERIFY(std::abs(studio.face(0).points.mouth.y - found.mouth.y - 8) < 1 &&
            studio.face(0).points.leftEye == found.leftEye);

    studio.pick("Shake", "Straight");
    studio.type("Angle", "90");
    QVERIFY(studio.face(0).shake.kernel == lineShake(7, 90));
    studio.pick("Shake", "Draw its path…");
    studio.dragAlong({QPointF(150, 150), QPointF(156, 150), QPointF(156, 156)});
    QCOMPARE(studio.face(0).shake.kind, Shake::Kind::Drawn);
    studio.pick("Shake", "Kernel file…");
    studio.chooseFile(home.write("psf.txt", "1 1 1\n"));
    AWAIT(studio.face(0).shake.kind == Shake::Kind::File);
    QVERIFY(studio.rest());
    QCOMPARE(result().restored.face.degradation.shake.width, 3);

    studio.click("Show others");
    AWAIT(!studio.find<Tile>("Candidate 4")->image().isNull());
    QVERIFY(studio.find<Tile>("Candidate 4")->image() != studio.find<Tile>("Candidate 2")->image());
    studio.click("Candidate 4");
    QVERIFY(studio.photo().settled());
    QCOMPARE(result().restored.face.seed, 3);
  }

  void aBrushedScratchIsGoneFromTheSavedPhoto() {
    const Home home;
    const QImage whole = familyPhoto();
    const QRect scratch(kLeftFace.center() + QPoint(-40, 20), QSize(80, 3));
    QImage scan = whole;
    QPainter(&scan).fillRect(scratch, Qt::white);
    writeImage(toPath(home.file("scan.png")), scan);
    PhotoDriver studio(home.file("scan.png"));
    AWAIT(studio.photo().ready());
    studio.click("Scratch brush");
    studio.dragAlong({scratch.topLeft() + QPoint(0, 1), scratch.topRight() + QPoint(0, 1)});
    QVERIFY(photoPlanFrom(toJson(studio.photo().plan())).faces.at(0).scratches == studio.face(0).scratches);
    QVERIFY(studio.face(0).scratches.size() == 1 && studio.face(1).scratches.empty());
    QVERIFY(studio.rest());
    QVERIFY(psnr(toImage(studio.saveAs(home.file("x.png")).copy(scratch)), toImage(whole.copy(scratch))) >
            20);
    studio.click("Clear the scratches");
    QVERIFY(studio.face(0).scratches.empty());
  }

  void aMissedFaceIsAddedByThreeClicks() {
    const Home home;
    QImage blank(500, 400, QImage::Format_RGB32);
    blank.fill(Qt::gray);
    PhotoDriver studio;
    QApplication::clipboard()->setImage(blank);
    studio.press(Qt::Key_V, Qt::ControlModifier);
    QVERIFY(studio.rest());
    QCOMPARE(studio.text("Photo summary"), "No face found, left unchanged");
    studio.click("Add a face");
    for (int click = 0; click < 3; ++click) studio.clickAt({200, 150});
    QVERIFY(!studio.banner().isEmpty() && studio.photo().plan().faces.empty());
    for (const QPointF place : {QPointF(200, 150), QPointF(260, 150), QPointF(230, 215)})
      studio.clickAt(place);
    QCOMPARE(studio.photo().selected(), 0);
    QVERIFY(QLineF(pointOf(studio.face(0).points.mouth), {230, 215}).length() < 1);
    studio.press(Qt::Key_Z, Qt::ControlModifier);
    QVERIFY(studio.photo().plan().faces.empty() && !studio.photo().selected());
  }

  void colourComesOnlyWhenAskedAndFollowsADab() {
    const Home home;
    PhotoDriver studio(writeWorn(home, "gray.png", true));
    QVERIFY(studio.rest());
    QVERIFY(studio.saveAs(home.file("plain.png")).allGray());
    QVERIFY(studio.text("Colour note").contains("covers"));
    studio.tick("Restore face 2");
    studio.tick("Colorize the faces");
    studio.click("Blue eyes");
    studio.clickAt({168, 90});
    studio.pick("Size", "2× larger");
    QVERIFY(studio.rest());
    const QImage saved = studio.saveAs(home.file("colour.png"));
    QCOMPARE(saved.width(), 1600);
    QVERIFY(qBlue(saved.pixel(336, 180)) > qRed(saved.pixel(336, 180)));
    studio.clickAt({168, 90});
    QVERIFY(studio.face(0).hints.empty());
    studio.pick("Colour", "Faded colour");
    studio.tick("Correct the faded colour");
    QVERIFY(studio.photo().plan().options.correctFading && !studio.photo().plan().options.colorize);
  }

  void tryItStaysInReach() {
    const Home home;
    PhotoDriver studio(writeWorn(home, "gran.png"));
    AWAIT(studio.photo().ready());
    studio.click("Try it");
    AWAIT(studio.text("Input name") == "gran.png");
    studio.drop(writeWorn(home, "other.png"));
    AWAIT(studio.text("Input name") == "other.png");
    studio.click("Restore my photo");
    QCOMPARE(studio.text("Photo name"), "gran.png");
  }

  void unsavedWorkIsAskedAboutAndAProjectBringsItBack() {
    const Home home;
    PhotoPlan plan;
    {
      PhotoDriver studio(writeWorn(home, "gran.png"));
      QVERIFY(studio.rest());
      studio.tick("Restore face 1");
      plan = studio.photo().plan();
      studio.window.close();
      QVERIFY(studio.dialog<UnsavedDialog>());
      studio.click("Save project");
      studio.chooseFile(home.file("work.dcts"));
      AWAIT(!studio.window.isVisible());
    }
    QFile::remove(home.file("gran.png"));
    PhotoDriver studio(home.file("work.dcts"));
    AWAIT(studio.photo().ready());
    QVERIFY(studio.page().isVisible() && studio.photo().plan() == plan);
  }

  void anotherPhotoWaitsUntilThisOneIsSavedOrGivenUp() {
    const Home home;
    PhotoDriver studio(writeWorn(home, "gran.png"));
    const QString other = writeWorn(home, "other.png");
    const auto editAndOpen = [&](int face, const QString& path, const QString& answer) {
      QVERIFY(studio.rest());
      studio.tick(QString("Restore face %1").arg(face));
      studio.drop(path);
      studio.answerPrompt(studio.photo().photo()->name, answer);
    };
    editAndOpen(1, other, "Cancel");
    QCOMPARE(studio.text("Photo name"), "gran.png");
    editAndOpen(2, other, "Save photo");
    studio.chooseFile(home.file("out.png"));
    AWAIT(studio.text("Photo name") == "other.png");
    QVERIFY(QFile::exists(home.file("out.png")));
    editAndOpen(1, home.file("gran.png"), "Don't save");
    AWAIT(studio.text("Photo name") == "gran.png");
  }

  void aSavedPhotoLeavesNothingToAskAbout() {
    const Home home;
    PhotoDriver studio(writeWorn(home, "gran.png"));
    QVERIFY(studio.rest());
    studio.tick("Restore face 1");
    QVERIFY(!studio.saveAs(home.file("out.jpg")).isNull());
    QVERIFY(studio.window.close());
  }

  void quittingOffersToSaveThePhoto() {
    const Home home;
    const std::filesystem::path original = toPath(writeWorn(home, "gran.png")),
                                output = toPath(home.file("out.png"));
    permissions(original, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
    PhotoDriver studio(toQString(original));
    AWAIT(studio.photo().ready());
    studio.photo().edit("faces", [](PhotoPlan& plan) { plan.faces.clear(); });
    QVERIFY(!studio.window.close());
    studio.answerPrompt("gran.png", "Save photo");
    studio.chooseFile(toQString(output));
    AWAIT(!studio.window.isVisible());
    QVERIFY(status(output).permissions() == status(original).permissions());
    QVERIFY(last_write_time(output) == last_write_time(original));
  }

  void aVersion1ProjectOpensAndItsPhotoCannotOverwriteTheOriginal() {
    const Home home;
    const QByteArray original = contentsOf(QFINDTESTDATA("../io/fixtures/stored-v1/album/plain.jpg"));
    PhotoDriver studio(
        home.write("old.dcts", contentsOf(QFINDTESTDATA("../io/fixtures/stored-v1/project.dcts"))));
    AWAIT(studio.photo().ready());
    QCOMPARE(studio.photo().plan().faces.size(), size_t(1));
    QCOMPARE(studio.session.setup().problem.input->name, "measurement.npz");
    studio.photo().edit("faces", [](PhotoPlan& plan) { plan.faces.clear(); });
    for (const QString name : {"plain.jpg", "renamed.jpg"}) {
      studio.click("Save photo");
      studio.chooseFile(home.write(name, original));
      AWAIT(studio.banner().contains(name + " is an input"));
      QCOMPARE(contentsOf(home.file(name)), original);
    }
  }

  void aProjectKeepsTheBatch() {
    const Home home;
    writeWorn(home, "box/a.png");
    writeWorn(home, "box/@eaDir/thumbnail.png");
    QVERIFY(QDir().mkpath(home.file("elsewhere")));
    {
      PhotoDriver studio(home.file("box"));
      BatchSession& batch = studio.page().batch();
      AWAIT(batch.canStart());
      QCOMPARE(studio.text("Skipped files"), "Skipped: @eaDir");
      studio.pick("Size", "2× larger");
      studio.pick("Format", "TIFF");
      batch.setTarget(home.file("elsewhere"));
      AWAIT(batch.target().filename() == "elsewhere");
      studio.press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier);
      studio.chooseFile(home.file("work.dcts"));
      AWAIT(QFile::exists(home.file("work.dcts")));
    }
    PhotoDriver studio(home.file("work.dcts"));
    BatchSession& batch = studio.page().batch();
    AWAIT(batch.canStart());
    QCOMPARE(studio.text("Photo name"), "box");
    QCOMPARE(studio.find<QComboBox>("Format")->currentText(), "TIFF");
    QVERIFY(batch.options().enlargement == 2 && batch.target().filename() == "elsewhere");
    QVERIFY(studio.window.close());
  }

  void aFolderEndsInAReviewWhoseCorrectionsAreKept() {
    const Home home;
    const QImage before(writeWorn(home, "box/b.png"));
    home.write("box/a.jpg", "no picture");
    writeImage(toPath(home.file("box/c.png")), before.copy(kBackground));
    const QString output = home.file("box/Restored/b.png");
    {
      PhotoDriver studio;
      BatchSession& batch = studio.page().batch();
      studio.drop(home.file("box"));
      AWAIT(batch.canStart());
      studio.press(Qt::Key_R, Qt::ControlModifier);
      QVERIFY(studio.text("Batch status").contains("of 3"));
      studio.press(Qt::Key_Escape);
      QVERIFY(!batch.running());
      studio.click("Restore");
      AWAIT(batch.complete());
      QCOMPARE(studio.text("Batch summary"), "3 photos: 1 restored, 1 with no face, 1 failed");
      QVERIFY(!samePart(QImage(output), before, kRightFace));

      auto* grid = studio.find<ReviewGrid>("Review");
      const auto cards = grid->model()->match(grid->model()->index(0, 0), Qt::DisplayRole, "b.png, face 2");
      QCOMPARE(cards.size(), 1);
      const QByteArray delivered = contentsOf(output);
      for (const char* answer : {"Don't save", "Keep changes"}) {
        QCOMPARE(contentsOf(output), delivered);
        QTest::mouseClick(grid->viewport(), Qt::LeftButton, {}, grid->visualRect(cards[0]).center());
        AWAIT(studio.photo().selected() == 1);
        QVERIFY(studio.rest());
        studio.tick("Restore face 2");
        studio.click("Back to the folder");
        studio.answerPrompt("b.png", answer);
        AWAIT(grid->isVisible());
      }
      QVERIFY(samePart(QImage(output), before, kRightFace) && !samePart(QImage(output), before, kLeftFace));
    }
    const QByteArray corrected = contentsOf(output);
    PhotoDriver studio(home.file("box"));
    AWAIT(studio.page().batch().canStart());
    studio.click("Restore");
    AWAIT(studio.page().batch().complete());
    QVERIFY(studio.page().batch().reports().at(1).corrected);
    QCOMPARE(contentsOf(output), corrected);
    QCOMPARE(QDir(home.file("box/Restored")).entryList(QDir::Files), QStringList({"b.png", "c.png"}));
  }
};

}  // namespace dcts::ui

QTEST_MAIN(dcts::ui::PhotoTest)
#include "photo_test.moc"
