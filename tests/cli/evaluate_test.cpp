#include "base/metrics.h"
#include "command_test.h"

namespace dcts {
namespace {

class Evaluate : public CommandTest {
 protected:
  using Row = std::map<std::string, std::string>;

  Evaluate() {
    fs::create_directory(at("faces"));
    fs::copy_file(at("face.png"), at("faces/a.png"));
    fs::copy_file(DCTS_RESOURCES "/samples/eileen-collins.png", at("faces/b.png"));
  }

  std::vector<Row> table(const fs::path& name) const {
    const QStringList lines = QString::fromStdString(readFile(at(name))).split('\n', Qt::SkipEmptyParts);
    const QStringList keys = lines[0].split(',');
    std::vector<Row> rows;
    for (const QString& line : lines.mid(1)) {
      Row& row = rows.emplace_back();
      for (int i = 0; i < keys.size(); ++i)
        row[keys[i].toStdString()] = line.section(',', i, i).toStdString();
    }
    return rows;
  }

  static constexpr const char* kQuick = " --outer-steps 2 --inner-steps 1 --precision float32";
  const std::string sr_ = text("evaluate faces --task sr -o out", kQuick);
};

TEST_F(Evaluate, ARowEqualsDegradeAndRestore) {
  const Outcome outcome = succeed(text("evaluate faces --task deblur --seed 5 -o out", kQuick));
  const std::vector<Row> rows = table("out/scores.csv");
  ASSERT_EQ(rows.size(), 2);
  EXPECT_NE(rows[0].at("noise_seed"), rows[1].at("noise_seed"));
  EXPECT_FALSE(rows[0].contains("lpips") || rows[0].contains("arcface") || rows[0].contains("solved"));
  EXPECT_TRUE(mentions(outcome.err, "dcts models get lpips"));

  succeed("degrade faces/a.png --task deblur -o y.npz --seed " + rows[0].at("noise_seed"));
  succeed(text("restore y.npz --seed 5 -o z.npy", kQuick));
  const Image result = array("z.npy"), truth = picture("faces/a.png");
  EXPECT_NEAR(std::stod(rows[0].at("psnr")), psnr(result, truth), 1e-4);
  EXPECT_NEAR(std::stod(rows[0].at("ssim")), ssim(result, truth), 1e-4);
  EXPECT_NEAR(std::stod(rows[0].at("detail")), fineDetail(result, truth), 1e-4);
  EXPECT_EQ(rows[0].at("denoiser_calls"), "2");
  EXPECT_GT(psnr(picture("out" / fs::path(rows[0].at("output"))), result), 55);

  const double a = std::stod(rows[0].at("psnr")), b = std::stod(rows[1].at("psnr"));
  const Row summary = table("out/summary.csv").at(0);
  EXPECT_NEAR(std::stod(summary.at("mean")), (a + b) / 2, 1e-5);
  EXPECT_NEAR(std::stod(summary.at("standard_error")), std::abs(a - b) / 2, 1e-5);
  EXPECT_TRUE(mentions(outcome.out, text(std::fixed, std::setprecision(2), (a + b) / 2)));
}

TEST_F(Evaluate, ResumesByInputAndNeverMixesSettings) {
  succeed(sr_ + " --limit 1");
  const Row first = table("out/scores.csv").at(0);
  succeed(sr_ + " --samples 2");
  std::vector<Row> rows = table("out/scores.csv");
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[0], first);  // with its seconds, so it was not run again
  EXPECT_NE(rows[0].at("psnr"), rows[1].at("psnr"));

  expectRefusal(sr_ + " --kappa 0.123", 2, "is now 0.123");
  expectRefusal(sr_ + " --noise 0.1", 2, "noise was 0.05");

  fs::copy_file(at("faces/b.png"), at("faces/a.png"), fs::copy_options::overwrite_existing);
  EXPECT_TRUE(mentions(succeed(sr_).err, "1 of 2 faces were done already"));
  rows = table("out/scores.csv");
  ASSERT_EQ(rows.size(), 2);
  EXPECT_NEAR(std::stod(rows[0].at("psnr")), std::stod(rows[1].at("psnr")), 1e-3);
}

TEST_F(Evaluate, ABadFaceIsNamedAndItsOwnResultsAreNoInput) {
  put("faces/0.png", "no picture");
  const std::string inPlace = text("evaluate faces --task phase -o faces", kQuick);
  for (int attempt = 0; attempt < 2; ++attempt) {
    const Outcome outcome = run(inPlace);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(mentions(outcome.err, "0.png") && mentions(outcome.err, "1 of 3 faces failed"));
    EXPECT_TRUE(mentions(outcome.out, "0 of 2 runs are solved"));
  }
}

TEST_F(Evaluate, RefusesWhatItCannotDo) {
  expectRefusal("evaluate face.png --task sr -o out", 1, "not a folder");
  expectRefusal("evaluate faces -o out", 2, "--task");
  expectRefusal(sr_ + " --limit 0", 2, "--limit");
  put("out/scores.csv", "mine");
  expectRefusal(sr_, 2, "will not be overwritten");
  succeed(sr_ + " --samples 2 --limit 1 --force");
  succeed(sr_ + " --kappa 0.123 --limit 1 --force");
  EXPECT_EQ(table("out/scores.csv").size(), 1);
  EXPECT_EQ(std::distance(fs::directory_iterator(at("out/restored")), {}), 1);
}

}  // namespace
}  // namespace dcts
