// A full disk, a read-only folder or a kill loses nothing that was there.

#include <linux/securebits.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>

#include "command_test.h"
#include "family_photo.h"
#include "mock_hub.h"

namespace dcts {
namespace {

class Disk : public CommandTest {
 protected:
  using Files = std::map<fs::path, std::string>;
  enum class Mishap { FullDisk, Kill };

  /// No file may grow past `bytes`. The write that tries fails, or else ends the program on the spot.
  Outcome runInto(Mishap mishap, rlim_t bytes, const std::string& arguments) const {
    return run(arguments, [=] {
      const rlimit size{bytes, bytes}, none{0, 0};
      setrlimit(RLIMIT_FSIZE, &size);
      setrlimit(RLIMIT_CORE, &none);
      std::signal(SIGXFSZ, mishap == Mishap::Kill ? SIG_DFL : SIG_IGN);
    });
  }

  /// Without the hidden ones that a kill leaves.
  Files files() const {
    Files found;
    for (const auto& entry : fs::recursive_directory_iterator(at("")))
      if (entry.is_regular_file() && entry.path().extension() != ".partial" &&
          entry.path().extension() != ".lock")
        found[entry.path()] = entry.file_size() == 0 ? "" : sha256OfFile(entry.path());
    return found;
  }

  /// The command meets both mishaps. The files that were there stay as they were.
  void expectNoLoss(const std::string& arguments, rlim_t bytes = 1000) const {
    const Files before = files();
    const Outcome full = runInto(Mishap::FullDisk, bytes, arguments);
    EXPECT_EQ(full.status, 1) << arguments;
    EXPECT_TRUE(mentions(full.err, "File too large")) << arguments;
    EXPECT_EQ(runInto(Mishap::Kill, bytes, arguments).status, -1) << arguments;
    EXPECT_TRUE(std::ranges::includes(files(), before)) << arguments;
  }
};

TEST_F(Disk, ASaveKeepsTheOldFile) {
  succeed("degrade face.png --task colorize -o y.npz");
  put("x.png", "an earlier result");
  const Files before = files();
  expectNoLoss("degrade face.png --task sr -o y.npz");
  expectNoLoss("restore y.npz --outer-steps 1 -o x.png --force");
  expectNoLoss("restore y.npz --outer-steps 1 -o new.jpg");
  EXPECT_EQ(files(), before);
}

TEST_F(Disk, AFullDiskLeavesNoScrap) {
  EXPECT_EQ(runInto(Mishap::FullDisk, 1000, "degrade face.png --task sr -o y.npz").status, 1);
  EXPECT_EQ(std::distance(fs::directory_iterator(at("")), {}), 1);
}

TEST_F(Disk, ASaveKeepsAPrivateFilePrivate) {
  const fs::perms owner = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(put("y.npz", "old"), owner);
  succeed("degrade face.png --task sr -o y.npz --force");
  EXPECT_EQ(fs::status(at("y.npz")).permissions(), owner);
}

TEST_F(Disk, ABatchKeepsItsResultsAndResumes) {
  const std::string command = "restore box -o done/ --outer-steps 1 --json";
  fs::create_directory(at("box"));
  writeImage(at("box/a.png"), worn(familyPhoto().copy(0, 0, 340, 380)));
  succeed(command);
  writeImage(at("box/b.png"), worn(familyPhoto().copy(340, 0, 340, 380)));
  expectNoLoss(command, 60'000);  // room for its record, but not for its picture
  EXPECT_FALSE(fs::exists(at("done/b.png")));

  const auto lines = succeed(command).lines();
  EXPECT_TRUE(lines.at(0).value("resumed", false));
  EXPECT_EQ(fs::path(lines.at(1)["output"].get<std::string>()).filename(), "b.png");
  EXPECT_EQ(readImage(at("done/b.png")).size(), QSize(340, 380));
}

TEST_F(Disk, ATrainingKeepsItsLastStateAndResumes) {
  for (const char* name : {"faces/a.png", "faces/b.png", "faces/c.png"}) put(name, readFile(at("face.png")));
  const std::string command = "train faces --widths 8 --batch 1 -o p.safetensors --minutes ";
  succeed(command + "0.001");
  expectNoLoss(command + "0.01");
  EXPECT_TRUE(mentions(succeed(command + "0.01").err, "Resuming"));
}

TEST_F(Disk, ADownloadKeepsWhatHasArrived) {
  constexpr size_t kRoom = 100'000;
  const MockHub hub([](const auto&, size_t) {
    return MockHub::Answer{206, "Content-Range: bytes 0-999999/374417833\r\n", std::string(1'000'000, 'x')};
  });
  hub.standIn();
  const Outcome full = runInto(Mishap::FullDisk, kRoom, "models get ffhq");
  EXPECT_EQ(full.status, 1);
  EXPECT_TRUE(mentions(full.err, "File too large"));

  const MockHub later([&](const auto& request, size_t) {
    return MockHub::Answer{206, text("Content-Range: bytes ", request.from, "-9999999/374417833\r\n"),
                           std::string(1'000'000, 'x')};
  });
  later.standIn();
  for (const size_t room : {2 * kRoom, 3 * kRoom}) {
    EXPECT_EQ(runInto(Mishap::Kill, room, "models get ffhq").status, -1);
    EXPECT_EQ(later.requests().back().from, room - kRoom);
  }
  EXPECT_TRUE(mentions(run("models verify ffhq").err, "not on this computer"));
}

TEST_F(Disk, AReadOnlyFolderIsNamed) {
  succeed("degrade face.png --task colorize -o y.npz");
  put("shut/x.png", "an earlier result");
  for (const char* name : {"faces/a.png", "faces/b.png"}) put(name, readFile(at("face.png")));
  const Files before = files();
  fs::permissions(at("shut"), fs::perms::owner_read | fs::perms::owner_exec);
  qputenv("XDG_DATA_HOME", at("shut").c_str());
  for (const char* command : {"degrade face.png --task sr -o shut/y.npz", "restore y.npz -o shut/x.png",
                              "restore y.npz -o shut/new/", "restore faces -o shut/ --outer-steps 1",
                              "evaluate faces --task sr -o shut", "models get ffhq",
                              "train faces --widths 8 --minutes 1 -o shut/p.safetensors"}) {
    // Root gives up its exemption from permissions, and other users have none.
    const Outcome outcome = run(command, [] { prctl(PR_SET_SECUREBITS, SECBIT_NOROOT); });
    EXPECT_EQ(outcome.status, 1) << command;
    EXPECT_TRUE(mentions(outcome.err, "shut")) << command;
  }
  fs::permissions(at("shut"), fs::perms::owner_all);
  EXPECT_EQ(files(), before);
}

}  // namespace
}  // namespace dcts
