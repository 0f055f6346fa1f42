#include "jobs/album/photo_batch.h"

#include <sys/resource.h>

#include <nlohmann/json.hpp>
#include <random>

#include "file_test.h"
#include "jobs/album/photo_correction.h"
#include "jobs/album/photo_json.h"

namespace dcts {
namespace {

/// Its photos have no faces, so the engine is never called.
class PhotoBatches : public FileTest {
 protected:
  fs::path photoAt(const fs::path& name, const char* from = "ramp.png") const {
    return put(name, readFile(fixture(from)));
  }

  BatchRequest request(const std::vector<fs::path>& inputs, const fs::path& folder,
                       const PhotoWishes& wishes = {}) const {
    return {gatherPhotos(inputs, folder).photos, folder, wishes, findPrior()};
  }

  std::vector<PhotoReport> restoreAll(const std::vector<fs::path>& inputs, const fs::path& folder,
                                      const PhotoWishes& wishes = {}) {
    std::vector<PhotoReport> reports;
    for (PhotoBatch batch(request(inputs, folder, wishes)); !batch.finished();)
      reports.push_back(batch.restoreNext(engine));
    return reports;
  }

  /// Each output, marked if an earlier batch made it.
  std::string outputsOf(const std::vector<PhotoReport>& reports) const {
    std::string names;
    for (const PhotoReport& report : reports)
      names += text(report.output.empty() ? kPhotoStatusKeys.at(size_t(report.status))
                                          : report.output.lexically_relative(at("")).string(),
                    report.earlier ? "* " : " ");
    return names;
  }

  PhotoReport correctPhoto(const PhotoReport& report, const PhotoPlan& plan) {
    const PhotoFile photo = reopenPhoto(report);
    return keepCorrection(report, photo, plan, runFaces(engine, findPrior(), photo.pixels, plan),
                          findPrior());
  }

  Engine engine;
};

TEST_F(PhotoBatches, GoesOnPastBadFilesAndKeepsEqualNamesApart) {
  photoAt("in/a.jpg", "ramp.jpg");
  photoAt("in/a.heic", "ramp.heic");
  photoAt("in/1950/a.png");
  photoAt("in/latin\xe9.png");
  photoAt("in/._a.png");
  photoAt("copy/a.jpg", "ramp.jpg");
  put("in/broken.jpg", "no picture");
  put("in/notes.txt", "words");
  const auto reports = restoreAll({at("in"), at("copy/a.jpg"), at("in/a.jpg")}, at("out"));
  EXPECT_EQ(outputsOf(reports), "out/1950/a.png out/a.jpg out/a-2.jpg failed out/latin\xe9.png out/a-3.jpg ");
  EXPECT_TRUE(mentions(reports[3].error, "broken.jpg"));
  EXPECT_EQ(batchSummary(reports), "6 photos: 5 with no face, 1 failed");
  EXPECT_EQ(readFile(at("out/a-2.jpg")), readFile(at("in/a.jpg")));
  EXPECT_EQ(outputsOf(restoreAll({at("in"), at("copy/a.jpg")}, at("out/"))),
            "out/1950/a.png* out/a.jpg* out/a-2.jpg* failed out/latin\xe9.png* out/a-3.jpg* ");
}

TEST_F(PhotoBatches, FollowsLinkedFoldersOnce) {
  photoAt("in/a.png");
  photoAt("elsewhere/b.png");
  fs::create_directory_symlink(at("elsewhere"), at("in/linked"));
  fs::create_directory_symlink(at("in"), at("elsewhere/back"));
  EXPECT_EQ(outputsOf(restoreAll({at("in")}, at("out"))), "out/a.png out/linked/b.png ");
}

TEST_F(PhotoBatches, TakesAScannersPnmFiles) {
  put("in/scan.pnm", "P6 24 16 255\n" + std::string(24 * 16 * 3, 'x'));
  EXPECT_EQ(outputsOf(restoreAll({at("in")}, at("out"))), "out/scan.png ");
}

TEST_F(PhotoBatches, ResumesByInputAndSettingsAndReplacesNothing) {
  for (const char* name : {"in/a.png", "in/b.png", "in/c.png", "in/d.png"}) photoAt(name);
  put("out/b.png", "mine");
  PhotoBatch stopped(request({at("in")}, at("out")));
  stopped.restoreNext(engine);
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(stopped.restoreNext(engine, {}, stop.get_token()), Stopped);
  EXPECT_EQ(outputsOf(restoreAll({at("in")}, at("out"))), "out/a.png* out/b-2.png out/c.png out/d.png ");
  EXPECT_EQ(readFile(at("out/b.png")), "mine");

  photoAt("in/a.png", "palette.png");
  fs::remove(at("out/c.png"));
  put("out/d.png", "damaged");
  fs::rename(at("in"), at("moved"));
  EXPECT_EQ(outputsOf(restoreAll({at("moved")}, at("out"))),
            "out/a-2.png out/b-2.png* out/c.png out/d-2.png ");
  EXPECT_TRUE(std::ranges::any_of(loadReview(at("out")), [&](const BatchRecord& record) {
    return record.report.input == fs::canonical(at("moved/b.png"));
  }));
  const auto larger = restoreAll({at("moved/c.png")}, at("out"), {{.colour = {}, .enlargement = 2}});
  EXPECT_EQ(outputsOf(larger), "out/c-2.png ");
  EXPECT_EQ(larger[0].summary(), "No face found, enlarged 2×");
  EXPECT_EQ(readImage(at("out/c-2.png")).size(), QSize(48, 32));
}

TEST_F(PhotoBatches, NeverTakesItsResultsAsInputs) {
  photoAt("in/a.png");
  EXPECT_EQ(outputsOf(restoreAll({at("in")}, at("in/first"))), "in/first/a.png ");
  EXPECT_EQ(outputsOf(restoreAll({at("in")}, at("in"))), "in/a-restored.png ");
  EXPECT_EQ(outputsOf(restoreAll({at("in/a.png"), at("in/a-restored.png")}, at("in"))),
            "in/a-restored.png* ");
  fs::copy_file(at("in/first/a.png"), at("in/stray.png"));
  EXPECT_EQ(outputsOf(restoreAll({at("in")}, at("in/second"))), "in/second/a.png ");
  fs::remove_all(at("data"));
  EXPECT_EQ(outputsOf(restoreAll({at("in/first")}, at("in/third"))), "skipped ");
}

TEST_F(PhotoBatches, KeepsCorrectionsAndWhatWasEditedElsewhere) {
  photoAt("in/a.png");
  const PhotoReport first = restoreAll({at("in")}, at("out")).at(0);
  PhotoPlan plan = first.plan;
  plan.options.enlargement = 2;
  plan.addFace({{8, 5}, {16, 5}, {12, 13}}, {24, 16});
  plan.faces[0].selected = false;
  const PhotoFile photo = reopenPhoto(first);
  const auto results = runFaces(engine, findPrior(), photo.pixels, plan);
  keepCorrection(first, photo, plan, results, findPrior());
  EXPECT_EQ(readImage(at("out/a.png")).width(), 48);

  const PhotoReport again = restoreAll({at("in")}, at("out")).at(0);
  EXPECT_TRUE(again.earlier && again.corrected && again.plan == plan);
  EXPECT_TRUE(restoreAll({at("in")}, at("out"), {{.colour = {}, .strength = 0.5}}).at(0).plan.faces ==
              plan.faces);

  photoAt("out/a.png", "palette.png");
  EXPECT_EQ(keepCorrection(first, photo, plan, results, findPrior()).output, at("out/a-3.png"));
  EXPECT_EQ(readFile(at("out/a.png")), readFile(fixture("palette.png")));
  photoAt("in/a.png", "palette.png");
  EXPECT_TRUE(refuses([&] { reopenPhoto(first); }, "has changed"));
}

TEST_F(PhotoBatches, CorrectionsSurviveOtherOptionsAndRenaming) {
  photoAt("in/a.png");
  const PhotoReport first = restoreAll({at("in")}, at("out")).at(0);
  PhotoPlan corrected = first.plan;
  corrected.options.strength = 0.25;
  corrected.options.colour.tone = Tone::Faded;
  corrected.options.correctFading = true;
  corrected.addFace({{8, 5}, {16, 5}, {12, 13}}, {24, 16});
  corrected.faces[0].selected = false;
  correctPhoto(first, corrected);

  fs::rename(at("in/a.png"), at("in/grandmother.png"));
  fs::rename(at("out"), at("moved"));
  const auto review = loadReview(at("moved"), gatherPhotos(std::array{at("in")}, at("moved")).photos);
  ASSERT_EQ(review.size(), 1);
  EXPECT_TRUE(review[0].report.plan == corrected);
  EXPECT_EQ(correctPhoto(review[0].report, corrected).output, at("moved/a.png"));

  const PhotoReport larger = restoreAll({at("in")}, at("moved"), {{.colour = {}, .enlargement = 2}}).at(0);
  corrected.options.enlargement = 2;
  EXPECT_TRUE(larger.corrected && larger.plan == corrected);
  EXPECT_EQ(readImage(at("moved/grandmother.png")).width(), 48);
}

TEST_F(PhotoBatches, ACorrectionOverridesOnlyWhatTheUserChanged) {
  PhotoCorrection correction;
  correction.basePlan.addFace({{8, 5}, {16, 5}, {12, 13}}, {24, 16});
  correction.basePlan.faces[0].grain = 4;
  PhotoPlan newPlan = correction.plan = correction.basePlan;
  correction.plan.faces[0].blur = 2;
  correction.plan.faces[0].grain.reset();
  newPlan.faces[0].blur = 1;
  newPlan.faces[0].seed = 7;
  PhotoPlan expected = correction.plan;
  expected.faces[0].seed = 7;
  EXPECT_TRUE(correction.applyTo(newPlan) == expected);
}

TEST_F(PhotoBatches, AMovedOrCopiedTreeResumes) {
  photoAt("in/1950/a.png");
  photoAt("in/b.jpg", "ramp.jpg");  // its output is an exact copy
  restoreAll({at("in")}, at("in/out"));
  fs::rename(at("in/out"), at("in/done"));
  EXPECT_EQ(outputsOf(restoreAll({at("in")}, at("in/done"))), "in/done/1950/a.png* in/done/b.jpg* ");
  fs::copy(at("in"), at("copy"), fs::copy_options::recursive);
  EXPECT_TRUE(isOutputDirectory(at("copy/done")));
  EXPECT_FALSE(isOutputDirectory(at("copy")));
  const auto review = loadReview(at("copy/done"));
  ASSERT_EQ(review.size(), 2);
  EXPECT_EQ(review[1].report.input, at("copy/b.jpg"));
  EXPECT_EQ(outputsOf(restoreAll({at("copy")}, at("copy/done"))), "copy/done/1950/a.png* copy/done/b.jpg* ");

  fs::remove_all(at("data"));  // as on another computer
  EXPECT_EQ(outputsOf(restoreAll({at("copy")}, at("copy/done"))),
            "copy/done/1950/a.png copy/done/b.jpg skipped ");
}

TEST_F(PhotoBatches, OriginalsInsideTheOutputDirectoryAreRestored) {
  photoAt("in/a.png");
  photoAt("in/out/b.png", "palette.png");
  EXPECT_EQ(outputsOf(restoreAll({at("in")}, at("in/out"))), "in/out/a.png in/out/b-restored.png ");
  EXPECT_EQ(outputsOf(restoreAll({at("in")}, at("in/out"))), "in/out/a.png* in/out/b-restored.png* ");
}

TEST_F(PhotoBatches, AnUnwritableDataDirectoryIsAWarning) {
  photoAt("in/a.png");
  put("data", "not a directory");
  PhotoBatch batch(request({at("in")}, at("out")));
  EXPECT_EQ(batch.restoreNext(engine).output, at("out/a.png"));
  EXPECT_TRUE(mentions(batch.takeWarnings().at(0), "cannot be resumed"));
}

TEST_F(PhotoBatches, TheThumbnailOfANarrowImageNeedsLittleMemory) {
  const auto getPeakMegabytes = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
  };
  const auto peakBefore = getPeakMegabytes();
  for (const QSize size : {QSize(30, 5000), QSize(1, 5000), QSize(5000, 1)}) {
    PhotoFile photo{QImage(size, QImage::Format_RGB32)};
    photo.pixels.fill(qRgb(200, 100, 50));
    const QImage sheet = QImage::fromData(QByteArray::fromStdString(renderThumbnails({}, photo, photo)));
    ASSERT_EQ(sheet.size(), QSize(384, 192));
    EXPECT_NEAR(qRed(sheet.pixel(383, 191)), 200, 3);
    ASSERT_LT(getPeakMegabytes() - peakBefore, 100);
  }
}

TEST_F(PhotoBatches, TheReviewPutsDoubtFirst) {
  const auto withDoubts = [](std::initializer_list<double> doubts) {
    PhotoReport report{.status = PhotoStatus::Restored};
    for (const double doubt : doubts) report.faces.push_back({{{}, FaceOutcome::Restored, doubt}});
    return report;
  };
  const std::vector<PhotoReport> reports{
      withDoubts({0.1, 0.6}), {.status = PhotoStatus::NoFace}, withDoubts({0.9}), {}};
  std::string order;
  for (const ReviewItem& item : reviewOrder(reports))
    order += text(item.report, item.face ? text('.', *item.face) : "", item.doubtful ? "! " : " ");
  EXPECT_EQ(order, "2.0! 0.1! 3 1 0.0 ");
}

TEST_F(PhotoBatches, APlanComesBackWhole) {
  std::mt19937 random(7);
  const auto any = [&random](double max) { return std::uniform_real_distribution<double>(0, max)(random); };
  for (int trial = 0; trial < 20; ++trial) {
    PhotoPlan plan{{{Tone(trial % 4), {any(40), any(40), any(40)}},
                    trial % 2 == 0,
                    any(1),
                    kEnlargements.at(trial % 3),
                    false,
                    any(1),
                    trial % 5 == 0 ? "/a/b.safetensors" : ""}};
    if (trial % 2 == 1)
      plan.sampling = {kPresets.back(), Sampler::Ddim, Solver::Tuned, {{"kappa", 1 + any(1)}}};
    for (int i = 0; i < trial % 4; ++i) {
      plan.addFace({{any(20), 10}, {60 + any(20), 12}, {40, 60 + any(20)}}, {100, 100});
      FacePlan& face = plan.faces.back();
      face.shake = i == 0 ? Shake{} : Shake::straight(2 + any(20), any(180));
      face.*kDegradationFields.at(i).given = 16 + any(9);
      face.seed = trial;
      plan.addHint({{40, 30}, 0, {1, 2, uint8_t(trial)}});
    }
    EXPECT_TRUE(photoPlanFrom(nlohmann::ordered_json::parse(toJson(plan).dump())) == plan) << trial;
  }
}

}  // namespace
}  // namespace dcts
