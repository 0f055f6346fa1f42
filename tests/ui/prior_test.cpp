#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QTcpServer>
#include <QTcpSocket>
#include <QtEndian>

#include "driver.h"
#include "io/qt_types.h"
#include "ui/priors/prior_dialog.h"

namespace dcts::ui {
namespace {

QByteArray bundledWeights() {
  return contentsOf(toQString(findPrior().source.file));
}

/// A hub on the loopback interface. It sends the first hundredth of `ffhq`, and then stalls.
class StallingHub : public QTcpServer {
 public:
  static constexpr qint64 kSent = 4'000'000;

  StallingHub() {
    if (!listen(QHostAddress::LocalHost)) qFatal("Cannot listen on the loopback interface.");
    qputenv("HF_ENDPOINT", "http://127.0.0.1:" + QByteArray::number(serverPort()));
    qputenv("no_proxy", "127.0.0.1");
    qunsetenv("HF_HUB_OFFLINE");
    connect(this, &QTcpServer::newConnection, this, [this] {
      QTcpSocket* socket = nextPendingConnection();
      connect(socket, &QTcpSocket::readyRead, this, [this, socket] {
        if (!socket->peek(1 << 16).endsWith("\r\n\r\n")) return;
        requests << socket->readAll().toLower();
        if (requests.size() == 1)
          socket->write("HTTP/1.1 200 OK\r\nContent-Length: 374417833\r\n\r\n" + QByteArray(kSent, 'x'));
        else
          socket->write("HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n");
      });
    });
  }
  ~StallingHub() override { qputenv("HF_HUB_OFFLINE", "1"); }

  QByteArrayList requests;
};

QString priorOnShow(Driver& studio) {
  return studio.find<QPushButton>("Prior")->text();
}

/// Returns once the stalling hub has sent its share.
void startDownload(Driver& studio) {
  studio.click("Prior");
  studio.click("Download ffhq");
  AWAIT(studio.find<QProgressBar>("Download of ffhq")->value() == 1);
}

}  // namespace

class PriorTest : public QObject {
  Q_OBJECT

 private slots:
  void showsSizeAndTimeAndSaysWhyADownloadFails() {
    const Home home;
    Driver studio;
    QVERIFY(studio.settle());
    QCOMPARE(priorOnShow(studio), "Prior: compact");
    studio.click("Prior");
    QVERIFY(!studio.find<QPushButton>("In use compact")->isEnabled());
    QVERIFY(studio.find<QLabel>("Cost of ffhq")->text().startsWith("374 MB · about "));
    studio.click("Download ffhq");
    AWAIT(studio.banner(studio.dialog<PriorDialog>()).contains("HF_HUB_OFFLINE"));
    QCOMPARE(priorOnShow(studio), "Prior: compact");
  }

  void aDownloadShowsProgressAndResumesAfterCancel() {
    const Home home;
    const StallingHub hub;
    Driver studio;
    startDownload(studio);
    QCOMPARE(priorOnShow(studio), "Downloading ffhq: 1%");
    studio.click("Cancel ffhq");
    AWAIT(priorOnShow(studio) == "Prior: compact");
    QCOMPARE(studio.banner(studio.dialog<PriorDialog>()), "");

    studio.click("Download ffhq");
    studio.click("Close");
    AWAIT(studio.banner().contains("404"));
    QVERIFY(hub.requests.back().contains("range: bytes="));
  }

  void closesInMidDownload() {
    const Home home;
    const StallingHub hub;
    {
      Driver studio;
      startDownload(studio);
      studio.window.close();
    }
    QVERIFY(!isInstalled("ffhq"));
  }

  void aFileThatDoesNotDenoiseIsRefusedAndTheOldPriorStays() {
    const Home home;
    QByteArray blank = bundledWeights();
    const auto header = qsizetype(8 + qFromLittleEndian<quint64>(blank.constData()));
    std::fill(blank.begin() + header, blank.end(), 0);
    Driver studio;
    QVERIFY(studio.settle());
    const Image before = studio.finished().result.image;
    studio.click("Prior");
    studio.click("Choose a prior's file");
    studio.chooseFile(home.write("blank.safetensors", blank));
    AWAIT(studio.banner(studio.dialog<PriorDialog>()).contains("does not denoise"));

    studio.pick("Prediction type", "Velocity");
    studio.pick("Schedule", "Cosine");
    studio.click("Use the file");
    const PriorSource stated{toPath(home.file("blank.safetensors")), Prediction::Velocity, Schedule::Cosine};
    QVERIFY(studio.session.runner().loadingPrior().value_or(Prior()).source == stated);
    AWAIT(studio.session.runner().ready());
    QCOMPARE(priorOnShow(studio), "Prior: compact");
    studio.click("Close");
    studio.click("Restore");
    QVERIFY(studio.settle());
    QVERIFY(psnr(studio.finished().result.image, before) > 60);
  }

  void aChosenFileIsUsedAndRememberedUntilItIsGone() {
    const Home home;
    const QString path = home.write("mine.safetensors", bundledWeights());
    const auto ranWith = [](Driver& studio) {
      return studio.settle() ? QString::fromStdString(studio.finished().run.recipe.prior.name) : QString();
    };
    {
      Driver studio;
      studio.click("Prior");
      studio.click("Choose a prior's file");
      studio.chooseFile(path);
      AWAIT(studio.session.runner().ready());
      QCOMPARE(ranWith(studio), "mine.safetensors");
    }
    {
      Driver studio;
      QCOMPARE(ranWith(studio), "mine.safetensors");
    }
    QFile::remove(path);
    Driver studio;
    QCOMPARE(ranWith(studio), "compact");
    QVERIFY(studio.banner().contains("mine.safetensors"));
  }
};

}  // namespace dcts::ui

QTEST_MAIN(dcts::ui::PriorTest)
#include "prior_test.moc"
