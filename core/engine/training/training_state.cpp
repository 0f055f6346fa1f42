#include "engine/training/training_state.h"

#include <format>

#include "engine/formats/safetensors.h"
#include "engine/priors/compact_net.h"
#include "engine/priors/conditional_net.h"

namespace dcts {
namespace {

namespace fs = std::filesystem;

/// Version 1 has no provenance, and is always a compact prior.
constexpr int kStateVersion = 2;
constexpr const char* kProgressKey = "dcts.training";
constexpr const char* kSourceHashKey = "dcts.training.from";
constexpr const char* kLossFlagsKey = "dcts.training.loss";
constexpr const char* kFingerprintName = "dataset.fingerprint";

/// Returns the FNV-1a hash of the tensors' bytes.
std::string hashTensors(const Weights& weights) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const auto& [name, tensor] : weights.tensors)
    for (const uint8_t byte :
         std::span(static_cast<const uint8_t*>(tensor.const_data_ptr()), tensor.nbytes()))
      hash = (hash ^ byte) * 0x100000001b3;
  return std::format("{:016x}", hash);
}

/// Returns a 4×4 thumbnail of each face, uint8 [N, 48]. A hash of the pixels would depend on the JPEG
/// decoder, which differs between dcts and dcts-engine.
Tensor computeFingerprint(const std::vector<Picture>& faces) {
  std::vector<Tensor> thumbnails;
  thumbnails.reserve(faces.size());
  for (const Picture& face : faces)
    thumbnails.push_back(at::avg_pool2d(viewPixels(face).to(at::kFloat), face.width / 4).flatten());
  return at::stack(thumbnails).round().to(at::kByte);
}

std::string listLossFlags(const TrainingRequest::LossFiles& files) {
  std::string flags;
  for (const auto& [flag, file] :
       {std::pair("--vgg", files.vgg), {"--lpips", files.lpips}, {"--dino", files.dino}})
    if (!file.empty()) flags += std::format("{}{}", flags.empty() ? "" : " ", flag);
  return flags;
}

Weights readInitialWeights(const TrainingRequest& request) {
  if (request.from.empty()) return {};
  Weights weights = readSafetensors(request.from);
  const bool isConditional = ConditionalShape::isDescribedBy(weights);
  if (isConditional && request.model == TrainingModel::Compact)
    throw Error(std::format("--from {} is a conditional network, which requires --model conditional.",
                            request.from.string()));
  if (!isConditional && !CompactShape::describes(weights))
    throw Error(std::format("--from {} is neither a compact prior nor a conditional network.",
                            request.from.string()));
  return weights;
}

}  // namespace

TrainingState::TrainingState(const TrainingRequest& request)
    : request_(request), stateFile_(request.output.string() + ".state"), resumed_(fs::exists(stateFile_)) {
  if (!resumed_ && fs::exists(request.output))
    throw Error(
        std::format("{} exists, and has no state file to resume from. To train it further, pass it as --from "
                    "and choose another output.",
                    request.output.string()));
  network_ = readInitialWeights(request);
  provenance_ = {{{kFingerprintName, computeFingerprint(request.faces)}},
                 {{kSourceHashKey, request.from.empty() ? "" : hashTensors(network_)},
                  {kLossFlagsKey, listLossFlags(request.lossFiles)}}};
  if (resumed_) readStateFile();
}

Error TrainingState::makeResumeError(std::string_view cause) const {
  return Error(std::format("Cannot resume from {}: {}. To start a new training, choose another output.",
                           stateFile_.string(), cause));
}

void TrainingState::readStateFile() {
  network_ = readSafetensors(stateFile_);
  try {
    int version = 0;
    std::istringstream in(network_.metadata[kProgressKey]);
    if (!(in >> version >> progress_.stepCount >> progress_.imageCount >> progress_.seconds) || version < 1 ||
        version > kStateVersion)
      throw Error("it is not a training state of this or an earlier release");
    checkNetwork();
    checkProvenance(network_);
    if (progress_.seconds >= 60 * request_.minutes && !fs::exists(request_.output))
      throw Error("that training is complete; raise --minutes to continue it");
  } catch (const Error& cause) {
    throw makeResumeError(cause.what());
  }
  network_.tensors.erase(kFingerprintName);
  network_.metadata.erase(kSourceHashKey);
  network_.metadata.erase(kLossFlagsKey);
  for (const auto& [name, tensor] : std::exchange(network_.tensors, {})) {
    const bool isTrainerState = name.starts_with("optimizer.") || name.starts_with("discriminator.");
    (isTrainerState ? trainerState_ : network_.tensors)[name] = tensor;
  }
}

void TrainingState::checkNetwork() const {
  const bool isConditional = ConditionalShape::isDescribedBy(network_);
  if (isConditional != (request_.model == TrainingModel::Conditional))
    throw Error(std::format("it was started with --model {}", isConditional ? "conditional" : "compact"));
  const UnetShape shape =
      isConditional ? ConditionalShape::readMetadata(network_).unet : CompactShape::of(network_).unet;
  if (applyShapeOptions(shape, request_) != shape)
    throw Error("its network has another shape than the requested one");
}

void TrainingState::checkProvenance(const Weights& stored) {
  if (const auto found = stored.tensors.find(kFingerprintName); found != stored.tensors.end()) {
    constexpr int kDecoderTolerance = 2;  // in 8-bit levels
    const Tensor &expected = found->second, &actual = provenance_.tensors.at(kFingerprintName);
    if (expected.sizes() != actual.sizes())
      throw Error(
          std::format("the dataset has changed from {} faces to {}", expected.size(0), actual.size(0)));
    const Tensor changed = ((expected.to(at::kInt) - actual).abs().amax(1) > kDecoderTolerance).nonzero();
    if (changed.numel() > 0)
      throw Error(std::format("the dataset has changed in {} of {} faces, first at face {} in name order",
                              changed.numel(), actual.size(0), changed[0].item<int64_t>() + 1));
  }
  if (const auto found = stored.metadata.find(kLossFlagsKey);
      found != stored.metadata.end() && found->second != provenance_.metadata.at(kLossFlagsKey))
    throw Error(std::format(
        "it was started with {}, got {}", found->second.empty() ? "no loss weights" : found->second,
        listLossFlags(request_.lossFiles).empty() ? "none" : listLossFlags(request_.lossFiles)));

  const auto sourceHash = stored.metadata.find(kSourceHashKey);
  if (sourceHash == stored.metadata.end()) {
    provenance_.metadata.erase(kSourceHashKey);
    if (!request_.from.empty() && request_.notify)
      request_.notify(
          "--from has no effect on a resumed training, and this state does not record its source.");
  } else if (request_.from.empty() || sourceHash->second == provenance_.metadata.at(kSourceHashKey)) {
    provenance_.metadata[kSourceHashKey] = sourceHash->second;
  } else {
    throw Error(std::format("it was not started from the weights in --from {}; omit --from to resume it",
                            request_.from.string()));
  }
}

std::unique_ptr<Trainer> TrainingState::createTrainer(at::Device device) {
  auto trainer = std::make_unique<Trainer>(request_, std::move(network_), device, resumed_);
  if (!resumed_) return trainer;
  const auto stored = std::exchange(trainerState_, {});
  for (const auto& [name, tensor] : trainer->getState()) {
    const auto found = stored.find(name);
    if (found == stored.end() || found->second.sizes() != tensor.sizes())
      throw makeResumeError(std::format("its tensor {} is missing or has another shape", name));
    tensor.copy_(found->second);
  }
  if (request_.notify)
    request_.notify(std::format("Resuming from {}, after {:.1f} of {} minutes.", stateFile_.string(),
                                progress_.seconds / 60, request_.minutes));
  return trainer;
}

void TrainingState::writeFiles(const Trainer& trainer) const {
  Weights network = trainer.exportWeights();
  network.metadata[kProgressKey] = std::format("{} {} {} {:f}", kStateVersion, progress_.stepCount,
                                               progress_.imageCount, progress_.seconds);
  Weights state = network;
  state.tensors.insert_range(trainer.getState());
  state.tensors.insert_range(provenance_.tensors);
  state.metadata.insert_range(provenance_.metadata);
  writeSafetensors(stateFile_, state);  // first, so that the network never exists without its state
  writeSafetensors(request_.output, network);
}

}  // namespace dcts
