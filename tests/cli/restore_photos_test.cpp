#include "command_test.h"
#include "family_photo.h"
#include "io/photo_file.h"

namespace dcts {
namespace {

using RestorePhotos = CommandTest;

double scoreIn(const QImage& photo, const QRect& part) {
  const QRect inner = part.marginsRemoved(QMargins() + 64);
  return psnr(toImage(photo.copy(inner)), toImage(familyPhoto().copy(inner)));
}

TEST_F(RestorePhotos, RestoresTheFacesAndNothingElse) {
  const QImage before = worn(familyPhoto()).convertToFormat(QImage::Format_RGBX64);
  PhotoFacts facts = readPhoto(fixture("tagged.jpg")).facts;
  facts.profile.clear();
  writePhoto(at("scan.tif"), {before, facts});
  const auto line =
      succeed("restore scan.tif --skip-face 2 --adjust 1:grain=9,seed=4 -o x.png --json").lines().at(0);
  EXPECT_EQ(line["status"], "restored");
  EXPECT_EQ(line["output"], "x.png");
  ASSERT_EQ(line["faces"].size(), 2);
  EXPECT_EQ(line["faces"][0]["grain"], 9);
  EXPECT_EQ(line["faces"][0]["settings"]["seed"], 4);
  EXPECT_EQ(line["faces"][1]["outcome"], "unticked");
  EXPECT_GT(line["denoiser_calls"], 0);

  const PhotoFile after = readPhoto(at("x.png"));
  EXPECT_GT(scoreIn(after.pixels, kLeftFace), scoreIn(before, kLeftFace) + 1);
  for (const QRect& part : {kRightFace, kBackground}) EXPECT_EQ(after.pixels.copy(part), before.copy(part));
  EXPECT_EQ(after.facts.dpi, QSizeF(600, 300));
  EXPECT_TRUE(mentions(readFile(at("x.png")), "1961:07:04"));
}

TEST_F(RestorePhotos, AFolderIsReportedTruthfullyAndResumes) {
  fs::create_directory(at("box"));
  writeImage(at("box/family.png"), worn(familyPhoto()));
  put("box/cut.png", readFile(at("box/family.png")).substr(0, 9000));
  fs::copy_file(fixture("ramp.jpg"), at("box/sky.jpg"));
  const std::string command = "restore box -o box/done/ --outer-steps 3 --json";
  const Outcome first = run(command);
  EXPECT_EQ(first.status, 1);
  EXPECT_TRUE(mentions(first.err, "3 photos: 1 restored, 1 with no face, 1 failed"));
  const auto lines = first.lines();
  ASSERT_EQ(lines.size(), 3);
  EXPECT_TRUE(mentions(lines[0]["error"], "cut short"));
  EXPECT_EQ(lines[1]["output"], "box/done/family.png");
  EXPECT_EQ(lines[2]["status"], "no-face");
  EXPECT_EQ(lines[2]["faces"], nlohmann::json::array());

  const auto again = run(command).lines();
  ASSERT_EQ(again.size(), 3);
  EXPECT_EQ(again[1]["output"], lines[1]["output"]);
  EXPECT_EQ(again[1]["denoiser_calls"], 0);
  EXPECT_EQ(again[1]["faces"].size(), 2);
}

TEST_F(RestorePhotos, ColoursAndEnlargesOnlyWhenAsked) {
  writeImage(at("gray.png"), worn(familyPhoto(), true).convertToFormat(QImage::Format_Grayscale8));
  succeed("restore gray.png --outer-steps 3 --shake 5,30 --samples 2 -o plain.png");
  EXPECT_EQ(readPhoto(at("plain-seed0.png")).pixels.format(), QImage::Format_Grayscale8);
  EXPECT_NE(readImage(at("plain-seed0.png")), readImage(at("plain-seed1.png")));

  const Outcome outcome =
      succeed("restore gray.png --colorize --hint 168,90,blue,12 --skip-face 2 --enlarge 2 -o colour.png");
  EXPECT_TRUE(mentions(outcome.err, "Colour covers"));
  const QImage coloured = readImage(at("colour.png"));
  EXPECT_EQ(coloured.size(), QSize(1600, 800));
  EXPECT_GT(qBlue(coloured.pixel(336, 180)), qRed(coloured.pixel(336, 180)) + 10);
  EXPECT_TRUE(coloured.copy(1400, 0, 200, 800).allGray());
}

TEST_F(RestorePhotos, AnUnchangedPhotoIsNotCalledRestored) {
  const Outcome outcome = succeed("restore face.png --strength 0 --outer-steps 1 -o x.png --json");
  EXPECT_EQ(outcome.lines().at(0)["status"], "unchanged");
  EXPECT_TRUE(mentions(outcome.err, "Left unchanged"));
  EXPECT_EQ(picture("x.png"), picture("face.png"));
}

TEST_F(RestorePhotos, NamesWhatIsWrong) {
  expectRefusal("restore face.png -o face.png", 2, "is an input");
  expectRefusal("restore face.png -o x.npy", 2, ".jpg");
  expectRefusal("restore . -o x.png", 2, "needs a folder");
  expectRefusal("restore face.png --strength 50 -o x.png", 2, "between 0 and 1");
  expectRefusal("restore face.png --adjust 1:sharp=2 -o x.png", 2, "sharp");
  expectRefusal("restore face.png --add-face 1,2,3 -o x.png", 2, "X,Y,X,Y,X,Y");
  expectRefusal("restore face.png --hint 1,2,red -o x.png", 2, "--colorize");
  expectRefusal("restore face.png --factor 4 -o x.png", 2, "--task");
  expectRefusal("restore face.png --task sr --enlarge 2 -o x.png", 2, "whole photos");
  expectRefusal("restore face.png --skip-face 3 -o x.png", 1, "no face 3");
}

}  // namespace
}  // namespace dcts
