#include <nlohmann/json.hpp>
#include <random>

#include "base/camera_shake.h"
#include "file_test.h"
#include "io/zip_file.h"
#include "jobs/project/mismatch.h"
#include "jobs/project/recovery.h"
#include "jobs/project/stored_history.h"
#include "jobs/synthesize.h"

namespace dcts {
namespace {

using Projects = FileTest;
using SavedPictures = FileTest;

Image randomImage(int channels, int side, int seed, float low = -1.5F, float high = 1.5F) {
  std::mt19937 random(seed);
  Image image(channels, side, side);
  for (float& value : image.values) value = std::uniform_real_distribution(low, high)(random);
  return image;
}

/// Every setting is off its default, also those that the sampler does not read.
Settings unusualSettings(Sampler sampler) {
  Settings settings{.solver = Solver::Tuned, .sampler = sampler};
  for (const Option& option : options()) {
    const double value = option.min + (option.max - option.min) / 7;
    option.set(settings, option.whole() ? std::floor(value) : value);
  }
  return settings;
}

/// A run of each task, the last two on one measurement.
History historyOfAllTasks() {
  History history;
  std::shared_ptr<const Measurement> measurement;
  for (int i = 0; i < 5; ++i) {
    if (i < 4)
      measurement = std::make_shared<const Measurement>(
          synthesize(randomImage(3, kFaceSide, 0), {.task = Task(i)}, 0.03, i));
    const Recipe recipe{measurement->op, 0.07, unusualSettings(Sampler(i)), findPrior(),
                        originOf("é", *measurement, i)};
    const Result result{randomImage(3, kFaceSide, i + 1), 0.1 / 3, 20.0 + i, 30, 0.25, i == 3};
    history.add({"<b>é</b>", measurement, recipe, result, {{2, 1}, {0.2, 0.1}, {10, 20}}, "abc", "0.0.9"});
  }
  history.setPinned(4, true);
  history.setPinned(2, true);
  return history;
}

void expectSameRuns(const History& read, const History& written) {
  ASSERT_EQ(read.runs.size(), written.runs.size());
  EXPECT_EQ(read.pinned, written.pinned);
  for (size_t i = 0; i < read.runs.size(); ++i) {
    const auto facts = [](const RunRecord& run) {
      const auto& [op, noise, y, truth] = *run.measurement;
      const Recipe& recipe = run.recipe;
      const Result& result = run.result;
      return std::tie(op, noise, y, truth, recipe.op, recipe.noise, recipe.settings, recipe.prior,
                      recipe.origin.input, recipe.origin.noiseSeed, recipe.origin.measurementSha256,
                      result.image, result.psnr, result.residual, result.doubtful, result.denoiserCalls,
                      result.seconds, run.curves.sigma, run.curves.residual, run.curves.psnr, run.input,
                      run.number, run.priorSha256, run.version);
    };
    EXPECT_TRUE(facts(*read.runs[i]) == facts(*written.runs[i])) << "run " << i;
  }
}

Project projectOf(const History& history) {
  Project project;
  storeHistory(project, history);
  return project;
}

TEST_F(Projects, KeepEveryRunExactlyAndWhatIsSharedOnce) {
  const History history = historyOfAllTasks();
  Project project = projectOf(history);
  EXPECT_EQ(project.attachments().size(), 5 + 4 + 1 + 1);  // results, y, the original and a kernel
  project.parts["photo"] = project.attach(std::make_shared<const std::string>("any\0bytes", 9));
  writeProject(at("a.dcts"), project);

  const Project read = readProject(at("a.dcts"));
  const History runs = historyIn(read);
  expectSameRuns(runs, history);
  EXPECT_EQ(runs.runs[3]->measurement, runs.runs[4]->measurement);
  EXPECT_EQ(*read.bytes(read.parts["photo"]), std::string("any\0bytes", 9));
  EXPECT_EQ(readFile(at("a.dcts")).find(findPrior().source.file.parent_path().string()), std::string::npos);
}

TEST_F(Projects, FormatOneStaysReadable) {
  const History history = historyIn(readProject(fixture("format-1.dcts")));
  ASSERT_EQ(history.runs.size(), 1);
  const RunRecord& run = *history.runs[0];
  EXPECT_EQ(run.number, 3);
  EXPECT_EQ(run.recipe.settings.kappa, 0.75);
  EXPECT_EQ(valueOf<double>(run.measurement->op, "factor"), 8);
  EXPECT_TRUE(run.result.image == Image(3, kFaceSide, kFaceSide, 0.25F));
}

TEST_F(Projects, ThatAreDamagedOrNewerAreRefusedByName) {
  const std::string sound = readFile(fixture("format-1.dcts"));
  ZipEntries entries;
  readZip(sound, "", kMaxProjectBytes,
          [&](std::string_view name, std::string bytes) { entries.emplace(name, std::move(bytes)); });
  const auto refusal = [&](const std::string& bytes, std::string_view words) {
    return refuses([&] { readingProject([&] { return historyIn(readProject(put("p.dcts", bytes))); }); },
                   words);
  };
  const auto with = [&](const char* pointer, const nlohmann::json& value) {
    auto json = nlohmann::json::parse(entries[kProjectIndex]);
    json[nlohmann::json::json_pointer(pointer)] = value;
    ZipEntries changed = entries;
    changed[kProjectIndex] = json.dump();
    return packZip(changed);
  };
  EXPECT_TRUE(refusal("hello", "not a project"));
  EXPECT_TRUE(refusal(encodeNpz({{"y", {{1}, {1}}}}), "not a project"));
  EXPECT_TRUE(refusal(sound.substr(0, sound.size() / 2), "cut short"));
  EXPECT_TRUE(refusal(with("/format", 3), "newer format"));
  EXPECT_TRUE(refusal(with("/files/0", "gone.npy"), "gone.npy"));
  EXPECT_TRUE(refusal(with("/measurements/0/factor", 4), "3×32×32"));
  EXPECT_TRUE(refusal(with("/parts/history/runs/0/result", -1), "lacks"));
  EXPECT_TRUE(refusal(with("/parts/history/runs/0/result", 0), "3×32×32"));
  EXPECT_TRUE(refusal(with("/parts/history/runs/0/seconds", "soon"), "damaged"));
  EXPECT_TRUE(refusal(with("/parts/history/runs/0/recipe/settings/kappa", 1e9), "kappa"));
}

TEST_F(Projects, RecoveryWritesWhatIsNewAndIsOfferedOnlyOnceAbandoned) {
  History history = historyOfAllTasks();
  const auto stamps = [&] {
    std::map<fs::path, fs::file_time_type> found;
    for (const auto& entry : fs::recursive_directory_iterator(at("data")))
      if (entry.path().extension() == ".npy") found[entry.path()] = entry.last_write_time();
    return found;
  };
  {
    Recovery living;
    living.keep(projectOf(history));
    const auto before = stamps();
    history.remove(5);
    living.keep(projectOf(history));
    EXPECT_EQ(stamps().size(), before.size() - 1);
    EXPECT_TRUE(std::ranges::includes(before, stamps()));
    EXPECT_EQ(Recovery::abandoned(), nullptr);
  }
  const auto left = Recovery::abandoned();
  ASSERT_NE(left, nullptr);
  EXPECT_EQ(Recovery::abandoned(), nullptr);
  expectSameRuns(historyIn(left->read()), history);
  left->clear();
  EXPECT_TRUE(fs::is_empty(at("data/dcts/recovery")));
}

TEST_F(Projects, RecoveryBringsBackAScanThatIsLargerThanAnyArray) {
  Project project;
  const int scan = project.attach(std::make_shared<const std::string>(size_t(kMaxArrayBytes + 1), 'x'));
  Recovery recovery;
  recovery.keep(project);
  EXPECT_EQ(recovery.read().bytes(scan)->size(), size_t(kMaxArrayBytes + 1));
}

TEST_F(SavedPictures, CarryTheirWholeRecipeWithAKernelOfAnySize) {
  Image largest = randomImage(1, kMaxKernelSide, 1, 0, 1);
  const double sum = std::accumulate(largest.values.begin(), largest.values.end(), 0.0);
  for (float& value : largest.values) value = float(value / sum);
  std::vector ops{withPattern({taskNamed("inpaint")}, 3)};
  for (const Image& kernel : {cameraShake(3), largest, Image(1, 1, 3, 1.0F / 3)})
    ops.push_back({Task::Deblur, {{"kernel", kernel}}});
  for (const OperatorSpec& op : ops)
    for (const char* name : {"r.png", "r.jpg"}) {
      const Recipe recipe{
          op, 0.02, unusualSettings(Sampler::Dps), findPrior(), {"two  spaces: é\n.png", "a", "b", 3}};
      saveResult(at(name), Image(3, kFaceSide, kFaceSide), recipe);
      const SavedRecipe saved = recipeIn(readImage(at(name))).value_or(SavedRecipe());
      EXPECT_TRUE(saved.recipe.op == recipe.op) << name << patternOf(op)->shape();
      EXPECT_TRUE(saved.recipe.settings == recipe.settings);
      EXPECT_EQ(saved.recipe.noise, 0.02);
      EXPECT_EQ(saved.recipe.origin.noiseSeed, 3);
      EXPECT_EQ(saved.priorSha256, sha256OfFile(findPrior().source.file));
      EXPECT_TRUE(mismatchesOf(saved).empty());
    }
}

TEST_F(SavedPictures, OfTheFirstReleaseAreUnderstood) {
  QImage picture(kFaceSide, kFaceSide, QImage::Format_RGB32);
  EXPECT_FALSE(recipeIn(picture));
  const QString note =
      R"({"format":1,"version":"0.1.0","settings":{"task":"deblur","noise":0.05,"sigma-src":1.0,)"
      R"("kappa":0.6,"outer-steps":15,"inner-steps":2,"sigma-max":2.0,"sigma-min":0.1,"seed":4,)"
      R"("solver":"tuned","prior":"compact"},"prior-sha256":"00"})";
  picture.setText("dcts-recipe", note);
  const SavedRecipe saved = recipeIn(picture).value_or(SavedRecipe());
  EXPECT_TRUE((saved.recipe.settings ==
               Settings{.kappa = 0.6, .outerSteps = 15, .sigmaMax = 2, .seed = 4, .solver = Solver::Tuned}));
  EXPECT_TRUE(mentions(mismatchesOf(saved).back(), "kernel"));

  picture.setText("dcts-recipe", QString(note).replace("0.1.0", "7.0").replace("\"seed\"", "\"zest\""));
  const auto mismatches = mismatchesOf(recipeIn(picture).value_or(SavedRecipe()));
  EXPECT_TRUE(mentions(mismatches.at(0), "version 7.0"));
  EXPECT_TRUE(mentions(mismatches.at(1), "zest"));
  picture.setText("dcts-recipe", note.left(50));
  EXPECT_TRUE(refuses([&] { recipeIn(picture); }, "damaged"));
}

TEST_F(SavedPictures, FindTheirPriorByItsWeights) {
  const Prior bundled = findPrior();
  const std::string sha256 = sha256Of(bundled);
  const Prior renamed{"mine.safetensors", {}, false};
  EXPECT_TRUE(matchPrior(renamed, sha256, bundled).prior == bundled);
  EXPECT_EQ(matchPrior(bundled, sha256, {}).mismatch, "");
  EXPECT_TRUE(mentions(matchPrior(bundled, "00", bundled).mismatch, "other weights"));
  EXPECT_TRUE(mentions(matchPrior(renamed, "00", bundled).mismatch, "mine.safetensors, is not loaded"));
  EXPECT_TRUE(mentions(matchPrior({"ffhq", {}, true}, "00", bundled).mismatch, "ffhq, is not downloaded"));
}

}  // namespace
}  // namespace dcts
