// What a command may replace, what its outputs inherit, and what it reports.

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <future>

#include "command_test.h"

namespace dcts {
namespace {

class OutputSafety : public CommandTest {
 protected:
  /// It has no face, so no network runs on it. Each `seed` gives other bytes.
  fs::path writePhotoFile(const fs::path& name, int seed = 0) const {
    return put(name, readFile(fixture("ramp.jpg")) + std::string(seed, '\0'));
  }

  std::set<std::string> listDirectory(const fs::path& name) const {
    std::set<std::string> names;
    for (const auto& entry : fs::recursive_directory_iterator(at(name)))
      names.insert(entry.path().lexically_relative(at(name)));
    return names;
  }

  static constexpr fs::perms kPrivate = fs::perms::owner_read | fs::perms::owner_write;
};

TEST_F(OutputSafety, OnlyAnUnmodifiedOutputIsReplacedWithoutForce) {
  writePhotoFile("photo.jpg");
  succeed("degrade face.png --task sr -o y.npz");
  put("x.npy", picture("face.png"));
  for (const auto& [command, name] : {std::pair("restore photo.jpg", "o.jpg"),
                                      {"restore y.npz --outer-steps 1", "o.npy"},
                                      {"degrade face.png --task sr", "o.npz"},
                                      {"denoise x.npy --sigma 1", "d.npy"},
                                      {"animate --plane --inner-steps 1", "o.png"}}) {
    const std::string arguments = text(command, " -o ", name);
    put(name, "unrelated");
    expectRefusal(arguments, 2, "--force");
    succeed(arguments + " --force");
    succeed(arguments);
    put(name, readFile(at(name)) + "edited");
    expectRefusal(arguments, 2, "--force");
  }
  expectRefusal("restore photo.jpg -o photo.jpg --force", 2, "is an input");

  succeed("restore photo.jpg -o locked.jpg");
  fs::permissions(at("locked.jpg"), fs::perms::owner_read);
  expectRefusal("restore photo.jpg -o locked.jpg", 2, "write-protected");
}

TEST_F(OutputSafety, AnOutputInheritsModeAndTimeAndItsDirectoryHasNothingElse) {
  const fs::path photo = writePhotoFile("box/a.jpg");
  const auto time = fs::last_write_time(photo) - std::chrono::years(20);
  fs::last_write_time(photo, time);
  fs::permissions(photo, kPrivate);
  fs::permissions(at("face.png"), kPrivate);
  succeed("restore box -o out/");
  succeed("restore box/a.jpg -o single.png");
  for (const char* name : {"out/a.jpg", "single.png"}) {
    EXPECT_EQ(fs::status(at(name)).permissions(), kPrivate) << name;
    EXPECT_EQ(fs::last_write_time(at(name)), time) << name;
  }
  EXPECT_EQ(listDirectory("out"), std::set<std::string>{"a.jpg"});
  EXPECT_EQ(fs::status(at("data/dcts/outputs")).permissions(), fs::perms::owner_all);

  succeed("degrade face.png --task sr -o y.npz");
  succeed("sweep y.npz --vary outer-steps=1 -o grid");
  for (const char* name : {"y.npz", "grid/outer-steps-1.png", "grid/sheet.png"})
    EXPECT_EQ(fs::status(at(name)).permissions(), kPrivate) << name;
}

TEST_F(OutputSafety, ConcurrentBatchesKeepEveryOutput) {
  constexpr int kPhotoCount = 12;
  std::set<std::string> expected;
  for (int i = 0; i < 2 * kPhotoCount; ++i)
    expected.insert(readFile(writePhotoFile(text(i % 2 == 0 ? "A/" : "B/", i / 2, ".jpg"), i)));
  auto first = std::async(std::launch::async, [&] { succeed("restore A -o out/"); });
  succeed("restore B -o out/");
  first.get();
  std::set<std::string> actual;
  for (const std::string& name : listDirectory("out")) actual.insert(readFile(at("out") / name));
  EXPECT_TRUE(actual == expected);
  EXPECT_EQ(listDirectory("out").size(), 2 * kPhotoCount);
}

TEST_F(OutputSafety, EverySkippedPathIsListed) {
  for (const char* name :
       {"nas/photo.jpg", "nas/Grandma 12.05.1956", "nas/@eaDir/photo.jpg/SYNOPHOTO_THUMB_SM.jpg",
        "nas/#recycle/deleted.jpg", "nas/$RECYCLE.BIN/deleted.jpg", "nas/.hidden.jpg"})
    writePhotoFile(name);
  put("nas/notes.txt", "text");
  const Outcome outcome = succeed("restore nas -o out/");
  EXPECT_EQ(listDirectory("out"), (std::set<std::string>{"Grandma 12.05.1956.jpg", "photo.jpg"}));
  for (const char* name : {"@eaDir", "#recycle", "$RECYCLE.BIN", ".hidden.jpg", "notes.txt"})
    EXPECT_TRUE(mentions(outcome.err, text("Skipped nas/", name, ": ")));
}

TEST_F(OutputSafety, ALongNameIsTruncatedBeforeItsSuffix) {
  const std::string stem(251, 'n');
  writePhotoFile("box/" + stem + ".jpg");
  succeed("restore box -o box/");
  succeed("restore box -o box/ --strength 0.5 --enlarge 2");
  EXPECT_EQ(listDirectory("box"), (std::set{stem + ".jpg", stem.substr(0, 242) + "-restored.jpg",
                                            stem.substr(0, 240) + "-restored-2.jpg"}));
  expectRefusal("degrade face.png --task sr -o " + stem + "n.npz", 1, "too long");
}

TEST_F(OutputSafety, AFailedWriteToStandardOutputIsAnError) {
  writePhotoFile("photo.jpg");
  for (const char* arguments : {"restore photo.jpg -o out/ --json", "models list", "--manual"}) {
    const Outcome outcome = run(arguments, [] { dup2(open("/dev/full", O_WRONLY), STDOUT_FILENO); });
    EXPECT_EQ(outcome.status, 1) << arguments;
    EXPECT_TRUE(mentions(outcome.err, "standard output")) << arguments;
  }
}

TEST_F(OutputSafety, ASweepDoesNotMixWithAnEarlierOne) {
  succeed("degrade face.png --task sr -o y.npz");
  put("grid/kappa-notes.png", readFile(fixture("ramp.png")));
  const std::string sweep = "sweep y.npz --outer-steps 1 -o grid --vary ";
  succeed(sweep + "seed=0,1");
  succeed(sweep + "seed=0,1");
  expectRefusal(sweep + "kappa=1", 2, "--force");
  succeed(sweep + "kappa=1 --force");
  EXPECT_EQ(listDirectory("grid"),
            (std::set<std::string>{"kappa-1.png", "kappa-notes.png", "sheet.png", "sweep.csv"}));
  EXPECT_TRUE(
      mentions(readImage(at("grid/kappa-1.png")).text("dcts-recipe").toStdString(), R"("input":"y.npz")"));
  put("grid/sweep.csv", "edited");
  expectRefusal(sweep + "kappa=1", 2, "--force");
}

}  // namespace
}  // namespace dcts
