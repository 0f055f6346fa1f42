#include "base/metrics.h"

#include <nlohmann/json.hpp>

#include "engine/metrics/lpips.h"
#include "file_test.h"
#include "jobs/evaluate/score_table.h"
#include "jobs/face.h"
#include "photo/arcface.h"

namespace dcts {
namespace {

/// Written by tests/peers/make_metrics.py, with piq and ONNX Runtime.
nlohmann::json peerAnswers() {
  return nlohmann::json::parse(readFile(fixture("metrics/answers.json")));
}

/// It leaves [-1, 1], so that clipping counts.
Image waves(int height, int width, double flaw) {
  Image image(3, height, width);
  for (int c = 0; c < 3; ++c)
    for (int y = 0; y < height; ++y)
      for (int x = 0; x < width; ++x)
        image.at(c, y, x) = float(1.1 * std::sin(0.07 * x * (c + 1) + 2 * std::cos(0.05 * y)) +
                                  flaw * std::sin(0.002 * x * y + c));
  return image;
}

Scorer::Files narrowNetworks() {
  return {{fixture("metrics/linear.safetensors"), fixture("metrics/vgg.safetensors")},
          {fixture("metrics/arcface.onnx")}};
}

TEST(Metrics, PlainOnesEqualThoseOfPiq) {
  const nlohmann::json answers = peerAnswers().at("plain");
  ASSERT_EQ(answers.size(), 3);
  for (const nlohmann::json& answer : answers) {
    const int height = answer["height"], width = answer["width"];
    for (const auto& [key, value] : plainScores(waves(height, width, 0.4), waves(height, width, 0)))
      EXPECT_NEAR(value, answer.at(key).get<double>(), 1e-4) << key << " at " << width;
  }
}

TEST(Metrics, RefuseWhatCannotBeScored) {
  EXPECT_TRUE(refuses([] { ssim(Image(3, 20, 20), Image(3, 20, 21)); }, "3×20×21"));
  EXPECT_TRUE(refuses([] { ssim(Image(3, 10, 20), Image(3, 10, 20)); }, "too small"));
  EXPECT_EQ(fineDetail(waves(16, 16, 0), Image(3, 16, 16, 0.3F)), 0);
  EXPECT_TRUE(refuses([] { Lpips(narrowNetworks().lpips[0], narrowNetworks().lpips[0]); }, "features.0."));
  EXPECT_TRUE(refuses([] { ArcFace{fixture("ramp.png")}; }, "ramp.png"));
}

TEST(Metrics, LpipsEqualsThatOfPiq) {
  const MetricValues values =
      Scorer({narrowNetworks().lpips}).score(waves(256, 256, 0.4), waves(256, 256, 0));
  EXPECT_NEAR(values.at("lpips"), peerAnswers()["lpips"].get<double>(), 1e-5);
  EXPECT_FALSE(values.contains("arcface"));
}

TEST(Metrics, ArcFaceEqualsThatOfOnnxRuntime) {
  const nlohmann::json answers = peerAnswers();
  FivePoints points;
  for (size_t i = 0; i < points.size(); ++i)
    points[i] = {answers["points"][i][0].get<double>(), answers["points"][i][1].get<double>()};
  ArcFace network(narrowNetworks().arcface[0]);
  EXPECT_NEAR(network.similarity(waves(256, 256, 0.4), waves(256, 256, 0), points),
              answers["arcface"].get<double>(), 5e-5);
}

TEST(Metrics, ArcFaceFindsItsPointsInTheOriginal) {
  const Image& face = samples().front().image;
  const FivePoints ffhq{{{96.5, 120}, {159.5, 120}, {128, 157}, {100.6, 185.7}, {156.5, 185.6}}};
  const FivePoints points = fivePointsOf(face).value_or(FivePoints());
  for (size_t i = 0; i < points.size(); ++i) EXPECT_LT(std::abs(points[i] - ffhq[i]), 15) << i;

  Scorer scorer(narrowNetworks());
  const Image blank(3, kFaceSide, kFaceSide);
  EXPECT_NEAR(scorer.score(face, face).at("arcface"), 1, 1e-6);
  EXPECT_LT(scorer.score(blank, face).at("arcface"), 0.99);
  EXPECT_FALSE(scorer.score(face, blank).contains("arcface"));
  EXPECT_EQ(scorer.metrics().size(), 5);
  EXPECT_EQ(Scorer(Scorer::Files()).metrics().size(), 3);
}

TEST(ScoreTable, TheStandardErrorIsOverFaces) {
  std::vector<ScoreRow> rows;
  for (const auto& [face, value] :
       {std::pair("a", 19.0), {"a", 21}, {"b", 23}, {"b", 23}, {"c", 29}, {"c", 29}})
    rows.push_back({face, "", 0, 0, "", {{"psnr", value}}});
  rows[0].values["ssim"] = 0.5;
  const auto summary = summarize(rows, kMetrics);
  ASSERT_EQ(summary.size(), 2);
  EXPECT_DOUBLE_EQ(summary[0].mean, 24);
  EXPECT_NEAR(summary[0].standardError.value_or(0), std::sqrt((16 + 1 + 25) / 2.0 / 3), 1e-12);
  EXPECT_EQ(summaryCsv(summary), "score,mean,standard_error,faces\npsnr,24,2.6457513,3\nssim,0.5,,1\n");
}

TEST(ScoreTable, NamesStayText) {
  const std::vector<ScoreRow> rows{{"=1+2, \"x\".png", "", 7, 1, "out.png", {{"psnr", 30.5}}}};
  EXPECT_EQ(scoresCsv(rows, std::span(kMetrics).first(2)),
            "input,noise_seed,seed,psnr,ssim,output\n\"'=1+2, \"\"x\"\".png\",7,1,30.5,,out.png\n");
}

}  // namespace
}  // namespace dcts
