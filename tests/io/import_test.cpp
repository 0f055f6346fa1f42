#include "jobs/import.h"

#include <numeric>

#include "file_test.h"
#include "io/image_file.h"
#include "io/qt_types.h"
#include "jobs/display.h"
#include "jobs/face.h"
#include "jobs/measurement_archive.h"
#include "jobs/synthesize.h"

namespace dcts {
namespace {

using Topic = Question::Topic;

class Import : public FileTest {
 protected:
  static Measurement measure(const OperatorSpec& op, double noise = 0.05) {
    return synthesize(samples().front().image, op, noise, 1);
  }

  static Image mapped(Image image, float gain, float offset) {
    for (float& value : image.values) value = gain * value + offset;
    return image;
  }

  static Measurement imported(const fs::path& path, const ImportChoices& given = {}) {
    const MeasurementFile file = readMeasurementFile(path);
    return importMeasurement(file, settle(file, given));
  }

  static std::vector<Topic> topics(const fs::path& path, const ImportChoices& given = {}) {
    const MeasurementFile file = readMeasurementFile(path);
    std::vector<Topic> open;
    for (const Question& question : openQuestions(file, settle(file, given))) open.push_back(question.topic);
    return open;
  }
};

TEST_F(Import, AnArchiveBringsBackEverything) {
  std::vector<OperatorSpec> ops{{Task::Phase, {{"oversample", 1.1}}}};
  for (const TaskInfo& info : tasks()) {
    ops.push_back({info.task});
    for (const Parameter& parameter : info.parameters)
      for (const Parameter::Choice& choice : parameter.choices)
        ops.push_back({info.task, {{std::string(parameter.key), choice.value}}});
  }
  for (const OperatorSpec& op : ops) {
    const Measurement saved = measure(op, 0.03);
    saveMeasurement(at("y.npz"), saved);
    const Measurement read = imported(at("y.npz"));
    EXPECT_TRUE(read.op == saved.op && read.y == saved.y && read.truth == saved.truth) << keyOf(op.task);
    EXPECT_EQ(read.noise, 0.03);
    EXPECT_EQ(imported(at("y.npz"), {.noise = 0.1}).noise, 0.1);
  }
}

TEST_F(Import, ABrokenOrNewerArchiveIsRefused) {
  const Arrays sound = toArchive(measure({}));
  const auto importWith = [&](const char* name, const Array& array) {
    Arrays arrays = sound;
    arrays[name] = array;
    imported(put("y.npz", encodeNpz(arrays)));
  };
  EXPECT_TRUE(refuses([&] { importWith("dcts_version", {{}, {2}}); }, "newer"));
  EXPECT_TRUE(refuses([&] { importWith("factor", {{}, {NAN}}); }, "factor"));
  EXPECT_TRUE(refuses([&] { importWith("factor", {{}, {8}}); }, "3×32×32"));
  EXPECT_TRUE(refuses([&] { importWith("task", {{}, {}, "deblur"}); }, "lacks \"kernel\""));
}

TEST_F(Import, TensorsAndForeignArchivesAreRead) {
  Image counting(1, 4, 6);
  std::iota(counting.values.begin(), counting.values.end(), 0.0F);
  for (const char* name : {"tensor.pt", "old-tensor.pt"})
    EXPECT_EQ(readMeasurementFile(fixture(name)).values, counting) << name;
  const Array array = toArray(counting);
  EXPECT_EQ(readMeasurementFile(put("a.npz", encodeNpz({{"arr_0", array}}))).values, counting);
  EXPECT_EQ(readMeasurementFile(put("b.npz", encodeNpz({{"x", {{}, {1}}}, {"y", array}}))).values, counting);
  EXPECT_TRUE(refuses([] { readMeasurementFile(fixture("types.npz")); }, "none is named \"y\""));
}

TEST_F(Import, TheShapeTellsTheTask) {
  EXPECT_EQ(valueOf<double>(imported(put("y.npy", measure({.values = {{"factor", 2.0}}}).y)).op, "factor"),
            2);
  EXPECT_EQ(imported(put("y.npy", measure({.task = Task::Colorize}).y)).op.task, Task::Colorize);
  EXPECT_EQ(valueOf<double>(imported(put("y.npy", measure({Task::Phase, {{"oversample", 1.0}}}).y)).op,
                            "oversample"),
            1);
  EXPECT_EQ(topics(put("y.npy", samples().front().image)), std::vector{Topic::Pattern});
  const QImage large = toQImage(samples().front().image).scaled(512, 512);  // has the shape of magnitudes
  EXPECT_EQ(topics(put("y.npy", toImage(large))), std::vector{Topic::Task});
  EXPECT_EQ(imported(put("y.npy", measure({Task::Phase, {{"oversample", 4.0}}}, 1).y)).op.task, Task::Phase);
  EXPECT_EQ(topics(put("y.npy", Image(3, 50, 60, -0.5))), std::vector{Topic::Task});
  EXPECT_TRUE(refuses([&] { imported(at("y.npy"), {.task = Task::SuperResolution}); }, "3×50×60"));
}

TEST_F(Import, AnotherRangeIsNeverMisread) {
  const Image y = measure({}).y;
  EXPECT_EQ(imported(put("y.npy", y)).y, y);
  EXPECT_LT(largestDifference(imported(put("y.npy", mapped(y, 127.5, 127.5))).y, y), 1e-5);
  EXPECT_EQ(topics(put("y.npy", mapped(y, 0.5, 0.5))), std::vector{Topic::Range});
  EXPECT_LT(largestDifference(imported(at("y.npy"), {.range = Range::Unit}).y, y), 1e-6);
  EXPECT_EQ(topics(put("y.npy", mapped(y, 32767, 32767))), std::vector{Topic::Range});
  EXPECT_TRUE(refuses([&] { imported(at("y.npy"), {.range = Range::Byte}); }, "do not fit"));
  for (const double noise : {0.0, 0.5, kMaxNoise})
    EXPECT_TRUE(topics(put("y.npy", measure({}, noise).y)).empty()) << noise;
}

TEST_F(Import, MagnitudesAreCentredAndScaled) {
  const Image y = measure({.task = Task::Phase}).y;
  Image cornered = y;
  for (int i = 0; i < 3 * 384 * 384; ++i)
    cornered.values[i] = y.at(i / 384 / 384, (i / 384 + 192) % 384, (i + 192) % 384);
  EXPECT_EQ(imported(put("y.npy", cornered)).y, y);
  EXPECT_LT(largestDifference(imported(put("y.npy", mapped(cornered, 384 * 255, 0))).y, y), 1e-4);

  // 384 times too large may be an unscaled transform, or that of a brighter picture in bytes.
  put("y.npy", mapped(y, 384, 0));
  EXPECT_EQ(topics(at("y.npy")), (std::vector{Topic::Range, Topic::FftScale}));
  EXPECT_LT(largestDifference(imported(at("y.npy"), {.fftScale = FftScale::Unscaled}).y, y), 1e-4);
  EXPECT_LT(largestDifference(imported(at("y.npy"), {.range = Range::Unit}).y, y), 1e-4);
}

TEST_F(Import, APicturesNoiseIsEstimated) {
  for (const Task task : {Task::SuperResolution, Task::Deblur, Task::Colorize})
    for (const double noise : {0.05, 0.15}) {
      const Measurement made = measure({.task = task}, noise);
      writeImage(at("y.png"), toQImage(made.y));
      EXPECT_NEAR(imported(at("y.png"), {.task = task, .values = made.op.values}).noise, noise, 0.025)
          << keyOf(task);
    }
}

TEST_F(Import, AGrayPhotoHasLumaWeightsUnlessItSaysOtherwise) {
  const Measurement made = measure({.task = Task::Colorize}, 0.07);
  writeImage(at("photo.png"), toQImage(made.y).convertToFormat(QImage::Format_RGB32));
  EXPECT_TRUE(imported(at("photo.png")).op ==
              (OperatorSpec{Task::Colorize, {{"gray-weights", kLumaWeights}}}));
  saveMeasurement(at("made.png"), made);
  EXPECT_EQ(imported(at("made.png")).op, made.op);
  EXPECT_EQ(imported(at("made.png")).noise, 0.07);
}

TEST(Residual, IsPointedOutOnlyWhenFarFromTheNoise) {
  EXPECT_FALSE(residualWarning(0.055, 0.05));
  EXPECT_FALSE(residualWarning(0.005, 0));
  EXPECT_TRUE(mentions(residualWarning(0.15, 0.05).value_or(""), "stronger"));
  EXPECT_TRUE(mentions(residualWarning(0.03, 0.3).value_or(""), "weaker"));
}

}  // namespace
}  // namespace dcts
