#include "jobs/metric_models.h"

#include <algorithm>

namespace dcts {

int64_t MetricModel::bytes() const {
  int64_t sum = 0;
  for (const HubModel& part : parts) sum += part.bytes;
  return sum;
}

std::vector<std::filesystem::path> MetricModel::files() const {
  std::vector<std::filesystem::path> found;
  for (const HubModel& part : parts) {
    const auto file = findModel(part);
    if (!file) return {};
    found.push_back(*file);
  }
  return found;
}

std::span<const MetricModel> metricModels() {
  static const std::vector<MetricModel> kModels{
      {"lpips",
       "For the LPIPS score: VGG16, trained on ImageNet, and Zhang et al.'s weights for its features.",
       "See each repository's terms.",
       {{"lpips",
         "vivym/lpips",
         "vgg_lpips_linear.safetensors",
         6'264,
         "0c6387bf2e51e434dedbc0ca4c5894f605c415b8d128bfe720e13456eb4333ac",
         {},
         "270571f1fb2a2c4c5f920cec96cd87838c345982"},
        {"vgg16",
         "timm/vgg16.tv_in1k",
         "model.safetensors",
         553'432'986,
         "57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8",
         {},
         "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f"}}},
      {"arcface",
       "For the ArcFace score: the ResNet-100 face recognizer of the ONNX model zoo.",
       "See the repository's terms.",
       {{"arcface", "onnxmodelzoo/arcfaceresnet100-8", "arcfaceresnet100-8.onnx", 261'036'388,
         "f3a6bc281e72f88862f5748b53be3d76b3b48f8f1ab1f4a537941bdc4e1b01da"}}}};
  return kModels;
}

const MetricModel* metricModelNamed(std::string_view name) {
  const auto found = std::ranges::find(metricModels(), name, &MetricModel::name);
  return found == metricModels().end() ? nullptr : &*found;
}

}  // namespace dcts
