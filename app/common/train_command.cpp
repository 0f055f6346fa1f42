#include "common/train_command.h"

#include <atomic>
#include <format>
#include <future>

#include "base/error.h"
#include "base/picture_folder.h"
#include "common/flags.h"
#include "common/interrupt.h"
#include "common/progress_bar.h"
#include "engine/training.h"

namespace dcts {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCompactGroup = "With --model compact";
constexpr const char* kConditionalGroup = "With --model conditional";

std::vector<Picture> readAllFaces(const std::vector<fs::path>& files, const ReadFace& readFace,
                                  bool allowLargeFaces) {
  std::vector<Picture> faces(files.size());
  std::atomic<size_t> next = 0;
  std::vector<std::future<void>> readers(std::max(1U, std::thread::hardware_concurrency()));
  for (auto& reader : readers)
    reader = std::async(std::launch::async, [&] {
      try {
        for (size_t i = next++; i < files.size(); i = next++) faces[i] = readFace(files[i], allowLargeFaces);
      } catch (...) {
        next = files.size();  // the other readers stop too
        throw;
      }
    });
  for (auto& reader : readers) reader.get();
  return faces;
}

std::string formatReport(const TrainingReport& report) {
  std::string line = std::format("{:.1f} min, {} images: validation loss {:.4f}", report.minutes,
                                 report.imageCount, report.loss);
  if (!report.levels.empty()) line += "; dB held out (trained on) at σ";
  for (const auto& level : report.levels)
    line += std::format("  {}: {:.2f} ({:.2f})", level.sigma, level.validation, level.training);
  for (const auto& score : report.scores) {
    line += std::format("; {} {:.2f} dB", score.name, score.psnr);
    if (score.lpips) line += std::format(", LPIPS {:.3f}", *score.lpips);
  }
  return line;
}

void rejectOtherModelFlags(const CLI::App& command, TrainingModel model) {
  const bool isCompact = model == TrainingModel::Compact;
  for (const CLI::Option* option : command.get_options())
    if (*option && option->get_group() == (isCompact ? kConditionalGroup : kCompactGroup))
      throw UsageError(
          std::format("{} requires --model {}.", option->get_name(), isCompact ? "conditional" : "compact"));
}

void runTrain(TrainingRequest& request, const std::vector<std::string>& directories,
              const ReadFace& readFace) {
  const std::vector<fs::path> files = picturesIn(directories);
  std::cerr << "Reading " << files.size() << " faces\n";
  request.faces = readAllFaces(files, readFace, request.model == TrainingModel::Conditional);
  ProgressBar bar("Training");
  request.notify = [&](const std::string& line) { bar.print(line); };
  request.progress = [&](double fraction, int64_t imageCount) {
    bar.update(fraction, std::format("{} images", imageCount));
  };
  request.report = [&](const TrainingReport& report) { bar.print(formatReport(report)); };
  request.shouldStop = interrupted;
  catchInterrupts();
  if (!train(request)) throw Error("Stopped and saved. The same command resumes.");
  bar.print("Wrote " + request.output.string());
}

void addShapeFlags(CLI::App& command, TrainingRequest& request) {
  const auto addList = [&](const char* flag, std::vector<int>& list, const char* help) {
    command.add_option(flag, list, help)->delimiter(',')->allow_extra_args(false);
  };
  addList("--widths", request.widths, "Channels per level, from the finest down, such as 96,128,192,256");
  addList("--blocks-down", request.blocksDown, "Residual blocks per level going down");
  addList("--blocks-up", request.blocksUp, "Residual blocks per level going up");
  command.add_option("--attention-from", request.firstAttentionLevel,
                     "The first level with attention, from 0");
  command.add_option("--patch", request.patch, "The size of the first level's pixel patches: 2 or 4");
}

void addCompactFlags(CLI::App& command, TrainingRequest::CompactOptions& options) {
  const auto addNumber = [&](const char* flag, double& value, double min, double max, const char* help) {
    command.add_option(flag, value, help)
        ->check(CLI::Range(min, max))
        ->capture_default_str()
        ->group(kCompactGroup);
  };
  addNumber("--lean", options.sigmaExponent, 0.25, 4,
            "Above 1, low noise levels are drawn more often than high ones");
  addNumber("--coloured", options.colouredFraction, 0, 1, "The fraction of samples whose noise is not white");
  addNumber("--dropout", options.dropout, 0, 0.9, "The dropout probability");
  addNumber("--augment", options.augmentation, 0, 1,
            "How often faces are warped and recoloured; for long trainings");
}

void addConditionalFlags(CLI::App& command, TrainingRequest& request) {
  TrainingRequest::LossFiles& files = request.lossFiles;
  const auto addFile = [&](const char* flag, fs::path& file, const char* help) {
    return command.add_option(flag, file, help)->check(CLI::ExistingFile)->group(kConditionalGroup);
  };
  CLI::Option* vgg = addFile("--vgg", files.vgg, "VGG16's weights, for the LPIPS loss and the discriminator");
  addFile("--lpips", files.lpips, "LPIPS's channel weights for VGG16")->needs(vgg);
  addFile("--dino", files.dino, "DINOv2-small's weights, for a feature loss and the discriminator");
  command
      .add_option("--crop", request.cropSize,
                  "The crop size of those losses; by default 112, and 240 on a GPU")
      ->check(CLI::Range(32, kFaceSide))
      ->group(kConditionalGroup);
  command
      .add_option("--adversarial", request.adversarialWeight,
                  "The adversarial loss's weight; by default 0, and 0.12 on a GPU")
      ->check(CLI::Range(0.0, 10.0))
      ->group(kConditionalGroup);
}

}  // namespace

void addTrainCommand(CLI::App& app, const ReadFace& readFace) {
  auto request = std::make_shared<TrainingRequest>();
  auto directories = std::make_shared<std::vector<std::string>>();
  CLI::App& command =
      *app.add_subcommand("train", "Train a compact prior or a conditional network on aligned faces");
  command
      .add_option("directories", *directories, "Directories of faces; every 40th is held out for validation")
      ->required()
      ->check(CLI::ExistingDirectory);
  command.add_option("-o,--output", request->output, "The network, as .safetensors")->required();
  command
      .add_option("--minutes", request->minutes, "The total training time, including that before resuming")
      ->required()
      ->check(CLI::Range(0.001, 1e6));
  addChoice(command, "--model", request->model,
            {{"compact", TrainingModel::Compact}, {"conditional", TrainingModel::Conditional}},
            "A prior for --prior, or a network that restores photos, for --network")
      ->default_str("compact");
  command
      .add_option("--from", request->from, "Initial weights: a network of the same model, or a compact prior")
      ->check(CLI::ExistingFile);
  command
      .add_option("--batch", request->batchSize,
                  "Faces per step; by default 8 on a CPU, and on a GPU 64 (compact) or 32 (conditional)")
      ->check(CLI::Range(1, 1024));
  command
      .add_option("--rate", request->learningRate,
                  "The peak learning rate; by default 0.007 (compact) or 0.003 (conditional)")
      ->check(CLI::Range(1e-6, 0.1));
  addShapeFlags(command, *request);
  addDeviceFlag(command, request->device);
  addCompactFlags(command, request->compact);
  addConditionalFlags(command, *request);
  command.footer(
      "Ctrl+C saves and stops. The same command resumes, from the .state file beside the output.\n"
      "Example: dcts train faces/ --minutes 30 -o mine.safetensors");
  command.callback([=, &command] {
    rejectOtherModelFlags(command, request->model);
    runTrain(*request, *directories, readFace);
  });
}

}  // namespace dcts
