#include <QProcess>
#include <random>

#include "file_test.h"
#include "jobs/face.h"
#include "jobs/pixel_maps.h"
#include "jobs/sweep/shell_command.h"
#include "jobs/sweep/sweep_runner.h"
#include "jobs/sweep/sweep_tables.h"
#include "jobs/synthesize.h"

namespace dcts {
namespace {

using Words = std::vector<std::string>;

SweepAxis axisOf(std::string_view key, std::string_view list) {
  return parseAxis(sweepVariable(key), list);
}

/// Of runs with four denoiser calls.
SweepPlan shortPlan(std::vector<SweepAxis> axes, size_t faces = 1) {
  SweepPlan plan{{}, {.overrides = {{"outer-steps", 2}, {"inner-steps", 2}}}, findPrior(), std::move(axes)};
  for (size_t i = 0; i < faces; ++i)
    plan.inputs.push_back(
        {samples()[i].name, std::make_shared<Measurement>(synthesize(samples()[i].image, {}, 0.05, 0))});
  return plan;
}

SweepResults emptyResults(SweepPlan plan) {
  return SweepResults(std::make_shared<const Sweep>(std::move(plan)));
}

TEST(SweepAxis, ReadsListsAndRanges) {
  EXPECT_EQ(axisOf("kappa", " 0.250, 1e0 ,4,").values, (Words{"0.25", "1", "4"}));
  EXPECT_EQ(axisOf("kappa", "0.01..10:4").values, (Words{"0.01", "0.1", "1", "10"}));
  EXPECT_EQ(axisOf("outer-steps", "3..6").values, (Words{"3", "4", "5", "6"}));
  EXPECT_EQ(axisOf("inner-steps", "8..1:4").values, (Words{"8", "4", "2", "1"}));
  EXPECT_EQ(axisOf("outer-steps", "1..2:9").values, (Words{"1", "2"}));
  EXPECT_EQ(axisOf("noise", "0..0.2:3").values, (Words{"0", "0.1", "0.2"}));
  EXPECT_EQ(axisOf("seed", "2147483646..2147483647").values, (Words{"2147483646", "2147483647"}));
  for (const auto& [list, cause] :
       std::vector<std::pair<std::string, std::string>>{{"", "1 to 100"},
                                                        {"1,1.0", "twice"},
                                                        {"one", "no number"},
                                                        {"nan", "from 0.01 to 10"},
                                                        {"0,5", "not 0"},
                                                        {"1..2:1000", "1 to 100"},
                                                        {"1..", "no number"}})
    EXPECT_TRUE(refuses([list = list] { axisOf("kappa", list); }, cause)) << list;
  EXPECT_TRUE(refuses([] { axisOf("seed", "0..2000000000"); }, "1 to 100"));
  EXPECT_TRUE(refuses([] { axisOf("outer-steps", "1.5"); }, "whole"));
  EXPECT_TRUE(refuses([] { axisOf("sampler", "euler"); }, "no sampler"));
}

TEST(SweepAxis, SpacedValuesRiseFromEndToEndAndReadBack) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const double from = std::uniform_real_distribution(0.01, 5.0)(random);
    const double to = from * (1 + std::pow(10, std::uniform_real_distribution(-4.0, 0.0)(random)));
    const size_t count = 2 + random() % 20;
    const SweepAxis axis = spacedAxis(sweepVariable("kappa"), from, to, int(count));
    ASSERT_EQ(axis.values.size(), count);
    EXPECT_EQ(axis.number(0), from);
    EXPECT_EQ(axis.number(count - 1), to);
    for (size_t i = 1; i < count; ++i) EXPECT_GT(axis.number(i), axis.number(i - 1));
    EXPECT_EQ(axisOf("kappa", listOfValues(axis.values, ",")), axis);
  }
}

TEST(SweepAxis, NarrowsToTheNeighboursAndReachesPastAnEnd) {
  EXPECT_EQ(narrowed(axisOf("kappa", "0.25,0.5,1,2,4"), 2).values, (Words{"0.5", "0.7", "1", "1.4", "2"}));
  EXPECT_EQ(narrowed(axisOf("kappa", "1,2,4"), 0).values, (Words{"0.5", "1", "2"}));
  EXPECT_EQ(narrowed(axisOf("kappa", "1,2,8"), 2).values.back(), "10");
  EXPECT_EQ(narrowed(axisOf("seed", "1,5,9"), 1), axisOf("seed", "1,5,9"));
}

TEST(Sweep, HoldsCallsEqualByLOrElseByM) {
  SweepPlan plan = shortPlan({axisOf("inner-steps", "1,2,5,32"), axisOf("sampler", "dcts,dps")});
  plan.equalCalls = 24;
  std::vector<int> levels(8);
  for (size_t cell = 0; cell < 8; ++cell) levels[cell] = Sweep(plan).recipe(cell).settings.outerSteps;
  EXPECT_EQ(levels, (std::vector{24, 12, 5, 1, 24, 24, 24, 24}));
  plan.axes = {axisOf("outer-steps", "3,12")};
  EXPECT_EQ(Sweep(plan).recipe(0).settings.innerSteps, 8);
  EXPECT_EQ(plainFacts(Sweep(plan).label(1)), "L = 12, M = 2");
  plan.axes.push_back(axisOf("inner-steps", "1,2"));
  EXPECT_TRUE(refuses([&] { return Sweep(plan); }, "both L and M"));
}

TEST(Sweep, RefusesWhatCannotRunOrWouldShowNothing) {
  const auto refused = [](const std::vector<SweepAxis>& axes, std::string_view cause) {
    return refuses([&] { return Sweep(shortPlan(axes)); }, cause);
  };
  EXPECT_TRUE(refused({axisOf("eta", "0,1")}, "ignores eta"));
  EXPECT_TRUE(refused({axisOf("kappa", "1"), axisOf("kappa", "2")}, "Both axes"));
  EXPECT_TRUE(refused({axisOf("sigma-min", "0.1,2"), axisOf("sigma-max", "1,3")}, "must not exceed"));
  EXPECT_TRUE(refused({axisOf("seed", "1..100"), axisOf("kappa", "1..2:5")}, "limit is 400"));
}

TEST(SweepResults, ErrorBarsLeaveOutEachRoundsLevelAndUnfinishedRounds) {
  SweepPlan plan = shortPlan({axisOf("kappa", "1,2")});
  plan.samples = 4;
  SweepResults results = emptyResults(plan);
  const std::array values{20.0, 21.0, 30.0, 33.0, 25.0, 27.0, 99.0};
  for (size_t i = 0; i < values.size(); ++i) results.add({i % 2, i / 2, {}, {values[i]}});
  // The differences 1, 3 and 2 have the standard error 1/√3, as in a paired t-test. Two cells share it.
  for (size_t cell = 0; cell < 2; ++cell) {
    const Statistic statistic = results.statistics(Measure::Psnr)[cell].value_or(Statistic{});
    EXPECT_DOUBLE_EQ(statistic.mean, cell == 0 ? 25 : 27);
    EXPECT_NEAR(statistic.error, 1 / std::sqrt(3 * 2.0), 1e-12);
    EXPECT_EQ(statistic.count, 3);
  }
  EXPECT_EQ(results.best(Measure::Psnr), 1);
}

TEST(SweepRunner, BatchesAndStopsChangeNoResult) {
  const SweepPlan plan = shortPlan({axisOf("inner-steps", "1,2"), axisOf("noise", "0.02,0.1")}, 2);
  Engine engine;
  SweepResults whole = emptyResults(plan), pieces = emptyResults(plan);
  SweepRunner(whole).run(engine, {[&](const SweepOutcome& run) { whole.add(run); }});
  ASSERT_TRUE(whole.complete());

  std::vector<size_t> order;
  int stops = 0;
  while (!pieces.complete()) try {
      std::stop_source stop;
      const auto keep = [&](const SweepOutcome& run) {
        order.push_back(run.cell);
        pieces.add(run);
        stop.request_stop();
      };
      SweepRunner(pieces, 3).run(engine, {.outcome = keep, .stop = stop.get_token()});
    } catch (const Stopped&) {
      ++stops;
    }
  EXPECT_EQ(stops, 3);
  EXPECT_EQ(order, (std::vector<size_t>{0, 2, 1, 3, 0, 2, 1, 3}));  // equal lengths together
  for (size_t cell = 0; cell < 4; ++cell) {
    EXPECT_LT(largestDifference(whole.record(cell)->result.image, pieces.record(cell)->result.image), 1e-3);
    EXPECT_NEAR(whole.outcome(cell, 1)->record->result.residual,
                pieces.outcome(cell, 1)->record->result.residual, 1e-5);
  }
  EXPECT_GT(largestDifference(whole.record(0)->result.image, whole.record(2)->result.image), 0.01);
}

TEST(PixelMaps, MeanSpreadAndDifferenceAreOfClippedValues) {
  const Image low(3, 2, 2, -0.2F), middle(3, 2, 2, 0.4F), high(3, 2, 2, 7);
  const auto [mean, spread] = meanAndSpread(std::array{&low, &middle, &high});
  EXPECT_LT(largestDifference(mean, middle), 1e-6);
  EXPECT_NEAR(spread.rms(), 0.6 * 127.5, 1e-3);
  Image red = low;
  red.at(0, 0, 0) = 0.2F;
  const PixelMap difference = differenceOf(low, red);
  EXPECT_NEAR(difference.levels.at(0, 0, 0), 51 / std::sqrt(3), 1e-3);
  EXPECT_EQ(difference.white(), 30);
  EXPECT_EQ(difference.picture().pixelColor(1, 1), heatColor(0));
}

TEST(ShellCommand, AnyWordReachesTheProgramUnchanged) {
  std::mt19937 random(2);
  const std::string letters = "a=-~ '\"\\$`;&|*?#!(){}<>\n\t";
  std::string script = "printf '%s/'", expected;
  for (int trial = 0; trial < 300; ++trial) {
    std::string word;
    for (size_t length = random() % 6; length > 0; --length) word += letters[random() % letters.size()];
    script += ' ' + shellQuoted(word);
    expected += word + '/';
  }
  const QTemporaryDir folder;
  QProcess shell;
  shell.setWorkingDirectory(folder.path());
  shell.start("sh", {"-c", QString::fromStdString(script)});
  ASSERT_TRUE(shell.waitForFinished());
  EXPECT_EQ(shell.readAllStandardOutput().toStdString(), expected);
}

TEST(History, KeepsEachRunOnceAndNeverDropsAPinnedOne) {
  RunRecord run{"=1+1", std::make_shared<Measurement>(), {}, {}};
  const auto withSeed = [&](int seed) {
    run.recipe.settings.seed = seed;
    return run;
  };
  History history;
  const RecordPointer first = history.add(withSeed(0));
  EXPECT_EQ(history.add(withSeed(0)), first);
  history.setPinned(1, true);
  for (int seed = 1; seed <= int(History::kMaxRuns); ++seed) history.add(withSeed(seed));
  EXPECT_EQ(history.runs.size(), History::kMaxRuns);
  EXPECT_EQ(history.find(1), first);
  EXPECT_EQ(history.find(2), nullptr);
  for (const int number : {3, 2, 4}) history.setPinned(number, true);
  EXPECT_EQ(history.pinned, (std::vector{1, 4}));
  EXPECT_EQ(history.pinLetter(withSeed(3)), "B");
  EXPECT_TRUE(mentions(runTable(history), ",'=1+1,"));

  run.recipe.settings.sampler = Sampler::Ddim;
  std::string named;
  for (const Difference& each : differences(*first, run))
    named += text(each.symbol, ' ', each.first, '>', each.second, ';');
  EXPECT_EQ(named, "sampler dcts>ddim;σ_src 1>–;seed 0>3;η –>0;");
}

}  // namespace
}  // namespace dcts
