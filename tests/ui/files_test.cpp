#include <QAbstractSpinBox>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>

#include "driver.h"
#include "io/npy.h"
#include "io/qt_types.h"
#include "jobs/face.h"
#include "jobs/synthesize.h"
#include "ui/restore/import_dialog.h"
#include "ui/widgets/tile.h"

namespace dcts::ui {
namespace {

const Image& otherFace() {
  return samples()[1].image;
}

QString writeFace(const Home& home, const QString& name) {
  if (!toQImage(otherFace()).save(home.file(name))) qFatal("Cannot write the face.");
  return home.file(name);
}

QByteArray npyOf(const Image& image) {
  return QByteArray::fromStdString(encodeNpy({{image.channels, image.height, image.width}, image.values}));
}

QString inputName(Driver& studio) {
  return studio.find<QLabel>("Input name")->text();
}

}  // namespace

class FilesTest : public QObject {
  Q_OBJECT

 private slots:
  void savesTheLastFinishedResultWithTheSettingsThatMadeIt() {
    const Home home;
    Driver studio;
    studio.type("Measurement pull", "0.37");
    QVERIFY(studio.settle());
    const Image result = studio.finished().result.image;
    studio.type("Inner steps", "32");
    studio.type("Outer steps", "1000");
    studio.type("Measurement pull", "7.25");
    studio.click("Restore");
    studio.press(Qt::Key_K);
    AWAIT(studio.step() == 0);

    studio.press(Qt::Key_S, Qt::ControlModifier);
    studio.chooseFile(home.file("result"));
    AWAIT(QFile::exists(home.file("result.png")));
    const QImage saved(home.file("result.png"));
    QVERIFY(toPicture(saved) == toPicture(result));
    QVERIFY2(saved.text().contains("0.37") && !saved.text().contains("7.25"), qPrintable(saved.text()));

    studio.click("Save this frame");
    studio.chooseFile(home.file("frame.png"));
    AWAIT(QFile::exists(home.file("frame.png")));
    QVERIFY(toPicture(QImage(home.file("frame.png"))) == studio.session.playback().shown()->state);
  }

  void neverSavesOverAnInputOrInAnUnknownFormat() {
    const Home home;
    const QString path = writeFace(home, "face.png");
    const QByteArray bytes = contentsOf(path);
    Driver studio(path);
    AWAIT(inputName(studio) == "face.png");
    QVERIFY(studio.settle());
    QVERIFY(QFile::link(path, home.file("alias.png")));
    studio.click("Save result");
    studio.chooseFile(home.file("alias.png"));
    AWAIT(studio.banner().contains("input"));
    QCOMPARE(contentsOf(path), bytes);

    studio.click("Save result");
    studio.chooseFile(home.file("result.xyz"));
    AWAIT(studio.banner().contains("xyz"));
    QVERIFY(!QFile::exists(home.file("result.xyz")));
  }

  void opensDropsPastesAndReopens() {
    const Home home;
    const QString odd = "<b>Tom & Zoë %1<i>.png";
    const auto isOtherFace = [](const Driver& studio) {
      return psnr(studio.session.setup().problem.input->face, otherFace()) > 50;
    };
    {
      Driver studio;
      studio.press(Qt::Key_O, Qt::ControlModifier);
      studio.chooseFile(writeFace(home, odd));
      AWAIT(inputName(studio) == odd);
      QCOMPARE(studio.find<QLabel>("Input name")->textFormat(), Qt::PlainText);
      QVERIFY(studio.settle());
      QVERIFY(psnr(studio.finished().result.image, otherFace()) > 19);

      studio.drop(writeFace(home, "dropped.png"));
      AWAIT(inputName(studio) == "dropped.png");
      studio.find<QAbstractSpinBox>("Seed")->setFocus();
      QApplication::clipboard()->setImage(toQImage(otherFace()));
      studio.press(Qt::Key_V, Qt::ControlModifier);
      AWAIT(inputName(studio) == "Pasted picture");
      QVERIFY(isOtherFace(studio));
    }
    Driver studio;
    QVERIFY(!isOtherFace(studio));
    const auto recent = studio.window.findChild<RestoreWorkspace*>()->files().recentMenu()->actions();
    QCOMPARE(recent.size(), 2);
    QCOMPARE(recent[1]->text(), "<b>Tom && Zoë %1<i>.png");
    recent[1]->trigger();
    AWAIT(inputName(studio) == odd);
    QVERIFY(isOtherFace(studio));
  }

  void badFilesGetAMessageAndChangeNothing() {
    const Home home;
    Image holed(3, 64, 64);
    holed.at(1, 2, 3) = NAN;
    Driver studio;
    QVERIFY(studio.settle());
    const Setup before = studio.session.setup();
    const QByteArray picture = contentsOf(writeFace(home, "whole.png"));
    for (const QString& path :
         {home.file("missing.png"), home.write("empty.jpg", {}), home.write("words.png", "no picture"),
          home.write("cut.png", picture.left(picture.size() / 2)), home.write("words.npy", "no array"),
          home.write("nan.npy", npyOf(holed))}) {
      studio.drop(path);
      AWAIT(studio.banner().contains(QFileInfo(path).fileName()));
      QVERIFY(studio.session.setup() == before);
      studio.click("Dismiss message");
    }
    QApplication::clipboard()->setText("words");
    studio.press(Qt::Key_V, Qt::ControlModifier);
    QVERIFY(studio.banner().contains("no picture"));
  }

  void aMeasurementOfTheWrongShapeCannotBeImported() {
    const Home home;
    Driver studio;
    studio.drop(home.write("odd.npy", npyOf(Image(3, 50, 70, -0.5))));
    AWAIT(studio.dialog<ImportDialog>());
    studio.pick("Task", "Upscale");
    studio.pick("Value range", "−1 to 1");
    AWAIT(studio.banner(studio.dialog<ImportDialog>()).contains("70"));
    QVERIFY(!studio.find<QPushButton>("Import")->isEnabled());
    studio.click("Cancel");
    QVERIFY(studio.session.setup().problem.imported() == nullptr);
  }

  void aSavedMeasurementComesBackWithoutQuestions() {
    const Home home;
    const Measurement measurement = synthesize(otherFace(), {.task = Task::Deblur}, 0.03, 4);
    saveMeasurement(toPath(home.file("y.npz")), measurement);
    Driver studio(home.file("y.npz"));
    AWAIT(inputName(studio) == "y.npz");
    QVERIFY(studio.settle());
    QVERIFY(psnr(studio.finished().result.image,
                 restoreApart(measurement, preset("fast", Task::Deblur, 0.03))) > 55);
    QVERIFY(studio.find<QLabel>("PSNR")->text().endsWith("dB"));
  }

  void aBareArrayIsAskedAbout() {
    const Home home;
    Image kernel(1, 3, 3);
    kernel.at(0, 1, 1) = kernel.at(0, 2, 2) = 0.5;
    const OperatorSpec blur{Task::Deblur, {{"kernel", kernel}}};
    const Measurement measurement = synthesize(otherFace(), blur, 0.1, 1);
    Image bytes = measurement.y;
    for (float& value : bytes.values) value = 127.5F * (value + 1);

    Driver studio;
    studio.click("Import measurement");
    studio.chooseFile(home.write("y.npy", npyOf(bytes)));
    AWAIT(studio.dialog<ImportDialog>());
    QCOMPARE(studio.find<QComboBox>("Value range")->currentText(), "0 to 255");
    QVERIFY(psnr(toImage(studio.find<Tile>("What was read")->image()), measurement.y) > 45);
    QVERIFY(!studio.find<QPushButton>("Import")->isEnabled());
    QCOMPARE(studio.find<QComboBox>("Task")->currentText(), "Deblur");
    studio.click("Kernel");
    studio.chooseFile(home.write("psf.txt", "1 0 0\n0 1 0\n0 0 0\n"));
    AWAIT(studio.find<QPushButton>("Import")->isEnabled());
    studio.type("Noise σ_y", "0.002");
    AWAIT(inputName(studio) == "y.npy");
    QVERIFY(studio.settle());
    QVERIFY(studio.session.scene().measurement->op == blur);
    QVERIFY(!studio.finished().result.psnr);
    QVERIFY(studio.find<QLabel>("Residual warning")->text().contains("0.002"));

    studio.click("Change import");
    AWAIT(studio.dialog<ImportDialog>());
    studio.click("Choose the original");
    studio.chooseFile(writeFace(home, "truth.png"));
    studio.type("Noise σ_y", "0.1");
    AWAIT(studio.session.setup().problem.noiseLevel() == 0.1);
    QVERIFY(studio.settle());
    QVERIFY(studio.finished().result.psnr.value_or(0) > psnr(measurement.y, otherFace()) + 2);
    QVERIFY(studio.window.findChild<QLabel*>("Residual warning")->isHidden());
  }
};

}  // namespace dcts::ui

QTEST_MAIN(dcts::ui::FilesTest)
#include "files_test.moc"
