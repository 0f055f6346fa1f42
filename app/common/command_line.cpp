#include "common/command_line.h"

#include "base/error.h"
#include "common/flags.h"

namespace dcts {
namespace {

int parseAndRun(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
    return 0;
  } catch (const CLI::RuntimeError& reported) {
    return reported.get_exit_code();
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    std::cerr << app.get_name() << ": " << error.what() << '\n';
    return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
  }
}

}  // namespace

int runCommandLine(CLI::App& app, int argc, char** argv) {
  app.set_version_flag("--version", app.get_name() + " " DCTS_VERSION);
  app.require_subcommand(1);
  const int status = parseAndRun(app, argc, argv);
  if (std::cout.flush() && std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
  std::cerr << app.get_name() << ": Cannot write to standard output.\n";
  return std::max(status, 1);
}

void addDeviceFlag(CLI::App& command, Device& device) {
  addChoice(command, "--device", device,
            {{"auto", Device::Auto}, {"cpu", Device::Cpu}, {"cuda", Device::Cuda}},
            "Where to compute; auto takes an NVIDIA card if it can")
      ->default_str("auto");
}

void addEngineFlags(CLI::App& command, EngineOptions& options) {
  addDeviceFlag(command, options.device);
  addChoice(command, "--precision", options.precision,
            {{"auto", Precision::Auto}, {"float32", Precision::Float32}},
            "auto runs the network in 16 bits where that is faster and checks out")
      ->default_str("auto");
  options.notify = [](const std::string& line) { std::cerr << line << '\n'; };
}

}  // namespace dcts
