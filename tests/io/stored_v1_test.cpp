// Every file that version 0.1.0 wrote opens whole. fixtures/stored-v1/README.md lists the expected values.

#include <nlohmann/json.hpp>

#include "file_test.h"
#include "jobs/album/photo_batch.h"
#include "jobs/album/photo_json.h"
#include "jobs/import.h"
#include "jobs/migration.h"
#include "jobs/project/stored_history.h"
#include "jobs/saved_recipe.h"

namespace dcts {
namespace {

class StoredVersion1 : public FileTest {
 protected:
  StoredVersion1() {
    for (const auto& entry : fs::recursive_directory_iterator(fixture("stored-v1")))
      if (entry.is_regular_file())
        put(entry.path().lexically_relative(fixture("stored-v1")), readFile(entry));
  }

  Measurement importFile(const fs::path& name, const ImportChoices& given = {}) const {
    const MeasurementFile file = readMeasurementFile(at(name));
    return importMeasurement(file, settle(file, given));
  }

  fs::path getRecordFile() const {
    return at("album/Restored/.dcts-batch/24955c4dca4a0f78521d-f55bbef6181d2eee9411.json");
  }

  PhotoReport restoreAlbum(const fs::path& album, const std::string& suffix = {}) {
    const fs::path outputDirectory = album / "Restored";
    const Gathering gathering = gatherPhotos({&album, 1}, outputDirectory);
    EXPECT_EQ(gathering.photos.size(), 1);
    EXPECT_TRUE(gathering.warnings.empty());
    Engine engine;
    return PhotoBatch(
               {gathering.photos, outputDirectory, {{.colour = {}, .strength = 0.8}}, findPrior(), suffix})
        .restoreNext(engine);
  }
};

TEST_F(StoredVersion1, MeasurementsAndTheRecipeOpen) {
  const Measurement archive = importFile("measurement.npz");
  EXPECT_EQ(archive.op.task, Task::SuperResolution);
  EXPECT_EQ(valueOf<double>(archive.op, "factor"), 4);
  EXPECT_EQ(archive.noise, 0.05);
  ASSERT_TRUE(archive.truth);

  const Measurement image = importFile("measurement.png", {.task = Task::SuperResolution});
  EXPECT_EQ(valueOf<double>(image.op, "factor"), 8);
  EXPECT_EQ(image.noise, 0.03);

  const QImage result = readImage(at("result.png"));
  const SavedRecipe saved = recipeIn(result).value_or(SavedRecipe());
  EXPECT_EQ(saved.recipe.settings.kappa, 0.8);
  EXPECT_EQ(saved.recipe.settings.seed, 3);
  EXPECT_EQ(saved.recipe.origin.measurementSha256, sha256Of(archive.y));
  EXPECT_TRUE(saved.unknownKeys.empty());
  EXPECT_NEAR(psnr(toImage(result), archive.truth.value_or(Image())), 24.22, 0.02);
}

TEST_F(StoredVersion1, TheProjectOpens) {
  const Project project = readProject(at("project.dcts"));
  const History history = historyIn(project);
  ASSERT_EQ(history.runs.size(), 1);
  const RunRecord& run = *history.runs[0];
  EXPECT_TRUE(run.measurement->y == importFile("measurement.npz").y);
  EXPECT_NEAR(psnr(run.result.image, run.measurement->truth.value_or(Image())), 24.277, 0.001);
  EXPECT_EQ(run.curves.psnr.size(), 15);

  const Project::Json& photo = project.parts.at("photo");
  EXPECT_TRUE(*project.bytes(photo.at("file")) == readFile(at("album/plain.jpg")));
  const PhotoPlan plan = photoPlanFrom(photo.at("plan"));
  ASSERT_EQ(plan.faces.size(), 1);
  EXPECT_NEAR(plan.faces[0].points.leftEye.x, 165.59, 0.01);
}

TEST_F(StoredVersion1, TheTrainedPriorLoads) {
  Engine engine;
  engine.loadPrior(findPrior(at("tiny.safetensors")).source);
  EXPECT_TRUE(engine.denoise(Image(3, kFaceSide, kFaceSide), 0.5).finite());
}

TEST_F(StoredVersion1, TheFinishedBatchIsMigratedAndNotRerun) {
  for (const char* name : {"renamed", "renamed again"}) {
    fs::rename(at(fs::exists(at("album")) ? "album" : "renamed"), at(name));
    const fs::path outputDirectory = at(name) / "Restored";
    const PhotoReport report = restoreAlbum(at(name));
    EXPECT_TRUE(report.earlier);
    EXPECT_EQ(report.output, outputDirectory / "plain.jpg");
    EXPECT_EQ(report.summary(), "1 face restored");
    EXPECT_EQ(std::distance(fs::directory_iterator(outputDirectory), {}), 1);
    EXPECT_TRUE(readFile(report.output) == readFile(fixture("stored-v1/album/Restored/plain.jpg")));

    const std::vector<BatchRecord> review = loadReview(outputDirectory);
    ASSERT_EQ(review.size(), 1);
    EXPECT_EQ(review[0].batchOptions.strength, 0.8);
    EXPECT_EQ(loadThumbnails(report.output).size(), QSize(384, 192));
    EXPECT_EQ(reopenPhoto(review[0].report).pixels, readPhoto(at(name) / "plain.jpg").pixels);
  }
}

TEST_F(StoredVersion1, ACorrectionAppliesToALaterBatch) {
  auto record = nlohmann::ordered_json::parse(readFile(getRecordFile()));
  record["corrected"] = true;
  record["plan"]["strength"] = 0.3;
  record["plan"]["faces"][0]["selected"] = false;
  writeAtomically(getRecordFile(), record.dump());
  EXPECT_TRUE(restoreAlbum(at("album")).earlier);
  const PhotoReport report = restoreAlbum(at("album"), "png");
  EXPECT_TRUE(report.corrected && !report.earlier);
  EXPECT_EQ(report.plan.options.strength, 0.3);
  ASSERT_EQ(report.plan.faces.size(), 1);
  EXPECT_FALSE(report.plan.faces[0].selected);
}

TEST_F(StoredVersion1, AnUnreadableRecordIsReportedAndKept) {
  auto record = nlohmann::ordered_json::parse(readFile(getRecordFile()));
  record["plan"]["preset"] = "unknown";
  writeAtomically(getRecordFile(), record.dump());
  const Gathering gathering = gatherPhotos(std::array{at("album")}, at("album/Restored"));
  ASSERT_EQ(gathering.warnings.size(), 1);
  EXPECT_TRUE(mentions(gathering.warnings[0], getRecordFile().filename().string()));
  EXPECT_TRUE(fs::exists(getRecordFile()));
}

TEST(Migration, RefusesNewerAndInvalidFormatsOfEveryType) {
  using enum DocumentType;
  for (const DocumentType type :
       {Project, Recipe, MeasurementNote, MeasurementArchive, Evaluation, BatchRecord}) {
    const nlohmann::ordered_json current{{"format", getFormatVersion(type)}, {"key", 7}};
    EXPECT_EQ(migrateDocument(type, current), current);
    EXPECT_TRUE(
        refuses([&] { migrateDocument(type, {{"format", getFormatVersion(type) + 1}}); }, "newer format"));
    EXPECT_TRUE(refuses([&] { migrateDocument(type, {{"format", 0}}); }, "positive integer"));
  }
}

}  // namespace
}  // namespace dcts
