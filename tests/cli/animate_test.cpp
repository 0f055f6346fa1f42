#include <QImageReader>

#include "command_test.h"

namespace dcts {
namespace {

class AnimateTest : public CommandTest {
 protected:
  AnimateTest() { succeed("degrade face.png --task colorize -o gray.npz"); }

  /// As Qt's own decoder reads them.
  std::vector<QImage> framesOf(const fs::path& name) const {
    std::vector<QImage> frames;
    QImageReader reader(toQString(at(name)));
    for (QImage frame; reader.read(&frame);) frames.push_back(frame.copy());
    return frames;
  }
};

TEST_F(AnimateTest, AFlowHasAFrameForEachInnerStepAndOneForItsEnd) {
  const Outcome outcome = succeed("animate gray.npz --outer-steps 2 --inner-steps 3 --step 2 -o flow.gif");
  EXPECT_TRUE(mentions(outcome.err, "The paper's equations as written"));
  const std::vector<QImage> frames = framesOf("flow.gif");
  ASSERT_EQ(frames.size(), 4);
  EXPECT_EQ(frames[0].size(), QSize(1280, 720));
  const QRect state(60, 250, 300, 200), flow(500, 250, 300, 200);
  EXPECT_TRUE(frames[0].copy(state) == frames[3].copy(state));
  EXPECT_FALSE(frames[0].copy(flow) == frames[3].copy(flow));
}

TEST_F(AnimateTest, ARunsStripEndsInWhatRestoreMakes) {
  const std::string flags = " gray.npz --preset fast --outer-steps 3 --inner-steps 1 --seed 4 ";
  succeed("restore" + flags + "--solver paper -o result.png");
  succeed("animate" + flags + "--run -o strip.png");
  const QImage last = readImage(at("strip.png")).copy(2 * (44 + 3 * 132), 2 * 66, 256, 256);
  EXPECT_GT(psnr(toImage(last), picture("result.png")), 60);
}

TEST_F(AnimateTest, AnMp4DecodesAndNamesItsDepartures) {
  succeed("animate gray.npz --outer-steps 1 --inner-steps 2 --solver tuned --open statistic -o step.mp4");
  QProcess probe;
  probe.start("ffprobe", {"-v", "error", "-show_format", "-show_streams", toQString(at("step.mp4"))});
  ASSERT_TRUE(probe.waitForFinished());
  const std::string facts = probe.readAllStandardOutput().toStdString();
  for (const char* fact :
       {"codec_name=h264", "width=1920", "pix_fmt=yuv420p", "duration=2.", "Departs from the paper"})
    EXPECT_TRUE(mentions(facts, fact));
}

TEST_F(AnimateTest, ThePlaneNeedsNoInput) {
  const Outcome outcome = succeed("animate --plane --exact --sampler ddim --eta 1 -o strip.png");
  EXPECT_TRUE(mentions(outcome.err, "the exact moment in place of (9) and (10); sampler ddim"));
  EXPECT_GT(picture("strip.png").width, 2000);
}

TEST_F(AnimateTest, WrongUsageIsNamed) {
  expectRefusal("animate -o a.gif", 2, "--plane");
  expectRefusal("animate gray.npz -o a.avi", 2, ".gif or .mp4");
  expectRefusal("animate gray.npz --step 11 -o a.gif", 2, "1 to 10");
  expectRefusal("animate gray.npz --sampler dps -o a.gif", 2, "inner flow");
  expectRefusal("animate --plane --sampler daps -o a.gif", 2, "dcts, refresh and ddim");
  expectRefusal("animate face.png --task colorize -o face.png", 2, "input");
}

}  // namespace
}  // namespace dcts
