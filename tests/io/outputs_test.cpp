#include "jobs/outputs.h"

#include "base/stopwatch.h"
#include "file_test.h"

namespace dcts {
namespace {

using SafeOutputs = FileTest;

TEST_F(SafeOutputs, AFolderWhoseNameIsNotUtf8IsWritable) {
  makeFolder(at("latin\xe9"));
  EXPECT_NO_THROW(requireSafeOutput(at("latin\xe9/x.png"), {}));
}

TEST_F(SafeOutputs, NewNamesAreCheckedWithoutVisitingEveryInput) {
  const std::vector<fs::path> inputs(10'000, put("y.npz", "input"));
  const Stopwatch stopwatch;
  for (size_t i = 0; i < inputs.size(); ++i) {
    requireSafeOutput(at(text(i, ".png")), inputs);
    ASSERT_LT(stopwatch.seconds(), 20);
  }
  EXPECT_TRUE(refuses([&] { requireSafeOutput(at("./y.npz"), inputs); }, "is an input"));
}

StagedFile::Writer makeWriter(std::string_view bytes) {
  return [bytes](const fs::path& file) { writeAtomically(file, bytes); };
}

TEST_F(SafeOutputs, TwoWritersThatChoseOneNameBothKeepTheirOutput) {
  const Outputs outputs(at("out/"), {}, 1, Overwrite::OwnOutput);
  const std::array seeds{0};
  auto first = outputs.prepareFiles("a.npz", seeds), second = outputs.prepareFiles("a.npz", seeds);
  first.at(0).write(makeWriter("first"));
  second.at(0).write(makeWriter("second"));
  EXPECT_EQ(second[0].getPath(), at("out/a-2.png"));
  EXPECT_EQ(readFile(at("out/a.png")), "first");
  EXPECT_EQ(readFile(at("out/a-2.png")), "second");
}

TEST_F(SafeOutputs, AFileThatChangedDuringTheComputationIsNotReplaced) {
  for (const char* bytes : {"created", "changed again"}) {
    OutputFile output(at("x.png"), {}, Overwrite::Forced);
    put("x.png", bytes);
    EXPECT_TRUE(refuses([&] { output.write(makeWriter("new")); }, "was changed"));
    EXPECT_EQ(readFile(at("x.png")), bytes);
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(at("")), {}), 1);
}

TEST_F(SafeOutputs, AWriteFollowsASymlink) {
  makeFolder(at("elsewhere"));
  fs::create_symlink("elsewhere/target", at("link.png"));
  for (const char* bytes : {"through a dangling link", "again"}) {
    OutputFile(at("link.png"), {}, Overwrite::OwnOutput).write(makeWriter(bytes));
    EXPECT_EQ(readFile(at("elsewhere/target")), bytes);
  }
  writeAtomically(at("link.png"), "directly");
  EXPECT_EQ(readFile(at("elsewhere/target")), "directly");
  EXPECT_TRUE(fs::is_symlink(at("link.png")));
}

TEST_F(SafeOutputs, ANameIsTruncatedBetweenCharacters) {
  const std::string prefix(249, 'a');
  EXPECT_EQ(makeFileName(prefix + "€", ".png"), prefix + ".png");
  EXPECT_EQ(makeFileName(prefix + "é", ".png"), prefix + "é.png");
  EXPECT_GE(makeFileName(std::string(255, '\xb0'), ".png").size(), 252);  // Latin-1
}

}  // namespace
}  // namespace dcts
