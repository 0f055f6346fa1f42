#include "jobs/result_file.h"

#include <QCryptographicHash>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/atomic_file.h"
#include "io/array_image.h"
#include "io/file.h"
#include "io/image_file.h"
#include "io/qt_types.h"
#include "jobs/saved_recipe.h"

namespace dcts {

std::string validUtf8(const std::string& name) {
  return QString::fromStdString(name).toStdString();
}

std::string sha256Of(const Image& image) {
  const QByteArrayView bytes(reinterpret_cast<const char*>(image.values.data()),
                             qsizetype(image.values.size() * sizeof(float)));
  return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().toStdString();
}

Origin originOf(const std::string& input, const Measurement& measurement, std::optional<int> noiseSeed) {
  const auto& truth = measurement.truth;
  return {validUtf8(input), sha256Of(measurement.y), truth ? sha256Of(*truth) : "", noiseSeed};
}

nlohmann::ordered_json toJson(const OperatorSpec& op, double noise) {
  nlohmann::ordered_json json{{"task", keyOf(op.task)}, {"noise", noise}};
  for (const Parameter& parameter : infoOf(op.task).parameters) {
    const std::string key(parameter.key);
    if (const auto* three = std::get_if<std::array<double, 3>>(&parameter.in(op.values))) json[key] = *three;
    if (const auto* number = std::get_if<double>(&parameter.in(op.values))) {
      json[key] = *number;
      if (parameter.kind == Parameter::Kind::Choice && *number == std::round(*number))
        json[key] = int(*number);
    }
  }
  return json;
}

nlohmann::ordered_json toJson(const Settings& settings) {
  nlohmann::ordered_json json{{"sampler", keyOf(settings.sampler)}};
  for (const Option& option : options()) {
    const double value = option.get(settings);
    json[std::string(option.key)] =
        option.whole() ? nlohmann::ordered_json(int(value)) : nlohmann::ordered_json(value);
  }
  json["solver"] = keyOf(settings.solver);
  return json;
}

nlohmann::ordered_json toJson(const Prior& prior) {
  nlohmann::ordered_json json{{"prior", validUtf8(prior.name)}};
  if (const auto prediction = prior.source.prediction)
    json["prediction"] = kPredictionKeys.at(size_t(*prediction));
  if (const auto schedule = prior.source.schedule) json["schedule"] = kScheduleKeys.at(size_t(*schedule));
  return json;
}

nlohmann::ordered_json toJson(const Recipe& recipe) {
  auto json = toJson(recipe.op, recipe.noise);
  json.update(toJson(recipe.settings));
  json.update(toJson(recipe.prior));
  for (const Option& option : options())
    if (!option.appliesTo(recipe.settings.sampler)) json.erase(std::string(option.key));
  return json;
}

void requireResultSuffix(const std::filesystem::path& file) {
  if (suffixOf(file) != "npy" && !hasImageSuffix(file))
    throw UsageError(text("Cannot tell a format from the name ", file.string(),
                          ". End it in .png, .jpg, .tif, .webp, .bmp or .npy."));
}

void saveResult(const std::filesystem::path& file, const Image& image, const Recipe& recipe) {
  saveResult(file, image,
             SavedRecipe{recipe, suffixOf(file) == "npy" ? "" : sha256Of(recipe.prior), DCTS_VERSION});
}

void saveResult(const std::filesystem::path& file, const Image& image, const SavedRecipe& saved) {
  requireResultSuffix(file);
  if (!image.finite()) throw Error("The result holds NaN or infinite values, so it was not saved.");
  if (suffixOf(file) == "npy") return writeAtomically(file, encodeNpy(toArray(image)));
  writeImage(file, toQImage(image), notesOf(saved));
}

}  // namespace dcts
