#include "base/camera_shake.h"
#include "base/error.h"
#include "base/settings.h"
#include "cli/commands.h"
#include "cli/face_input.h"
#include "cli/force_flag.h"
#include "cli/operator_flags.h"
#include "jobs/synthesize.h"

namespace dcts {
namespace {

struct DegradeFlags {
  std::string image;
  std::string output;
  Overwrite overwrite = Overwrite::OwnOutput;
  OperatorFlags op;
  double seed = 0;
  int shakeSide = kShakeSide;
  double shakeIntensity = kShakeIntensity;
};

void runDegrade(const DegradeFlags& flags) {
  Settings seeded;
  optionNamed("seed").set(seeded, flags.seed);
  const Image shake = cameraShake(seeded.seed, flags.shakeSide, flags.shakeIntensity);
  requireMeasurementSuffix(flags.output, operatorOf(flags.op.given).task);
  ImportChoices choices = flags.op.load();
  if (!flags.op.patternFiles.contains("kernel")) choices.values["kernel"] = shake;
  OutputFile output(flags.output, flags.op.filesReadWith({flags.image}), flags.overwrite);
  const Measurement measurement = synthesize(readFace(flags.image), operatorOf(choices),
                                             choices.noise.value_or(kDefaultNoise), seeded.seed);
  output.write([&](const auto& file) { saveMeasurement(file, measurement); }, {{flags.image}});
}

}  // namespace

void addDegradeCommand(CLI::App& app) {
  const auto flags = std::make_shared<DegradeFlags>();
  CLI::App& command = *app.add_subcommand("degrade", "Make a measurement y = A(z) + σ_y·n of a face");
  command
      .add_option("image", flags->image,
                  "A 256×256 picture is taken as it is; of any other, the largest face")
      ->type_name("FILE")
      ->required();
  command
      .add_option("-o,--output", flags->output,
                  ".npz: y, the operator, σ_y and the original. .npy: y alone. .png: y, clipped")
      ->type_name("FILE")
      ->required();
  addForceFlag(command, flags->overwrite);
  command.add_option("--seed", flags->seed, "Chooses the noise, and any shake or mask (default: 0)")
      ->type_name("INT");
  flags->op.addTo(command, text("Default: ", kDefaultNoise));
  command.get_option("--task")->required();
  for (CLI::Option* flag : {command.add_option("--shake-size", flags->shakeSide,
                                               "deblur without --kernel: the side of a random camera shake"),
                            command.add_option("--shake-intensity", flags->shakeIntensity,
                                               "Its length and crookedness, from 0 to 1")})
    flag->capture_default_str()->excludes("--kernel")->group(OperatorFlags::kGroup);
  command.footer(
      R"(Unless given: --factor 4, --gray-weights even, --oversample 2, --mask scratches. --mask box
draws a square.

Examples:
  dcts degrade portrait.jpg --task sr -o small.npz
  dcts degrade portrait.jpg --task deblur --seed 3 -o shaken.npz
  dcts degrade portrait.jpg --task inpaint --mask box -o boxed.npz
  dcts degrade portrait.jpg --task deblur --kernel psf.csv --noise 0.02 -o blurred.png)");
  command.callback([flags] { runDegrade(*flags); });
}

}  // namespace dcts
