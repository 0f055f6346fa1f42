#include <QGuiApplication>
#include <QLoggingCategory>
#include <clocale>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/reference.h"
#include "common/bench_command.h"
#include "common/train_command.h"
#include "engine/training.h"
#include "io/fonts.h"
#include "io/image_file.h"
#include "io/qt_types.h"
#include "jobs/face.h"
#include "jobs/priors.h"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only a misdeclared flag throws here
  using namespace dcts;
  int programNameOnly = 1;  // Qt would take some flags as its own
  // Drawing text takes fonts, and so a GUI application, but no display.
  const std::string_view command = argc > 1 ? argv[1] : "";
  const bool drawsText = command == "sweep" || command == "animate";
  if (drawsText) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME");
    QLoggingCategory::setFilterRules("default.warning=false");  // of a desktop that is missing
  }
  const std::unique_ptr<QCoreApplication> qt =
      drawsText ? std::make_unique<QGuiApplication>(programNameOnly, argv)
                : std::make_unique<QCoreApplication>(programNameOnly, argv);
  std::setlocale(LC_NUMERIC, "C");  // Qt has applied the user's locale, which may have a decimal comma
  if (drawsText) addBundledFonts();

  CLI::App app("Restores faces with a diffusion prior, by Direct Conditional Transition Sampling.", "dcts");
  app.failure_message([](const CLI::App* root, const CLI::Error& error) {
    const bool noCommand = error.what() == std::string(CLI::RequiredError::Subcommand(1).what());
    return noCommand ? text(root->remaining().empty() ? "" : "There is no \"" + root->remaining()[0] + "\". ",
                            "Name a command.\n\n", root->help())
                     : CLI::FailureMessage::simple(root, error);
  });
  addDegradeCommand(app);
  addRestoreCommand(app);
  addSweepCommand(app);
  addEvaluateCommand(app);
  addAnimateCommand(app);
  addDenoiseCommand(app);
  addModelsCommand(app);
  addTrainCommand(app, [](const std::filesystem::path& file, bool allowLargeFace) {
    const QImage image = readImage(file);
    const bool isLargeFace = allowLargeFace && image.size() == QSize(kLargeFaceSize, kLargeFaceSize);
    return isLargeFace ? toPicture(image) : toPicture(faceOf(image).image);
  });
  addBenchCommand(
      app, [](const std::string& name) { return (name.empty() ? findPrior() : findPrior(name)).source; });
  addReferenceFlags(app);
  app.footer(R"(Try it:
  dcts degrade portrait.jpg --task deblur -o shaken.npz
  dcts restore shaken.npz -o sharp.png

"dcts COMMAND --help" lists a command's flags. Exit status: 0 done, 1 an input failed, 2 wrong usage.)");
  return runCommandLine(app, argc, argv);
}
