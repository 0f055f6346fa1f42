#include "engine/training.h"

#include <torch/csrc/autograd/autograd.h>

#include <format>

#include "engine/formats/safetensors.h"
#include "engine/priors/colour_basis.h"
#include "engine/training/augment.h"
#include "engine/training/discriminator.h"
#include "engine/training/perceptual_loss.h"
#include "engine/training/trainer.h"
#include "support.h"

namespace dcts {
namespace {

constexpr int kTestCropSize = 112;

/// Black and white squares. A Gaussian estimate allows any gray, and a network learns that there is none.
std::vector<Picture> makeMosaics(int count, int size = kFaceSide) {
  at::manual_seed(0);
  std::vector<Picture> pictures;
  for (const Tensor& squares : at::randn({count, 1, 1, 32, 32}).sign().unbind())
    pictures.push_back(toPicture(toImage(0.7 * at::upsample_nearest2d(squares, {size, size})[0])));
  return pictures;
}

TrainingRequest makeCompactRequest(const std::filesystem::path& output) {
  return {.faces = makeMosaics(30),
          .output = output,
          .minutes = 60,
          .widths = {32, 32},
          .blocksDown = {1, 1},
          .blocksUp = {1, 1},
          .batchSize = 2};
}

TrainingRequest makeConditionalRequest(const std::filesystem::path& output) {
  return {.model = TrainingModel::Conditional,
          .faces = makeMosaics(30),
          .output = output,
          .minutes = 60,
          .widths = {8, 16},
          .blocksDown = {1, 1},
          .blocksUp = {2, 1},
          .patch = 4,
          .batchSize = 2};
}

/// Returns a narrow VGG16 and a narrow DINOv2, with random weights.
TrainingRequest::LossFiles makeLossFiles(const ScratchFolder& directory) {
  Weights dino{{{"embeddings.cls_token", at::zeros({1, 1, 64})}}, {}};
  NetworkOps ops(at::kCPU, at::kFloat);
  Layers layers(dino, ops, Layers::Missing::Random);
  const Dinov2 network(layers, kTestCropSize);
  writeSafetensors(directory / "dino.safetensors", dino);
  const auto fixtures = kSourceDir / "tests/io/fixtures/metrics";
  return {fixtures / "vgg.safetensors", fixtures / "linear.safetensors", directory / "dino.safetensors"};
}

/// Starts or resumes `request`, stops after `stepCount` more steps, and returns the saved state.
Weights trainSteps(TrainingRequest request, int stepCount) {
  request.shouldStop = [&] { return stepCount-- == 0; };
  EXPECT_FALSE(train(request));
  return readSafetensors(request.output.string() + ".state");
}

/// `request` has a batch size of 2.
void expectResumption(const TrainingRequest& request) {
  const Weights stopped = trainSteps(request, 2);
  const Weights rewritten = trainSteps(request, 0);  // takes no step, so all that it writes was read
  EXPECT_EQ(rewritten.metadata, stopped.metadata);
  ASSERT_EQ(rewritten.tensors.size(), stopped.tensors.size());
  for (const auto& [name, tensor] : rewritten.tensors)
    EXPECT_TRUE(tensor.equal(stopped.tensors.at(name))) << name;
  EXPECT_TRUE(trainSteps(request, 1).metadata.at("dcts.training").starts_with("2 3 6 "));
}

/// Returns the validation reports before and after `stepCount` steps.
std::pair<TrainingReport, TrainingReport> trainAndValidate(const TrainingRequest& request, int stepCount) {
  Trainer trainer(request, {}, at::kCPU);
  const TrainingReport before = trainer.validate();
  for (int step = 1; step <= stepCount; ++step) trainer.queueStep(step, double(step) / stepCount);
  return {before, trainer.validate()};
}

TEST(CompactTraining, LowersTheValidationLoss) {
  TrainingRequest request = makeCompactRequest({});
  request.batchSize = 4;
  request.learningRate = 0.014;
  request.compact.colouredFraction = 0;
  const auto [before, after] = trainAndValidate(request, 400);
  EXPECT_LT(after.loss, 0.98 * before.loss);
}

TEST(CompactTraining, ResumesAndYieldsAPrior) {
  const ScratchFolder directory;
  const TrainingRequest request = makeCompactRequest(directory / "prior.safetensors");
  expectResumption(request);
  Engine engine;
  engine.loadPrior({request.output});
  EXPECT_TRUE(engine.denoise(Image(3, kFaceSide, kFaceSide), 0.5).finite());
}

TEST(ConditionalTraining, ImprovesBothEstimatesOverTheInput) {
  TrainingRequest request{.model = TrainingModel::Conditional,
                          .faces = {},
                          .output = {},
                          .widths = {8},
                          .blocksDown = {1},
                          .blocksUp = {2},
                          .patch = 2,
                          .batchSize = 1,
                          .learningRate = 0.1};
  at::manual_seed(0);
  // Large squares at full contrast, which any sharpening improves.
  for (const Tensor& squares : at::randn({8, 1, 1, 16, 16}).sign().unbind())
    request.faces.push_back(toPicture(toImage(at::upsample_nearest2d(squares, {kFaceSide, kFaceSide})[0])));
  const auto [before, after] = trainAndValidate(request, 50);
  EXPECT_NEAR(before.loss, 1, 0.01);  // an untrained network returns its input
  EXPECT_LT(after.loss, 0.98);
  ASSERT_EQ(after.scores.size(), 3);
  EXPECT_EQ(after.scores[0].psnr, before.scores[0].psnr);
  EXPECT_GT(after.scores[1].psnr, after.scores[0].psnr + 0.2);
  EXPECT_GT(after.scores[2].psnr, after.scores[0].psnr + 0.2);
  EXPECT_FALSE(after.scores[0].lpips);
}

TEST(ConditionalTraining, ResumesWithItsDiscriminatorAndYieldsANetwork) {
  const ScratchFolder directory;
  TrainingRequest request = makeConditionalRequest(directory / "network.safetensors");
  request.lossFiles = makeLossFiles(directory);
  request.adversarialWeight = 0.1;
  request.faces.append_range(makeMosaics(9, kLargeFaceSize));
  const Tensor initial = trainSteps(request, 0).tensors.at("discriminator.values");
  expectResumption(request);
  const Weights state = trainSteps(request, 0);
  EXPECT_FALSE(state.tensors.at("discriminator.values").equal(initial));
  EXPECT_TRUE(state.tensors.contains("discriminator.singular_vector.6.logits.weight"));

  std::vector<TrainingReport> reports;
  request.report = [&](const TrainingReport& report) { reports.push_back(report); };
  request.minutes = 1e-6;
  EXPECT_TRUE(train(request));
  EXPECT_GT(reports.at(0).scores.at(2).lpips.value_or(0), 0);
  EXPECT_NO_THROW(Engine().loadPrior({.file = request.output, .conditional = true}));

  request.lossFiles.dino.clear();
  EXPECT_ERROR(train(request), "started with --vgg --lpips --dino, got --vgg --lpips.");
}

TEST(ConditionalTraining, NamesTheOmittedLossTerms) {
  const ScratchFolder directory;
  TrainingRequest request = makeConditionalRequest(directory / "network.safetensors");
  request.lossFiles.vgg = makeLossFiles(directory).vgg;
  request.batchSize = 9;  // includes refinement pairs
  std::string messages;
  request.notify = [&](const std::string& line) { messages += line; };
  trainSteps(request, 2);
  EXPECT_TRUE(messages.contains("No --lpips") && messages.contains("No --dino")) << messages;
  EXPECT_FALSE(messages.contains("No --vgg"));
}

TEST(ConditionalTraining, StartsFromACompactPriorOrAConditionalNetwork) {
  const ScratchFolder directory;
  TrainingRequest first{.model = TrainingModel::Conditional,
                        .faces = makeMosaics(2),
                        .output = directory / "first.safetensors",
                        .from = kBundledPrior.file,
                        .widths = {8, 96, 128},
                        .patch = 2};
  const auto compact = readSafetensors(kBundledPrior.file).tensors;
  const auto converted = trainSteps(first, 0).tensors;
  EXPECT_TRUE(converted.at("embed.1.weight").equal(compact.at("embed.1.weight")));
  EXPECT_TRUE(converted.at("level.2.enter.weight").equal(compact.at("level.1.enter.weight")));
  EXPECT_TRUE(converted.at("level.1.up.0.second.weight").equal(compact.at("level.0.up.0.second.weight")));

  TrainingRequest second{.model = TrainingModel::Conditional,
                         .faces = first.faces,
                         .output = directory / "second.safetensors",
                         .from = first.output};
  const auto copied = trainSteps(second, 0).tensors;
  for (const auto& [name, tensor] : readSafetensors(first.output).tensors)
    EXPECT_TRUE(tensor.equal(copied.at(name))) << name;

  second.model = TrainingModel::Compact;
  second.output = directory / "third.safetensors";
  EXPECT_ERROR(train(second), "requires --model conditional");
}

TEST(ConditionalTraining, WarmStartReadsYAsThePriorReadsItsGaussianEstimate) {
  const ScratchFolder directory;
  const auto compact = readSafetensors(kBundledPrior.file).tensors;
  const auto converted = trainSteps({.model = TrainingModel::Conditional,
                                     .faces = makeMosaics(2),
                                     .output = directory / "network.safetensors",
                                     .from = kBundledPrior.file},
                                    0)
                             .tensors;
  EXPECT_TRUE(converted.at("level.1.enter.weight").equal(compact.at("level.1.enter.weight")));
  const Tensor y = SeededInputs(at::kCPU)({1, 3, 8, 8});
  const auto applyStem = [](const Tensor& weight, const Tensor& image) {
    return at::conv2d(at::pixel_unshuffle(image, 4), weight.to(at::kFloat).slice(1, 0, 48));
  };
  EXPECT_LT(relativeError(applyStem(converted.at("stem.weight"), 2 * y),
                          applyStem(compact.at("stem.weight"), mixChannels(colourBasis(at::kCPU), y))),
            2e-3);
}

TEST(PerceptualLoss, IsZeroForEqualImagesAndTheSameInBfloat16) {
  const ScratchFolder directory;
  const auto files = makeLossFiles(directory);
  at::manual_seed(0);
  const Tensor target = at::rand({1, 3, kTestCropSize, kTestCropSize}) - 0.5;
  const Tensor estimate = (target + 0.3 * at::randn_like(target)).requires_grad_();
  const Tensor indices = at::arange(kTestCropSize).expand({2, -1});
  std::vector<Tensor> losses, gradients;
  for (const at::ScalarType precision : {at::kFloat, at::kBFloat16}) {
    NetworkOps ops(at::kCPU, precision);
    const PerceptualLoss perceptualLoss(files, kTestCropSize, ops, {});
    const auto fake = perceptualLoss.extractFeatures(estimate), real = perceptualLoss.extractFeatures(target);
    EXPECT_EQ(perceptualLoss.computeLoss(real, real, indices).item<double>(), 0);
    const auto fakeInputs = fake.makeDiscriminatorInputs();
    Discriminator discriminator(ops, 8, fakeInputs);
    discriminator.updateWeights(fakeInputs, real.makeDiscriminatorInputs());
    losses.push_back(perceptualLoss.computeLoss(fake, real, indices));
    gradients.push_back(torch::autograd::grad(
        {losses.back() + discriminator.computeGeneratorLoss(fakeInputs)}, {estimate})[0]);
  }
  EXPECT_LT(relativeError(losses[1], losses[0]), 0.05);
  EXPECT_GT(at::cosine_similarity(gradients[1].flatten(), gradients[0].flatten(), 0).item<double>(), 0.6);
}

TEST(Discriminator, LearnsToSeparateAndPullsFakeInputsTowardReal) {
  at::manual_seed(0);
  const auto drawInputs = [](double mean) {
    return std::vector{at::randn({4, 4, 32, 32}) + mean, at::randn({4, 8, 8, 8}) + mean};
  };
  NetworkOps ops(at::kCPU, at::kFloat);
  Discriminator discriminator(ops, 8, drawInputs(0));
  for (int step = 1; step <= 50; ++step) {
    discriminator.prepareStep(step, 0.01);
    discriminator.updateWeights(drawInputs(-1), drawInputs(1));
  }
  EXPECT_LT(discriminator.computeGeneratorLoss(drawInputs(1)).item<double>(), 0.4);
  const std::vector<Tensor> fakeInputs = drawInputs(-1);
  for (const Tensor& input : fakeInputs) input.requires_grad_();
  const Tensor loss = discriminator.computeGeneratorLoss(fakeInputs);
  EXPECT_GT(loss.item<double>(), 1.2);
  for (const Tensor& gradient : torch::autograd::grad({loss}, fakeInputs))
    EXPECT_LT(gradient.sum().item<double>(), 0);
}

TEST(TrainingState, RefusesARequestThatContradictsIt) {
  const ScratchFolder directory;
  for (const int stepCount : {0, 1})
    trainSteps(makeCompactRequest(directory / std::format("source{}.safetensors", stepCount)), stepCount);
  TrainingRequest original = makeCompactRequest(directory / "prior.safetensors");
  original.from = directory / "source0.safetensors";
  trainSteps(original, 1);
  const auto getError = [&](const auto& change) {
    TrainingRequest request = original;
    change(request);
    return errorOf([&] { trainSteps(request, 0); });
  };
  const auto expectError = [&](const char* expected, const auto& change) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, expected, getError(change));
  };
  expectError("another shape", [](auto& request) { request.widths = {32, 40}; });
  expectError("--model compact", [](auto& request) { request.model = TrainingModel::Conditional; });
  expectError("from 30 faces to 29", [](auto& request) { request.faces.pop_back(); });
  expectError("1 of 30 faces, first at face 8", [](auto& request) { request.faces[7] = request.faces[0]; });
  expectError("no error", [](auto& request) {
    for (uint8_t& value : request.faces[0].rgb) ++value;  // as another JPEG decoder may
  });
  expectError("no error", [](auto& request) { request.from.clear(); });
  expectError("not started from", [&](auto& request) { request.from = directory / "source1.safetensors"; });
  expectError("no error", [](auto&) {});
  expectError("not started from", [&](auto& request) { request.output = directory / "source1.safetensors"; });
}

TEST(TrainingState, ResumesVersion1) {
  const ScratchFolder directory;
  TrainingRequest request = makeCompactRequest(directory / "prior.safetensors");
  Weights state = trainSteps(request, 0);
  state.tensors.erase("dataset.fingerprint");
  state.metadata = {{"dcts.compact", state.metadata.at("dcts.compact")}, {"dcts.training", "1 98 196 9.94"}};
  writeSafetensors(directory / "prior.safetensors.state", state);
  request.from = kBundledPrior.file;  // cannot be checked
  EXPECT_TRUE(trainSteps(request, 1).metadata.at("dcts.training").starts_with("2 99 198 "));
  EXPECT_TRUE(trainSteps(request, 1).metadata.at("dcts.training").starts_with("2 100 200 "));
}

TEST(TrainingState, NeverOverwritesAPriorWithoutAState) {
  const ScratchFolder directory;
  writeSafetensors(directory / "mine.safetensors", randomCompactPrior());
  EXPECT_ERROR(train(makeCompactRequest(directory / "mine.safetensors")), "exists");
  TrainingRequest invalid = makeCompactRequest(directory / "new.safetensors");
  invalid.widths = {32, 30};
  EXPECT_ERROR(train(invalid), "steps of 8");
  EXPECT_FALSE(std::filesystem::exists(invalid.output));
}

TEST(Augment, UnlabelledFacesAreOnlyMirroredAndShifted) {
  at::manual_seed(1);
  const Tensor face = at::rand({1, 3, kFaceSide, kFaceSide}) - 0.5;
  const auto [faces, labels] = augment(face.expand({40, -1, -1, -1}), 1);
  const auto centre = [](const Tensor& image, int y, int x) {
    return image.narrow(1, 100 + y, 16).narrow(2, 100 + x, 16);
  };
  int unlabelled = 0;
  for (int i = 0; i < 40; ++i) {
    double nearest = INFINITY;
    for (const Tensor& source : {face[0], face[0].flip(2)})
      for (int shift = 0; shift < 49; ++shift)
        nearest = std::min(
            nearest, relativeError(centre(faces[i], 0, 0), centre(source, shift / 7 - 3, shift % 7 - 3)));
    const bool labelled = labels[i].any().item<bool>();
    unlabelled += labelled ? 0 : 1;
    EXPECT_EQ(nearest > 1e-3, labelled) << "face " << i;
  }
  EXPECT_GT(unlabelled, 0);
}

}  // namespace
}  // namespace dcts
