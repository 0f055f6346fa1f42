// The engine alone, for hosts that have PyTorch's wheel and a compiler, and no Qt or OpenCV.

#include <print>

#include "base/error.h"
#include "common/bench_command.h"
#include "common/train_command.h"
#include "engine/checks.h"
#include "read_picture.h"

namespace {

using namespace dcts;

void addCheckCommand(CLI::App& app) {
  auto device = std::make_shared<Device>(Device::Auto);
  CLI::App& command = *app.add_subcommand(
      "check", "Hold this device's kernels, operators, networks and runs against the CPU");
  addDeviceFlag(command, *device);
  const CLI::Option* quick = command.add_flag("--quick")->description("Leave out the full-size ffhq network");
  const CLI::Option* all = command.add_flag("--all")->description("Also list the checks that pass");
  command.callback([=] {
    int passed = 0, failed = 0;
    runChecks(*device, bool(*quick), [&](const Check& check) {
      ++(check.passed() ? passed : failed);
      if (*all || !check.passed())
        std::println("{:6}{}: {:.2g} (at most {:.2g})", check.passed() ? "ok" : "FAIL", check.name,
                     check.error, check.tolerance);
    });
    std::println("{} passed, {} failed", passed, failed);
    if (failed > 0) throw CLI::RuntimeError(1);
  });
}

PriorSource priorInFile(const std::string& file) {
  if (file.empty()) throw UsageError("Name a checkpoint with --prior FILE.");
  return {file};
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only a misdeclared flag throws here
  CLI::App app("DCTS Studio's engine", "dcts-engine");
  addCheckCommand(app);
  addBenchCommand(app, priorInFile);
  addTrainCommand(app, readTrainingFace);
  return runCommandLine(app, argc, argv);
}
