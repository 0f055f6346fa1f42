#include "engine/priors/prior_file.h"

#include "engine/formats/checkpoint.h"
#include "engine/priors/adm_unet.h"
#include "engine/priors/compact_net.h"
#include "engine/priors/conditional_net.h"
#include "engine/priors/diffusers_unet.h"

namespace dcts {
namespace {

using std::filesystem::path;
using BuildNetwork = std::function<std::unique_ptr<Denoiser>(Layers&, const Backend&)>;

// A tensor by which each published family is known.
constexpr const char* kAdmMark = "input_blocks.0.0.weight";
constexpr const char* kDiffusersMark = "time_embedding.linear_1.weight";

std::optional<path> firstThatExists(const path& folder, std::initializer_list<const char*> names) {
  std::error_code ignored;
  for (const char* name : names)
    if (std::filesystem::exists(folder / name, ignored)) return folder / name;
  return {};
}

/// A folder that diffusers saved, or a JSON file in it, stands for its weights.
path weightsFileOf(const path& given) {
  std::error_code ignored;
  const bool isFolder = std::filesystem::is_directory(given, ignored);
  if (!isFolder && given.extension() != ".json") return given;
  const auto found =
      firstThatExists(isFolder ? given : given.parent_path(),
                      {"diffusion_pytorch_model.safetensors", "diffusion_pytorch_model.bin",
                       "unet/diffusion_pytorch_model.safetensors", "unet/diffusion_pytorch_model.bin"});
  if (!found)
    throw Error(text("Cannot use ", given.string(),
                     " as a prior: there is no diffusion_pytorch_model.safetensors or .bin ",
                     isFolder ? "in" : "beside", " it."));
  return *found;
}

/// Keeps the network that has the tensor `mark`, under its bare names. Training leaves prefixes such as
/// "state_dict.module.", and often two copies, of which the averaged one is meant for use.
bool keepNetwork(Weights& weights, const std::string& mark) {
  std::vector<std::string> prefixes;
  for (const auto& [name, tensor] : weights.tensors)
    if (name == mark || name.ends_with("." + mark))
      prefixes.push_back(name.substr(0, name.size() - mark.size()));
  const auto isAveraged = [](const std::string& prefix) {
    return prefix.find("ema") != std::string::npos || prefix.find("EMA") != std::string::npos;
  };
  if (std::ranges::any_of(prefixes, isAveraged)) std::erase_if(prefixes, std::not_fn(isAveraged));
  if (prefixes.empty()) return false;
  if (prefixes.size() > 1)
    throw Error(
        text("it holds more than one network, under \"", prefixes[0], "\" and \"", prefixes[1], "\""));
  for (const auto& [name, tensor] : std::exchange(weights.tensors, {}))
    if (name.starts_with(prefixes[0])) weights.tensors[name.substr(prefixes[0].size())] = tensor;
  return true;
}

template <class Value>
Value choiceOf(const DiffusersConfig& config, const std::string& key, const std::string& fallback,
               const std::map<std::string, Value>& choices) {
  const auto found = choices.find(config.get(key, fallback));
  if (found == choices.end()) config.refuse(key);
  return found->second;
}

/// What the person stated, else what the scheduler's file says, else DDPM's usual process.
VpProcess processOf(const PriorSource& source, const path& folder) {
  VpProcess process{source.prediction.value_or(Prediction::Noise),
                    source.schedule.value_or(Schedule::Linear)};
  const auto file = firstThatExists(folder, {"scheduler_config.json", "../scheduler/scheduler_config.json"});
  if (!file) return process;
  const DiffusersConfig config(*file);
  config.expect({{"num_train_timesteps", 1000}});
  if (!source.prediction)
    process.prediction = choiceOf<Prediction>(config, "prediction_type",
                                              config.get("predict_epsilon", true) ? "epsilon" : "sample",
                                              {{"epsilon", Prediction::Noise},
                                               {"v_prediction", Prediction::Velocity},
                                               {"sample", Prediction::Clean}});
  if (!source.schedule) {
    config.expect({{"trained_betas", nullptr}, {"rescale_betas_zero_snr", false}});
    process.schedule = choiceOf<Schedule>(config, "beta_schedule", "linear",
                                          {{"linear", Schedule::Linear},
                                           {"scaled_linear", Schedule::ScaledLinear},
                                           {"squaredcos_cap_v2", Schedule::Cosine}});
  }
  process.betaStart = config.get("beta_start", process.betaStart);
  process.betaEnd = config.get("beta_end", process.betaEnd);
  if (process.betaStart <= 0) config.refuse("beta_start");
  if (process.betaEnd <= process.betaStart || process.betaEnd >= 1) config.refuse("beta_end");
  return process;
}

BuildNetwork familyOf(Weights& weights, const PriorSource& source, const path& folder) {
  if (source.conditional)
    return [shape = ConditionalShape::readMetadata(weights)](Layers& layers, const Backend&) {
      return std::make_unique<ConditionalNet>(layers, shape);
    };
  if (ConditionalShape::isDescribedBy(weights))
    throw Error("it is a conditional network, which restores photos with --network");
  if (CompactShape::describes(weights))
    return [shape = CompactShape::of(weights)](Layers& layers, const Backend& backend) {
      return std::make_unique<CompactNet>(layers, *backend.signal, shape);
    };
  if (keepNetwork(weights, kAdmMark)) {
    for (const char* table : {"sqrt_alphas_cumprod", "sqrt_1m_alphas_cumprod"})
      weights.tensors.erase(table);  // deepinv's
    return [shape = AdmShape::of(weights), process = processOf(source, folder)](
               Layers& layers, const Backend&) { return std::make_unique<AdmUnet>(layers, shape, process); };
  }
  if (keepNetwork(weights, kDiffusersMark))
    return [shape = DiffusersShape::of(DiffusersConfig(folder / "config.json")),
            process = processOf(source, folder)](Layers& layers, const Backend&) {
      try {
        auto network = std::make_unique<DiffusersUnet>(layers, shape, process);
        layers.expectAllUsed();
        return network;
      } catch (const Error& cause) {
        throw Error(text("it does not match its config.json: ", cause.what()));
      }
    };
  throw Error(weights.tensors.empty()
                  ? "it holds no named tensors"
                  : "it holds neither a compact prior, an ADM U-Net nor a diffusers UNet2DModel");
}

template <class Work>
auto namingFile(const path& file, const Work& work) {
  try {
    return work();
  } catch (const Error& cause) {
    throw Error(text("Cannot use ", file.string(), " as a prior: ", cause.what(), "."));
  }
}

}  // namespace

PriorBuilder readPrior(const PriorSource& source) {
  const path file = weightsFileOf(source.file);
  Weights weights;
  BuildNetwork build;
  for (const Reading reading : {Reading::Outline, Reading::Whole}) {  // a wrong file is refused unread
    weights = readCheckpoint(file, reading);
    build = namingFile(file, [&] { return familyOf(weights, source, file.parent_path()); });
  }
  return [weights = std::move(weights), build, file](const Backend& backend) mutable {
    return namingFile(file, [&] {
      Layers layers(weights, *backend.network);
      auto denoiser = build(layers, backend);
      layers.expectAllUsed();
      return denoiser;
    });
  };
}

}  // namespace dcts
