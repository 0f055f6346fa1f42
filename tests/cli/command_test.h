#pragma once

#include <QProcess>
#include <nlohmann/json.hpp>
#include <set>

#include "file_test.h"
#include "io/image_file.h"

namespace dcts {

/// Runs the real program in the test's folder, which holds a sample as face.png.
class CommandTest : public FileTest {
 protected:
  struct Outcome {
    int status;
    std::string out;
    std::string err;

    std::vector<nlohmann::json> lines() const {
      std::vector<nlohmann::json> parsed;
      std::istringstream stream(out);
      for (std::string line; std::getline(stream, line);) parsed.push_back(nlohmann::json::parse(line));
      return parsed;
    }
  };

  CommandTest() { fs::copy_file(DCTS_RESOURCES "/samples/grace-hopper.png", at("face.png")); }

  /// `prepare` runs in the new process, before the program.
  Outcome run(const std::string& arguments, const std::function<void()>& prepare = {}) const {
    QProcess process;
    process.setChildProcessModifier(prepare);
    process.setWorkingDirectory(toQString(at("")));
    process.start(DCTS_PROGRAM, QProcess::splitCommand(QString::fromStdString(arguments)));
    const bool ended = process.waitForFinished(300'000) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
  }

  Outcome succeed(const std::string& arguments) const {
    Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 0) << arguments << '\n' << outcome.err;
    return outcome;
  }

  /// The command ends with `status`, names `cause`, and leaves the folder as it was.
  void expectRefusal(const std::string& arguments, int status, std::string_view cause) const {
    const auto before = contents();
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_TRUE(mentions(outcome.err, cause)) << arguments;
    EXPECT_LT(outcome.err.size(), 1000) << arguments;
    EXPECT_TRUE(contents() == before) << arguments;
  }

  Image picture(const fs::path& name) const { return toImage(readImage(at(name))); }
  Image array(const fs::path& name) const { return toImage(readNpy(at(name))); }

 private:
  std::set<std::pair<fs::path, fs::file_time_type>> contents() const {
    std::set<std::pair<fs::path, fs::file_time_type>> files;
    for (const auto& entry : fs::recursive_directory_iterator(at("")))
      if (entry.is_regular_file()) files.emplace(entry.path(), entry.last_write_time());
    return files;
  }
};

}  // namespace dcts
