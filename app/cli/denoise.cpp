#include "jobs/denoise.h"
#include "cli/commands.h"
#include "cli/force_flag.h"
#include "cli/prior_flags.h"
#include "io/file.h"

namespace dcts {
namespace {

struct DenoiseFlags {
  std::string input;
  std::string output;
  Overwrite overwrite = Overwrite::OwnOutput;
  double sigma = 0;
  PriorFlags prior;
};

void runDenoise(const DenoiseFlags& flags) {
  constexpr double kMaxSigma = 1000;
  if (!(flags.sigma > 0 && flags.sigma <= kMaxSigma))
    throw UsageError(text("sigma must be above 0 and at most ", kMaxSigma, ", not ", flags.sigma, "."));
  if (suffixOf(flags.output) != "npy") throw UsageError("The output is an array. End its name in .npy.");
  const Prior prior = flags.prior.find();
  OutputFile output(flags.output, std::array<std::filesystem::path, 2>{flags.input, prior.source.file},
                    flags.overwrite);
  Engine engine(flags.prior.engine);
  output.write([&](const auto& file) { denoiseFile(engine, prior, flags.input, flags.sigma, file); },
               {{flags.input}});
}

}  // namespace

void addDenoiseCommand(CLI::App& app) {
  const auto flags = std::make_shared<DenoiseFlags>();
  CLI::App& command =
      *app.add_subcommand("denoise", "Call the prior once: D(x, σ), its estimate of the clean picture");
  command.add_option("input", flags->input, "x = z + σ·ε as an array, for z in [-1, 1]")
      ->type_name("FILE")
      ->required();
  command.add_option("-o,--output", flags->output, "D(x, σ) as .npy, unclipped")
      ->type_name("FILE")
      ->required();
  addForceFlag(command, flags->overwrite);
  command.add_option("--sigma", flags->sigma, "σ, the level of the noise in x")->required();
  flags->prior.addTo(command);
  command.footer("Example:\n  dcts denoise noisy.npy --sigma 0.5 -o clean.npy");
  command.callback([flags] { runDenoise(*flags); });
}

}  // namespace dcts
