#include "command_test.h"

namespace dcts {
namespace {

class SweepCommand : public CommandTest {
 protected:
  using Row = std::map<std::string, std::string>;

  SweepCommand() { succeed("degrade face.png --task sr -o y.npz"); }

  /// For tables without quoted cells.
  std::vector<Row> table(const fs::path& name) const {
    const QStringList lines = QString::fromStdString(readFile(at(name))).split('\n', Qt::SkipEmptyParts);
    const QStringList names = lines[0].split(',');
    std::vector<Row> rows;
    for (const QString& line : lines.mid(1)) {
      const QStringList cells = line.split(',');
      EXPECT_EQ(cells.size(), names.size());
      Row& row = rows.emplace_back();
      for (int i = 0; i < names.size(); ++i) row[names[i].toStdString()] = cells.value(i).toStdString();
    }
    return rows;
  }
};

TEST_F(SweepCommand, EachCellEqualsTheSingleRun) {
  for (const auto& [across, down] :
       {std::pair("kappa=0.25,4", "outer-steps=2,3"), {"noise=0.01,0.2", "sampler=ddim"}}) {
    succeed(
        text("sweep y.npz --seed 5 --outer-steps 2 --vary ", across, " --vary ", down, " -o grid --force"));
    const auto keyIn = [](std::string_view flag) { return std::string(flag.substr(0, flag.find('='))); };
    std::vector<Row> rows = table("grid/sweep.csv");
    ASSERT_EQ(rows.size(), keyIn(down) == "sampler" ? 2 : 4);
    for (Row& row : rows) {
      const auto single =
          succeed(text("restore y.npz --json --seed 5 -o one.png --outer-steps ", row["outer-steps"],
                       " --sampler ", row["sampler"], " --", keyIn(across), ' ', row[keyIn(across)]))
              .lines()[0];
      EXPECT_EQ(picture("one.png"), picture("grid/" + row["output"]));
      EXPECT_NEAR(std::stod(row["psnr"]), single["psnr"].get<double>(), 1e-4);
      EXPECT_GT(std::stod(row["seconds"]), 0);
    }
    EXPECT_NE(picture("grid/" + rows[0]["output"]), picture("grid/" + rows[1]["output"]));
  }
  EXPECT_TRUE(mentions(table("grid/sweep.csv")[0]["method"], "ddim in place of DCTS"));
  const QImage sheet = readImage(at("grid/sheet.png"));
  EXPECT_GT(sheet.width(), 4 * kFaceSide);
  EXPECT_FALSE(sheet.allGray());
  EXPECT_LT(std::ranges::min(toImage(sheet.copy(0, 0, 200, 45)).values), -0.5) << "The title was not drawn.";
}

TEST_F(SweepCommand, AveragesOverInputsAndSeedsAtEqualCalls) {
  succeed("degrade face.png --task sr --seed 1 -o other.npz");
  succeed("sweep --vary inner-steps=1,4 y.npz other.npz --equal-calls 4 --samples 2 --solver paper -o out");
  std::vector<Row> runs = table("out/runs.csv");
  ASSERT_EQ(runs.size(), 8);
  for (Row& cell : table("out/sweep.csv")) {
    double sum = 0;
    std::set<std::string> rounds;
    for (Row& run : runs) {
      if (run["inner-steps"] != cell["inner-steps"]) continue;
      sum += std::stod(run["fine_detail"]);
      rounds.insert(run["input"] + run["seed"]);
      EXPECT_EQ(run["denoiser_calls"], "4");
      EXPECT_TRUE(fs::exists(at("out") / run["output"]));
    }
    EXPECT_EQ(rounds.size(), 4);
    EXPECT_NEAR(std::stod(cell["fine_detail"]), sum / 4, 1e-6);
    EXPECT_GT(std::stod(cell["psnr_se"]), 0);
    EXPECT_EQ(cell["method"], "The paper's equations as written.");
  }
}

TEST_F(SweepCommand, SeedsGiveAMeanAlsoWithoutAnOriginal) {
  succeed("degrade face.png --task sr -o y.npy");
  succeed("sweep y.npy --task sr --outer-steps 2 --vary seed=0..1 -o out");
  Image mean = picture("out/seed-0.png");
  const Image other = picture("out/seed-1.png");
  for (size_t i = 0; i < mean.values.size(); ++i) mean.values[i] = (mean.values[i] + other.values[i]) / 2;
  EXPECT_LT(largestDifference(mean, picture("out/mean.png")), 0.01);
  EXPECT_FALSE(readImage(at("out/spread.png")).allGray());
  EXPECT_EQ(table("out/sweep.csv")[0]["psnr"], "");
}

TEST_F(SweepCommand, AnInterruptKeepsWhatIsDone) {
  QProcess process;
  process.setWorkingDirectory(toQString(at("")));
  process.setReadChannel(QProcess::StandardError);
  process.start(DCTS_PROGRAM,
                QProcess::splitCommand(u"sweep y.npz --inner-steps 8 --vary outer-steps=1,1000 -o out"));
  while (!fs::exists(at("out/outer-steps-1.png"))) ASSERT_TRUE(process.waitForReadyRead(300'000));
  process.terminate();
  ASSERT_TRUE(process.waitForFinished(300'000));
  EXPECT_EQ(process.exitCode(), 1);
  EXPECT_EQ(table("out/sweep.csv").size(), 1);
  EXPECT_TRUE(fs::exists(at("out/sheet.png")));
}

TEST_F(SweepCommand, RefusesBeforeItRuns) {
  expectRefusal("sweep y.npz -o out", 2, "--vary");
  expectRefusal("sweep y.npz --vary kappa -o out", 2, "kappa=0.25");
  expectRefusal("sweep y.npz --vary speed=1 -o out", 2, "sigma-src");
  expectRefusal("sweep y.npz --vary kappa=1,99 -o out", 2, "not 99");
  expectRefusal("sweep y.npz --vary kappa=1 --vary seed=1 --vary noise=1 -o out", 2, "one setting or two");
  expectRefusal("sweep y.npz --vary prior=compact,ffhq -o out", 1, "dcts models get");
  expectRefusal("sweep none.npz --vary kappa=1 -o out", 1, "none.npz");
  expectRefusal("sweep y.npz --truth face.png --vary kappa=1 --sheet face.png -o .", 2, "is an input");
}

}  // namespace
}  // namespace dcts
