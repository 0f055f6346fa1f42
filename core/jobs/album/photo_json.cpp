#include "jobs/album/photo_json.h"

#include <nlohmann/json.hpp>
#include <numbers>

namespace dcts {
namespace {

using PhotoJson = nlohmann::ordered_json;

constexpr std::array<std::string_view, 4> kShakeKeys{"none", "straight", "drawn", "file"};

constexpr const char* kDetailKey = "detail-level";  // "detail" is a metric

constexpr double kFarthestPlace = 1e6;

double numberWithin(double value, double min, double max) {
  if (!(value >= min && value <= max))
    throw Error(text("A face's plan has ", value, " where ", min, " to ", max, " is due."));
  return value;
}

PhotoJson pointsJson(const FacePoints& points) {
  return {points.leftEye.x,  points.leftEye.y, points.rightEye.x,
          points.rightEye.y, points.mouth.x,   points.mouth.y};
}

FacePoints pointsFrom(const PhotoJson& json) {
  const auto at = json.get<std::array<double, 6>>();
  for (const double place : at) numberWithin(place, -kFarthestPlace, kFarthestPlace);
  return {{at[0], at[1]}, {at[2], at[3]}, {at[4], at[5]}};
}

PhotoJson shakeJson(const Shake& shake) {
  return {{"kind", kShakeKeys.at(size_t(shake.kind))},
          {"length", shake.length},
          {"degrees", shake.degrees},
          {"width", shake.kernel.width},
          {"kernel", shake.kernel.values}};
}

Shake shakeFrom(const PhotoJson& json) {
  Shake shake{enumNamed<Shake::Kind>(kShakeKeys, json.at("kind")), {}, json.at("length"), json.at("degrees")};
  const auto values = json.at("kernel").get<std::vector<float>>();
  if (values.empty()) return shake;
  const int width = json.at("width");
  if (width < 1 || values.size() % width != 0) throw Error("A shake's kernel is damaged.");
  shake.kernel = Image(1, int(values.size()) / width, width);
  shake.kernel.values = values;
  validateKernel(shake.kernel);
  return shake;
}

PhotoJson hintsJson(std::span<const ColourHint> hints) {
  PhotoJson json = PhotoJson::array();
  for (const ColourHint& hint : hints)
    json.push_back({{"x", hint.place.x}, {"y", hint.place.y}, {"radius", hint.radius}, {"rgb", hint.rgb}});
  return json;
}

/// Each is its radius, then x and y of each place on its path.
PhotoJson strokesJson(std::span<const Stroke> strokes) {
  PhotoJson json;
  for (const Stroke& stroke : strokes) {
    std::vector numbers{stroke.radius};
    for (const Spot& spot : stroke.path) numbers.insert(numbers.end(), {spot.x, spot.y});
    json.push_back(numbers);
  }
  return json;
}

Stroke strokeFrom(const std::vector<double>& numbers) {
  if (numbers.size() % 2 == 0 || numbers[0] < 0 ||
      std::ranges::any_of(numbers, [](double value) { return std::abs(value) > kFarthestPlace; }))
    throw Error("A scratch is damaged.");
  Stroke stroke{numbers[0], {}};
  for (size_t i = 1; i < numbers.size(); i += 2) stroke.path.push_back({numbers[i], numbers[i + 1]});
  return stroke;
}

PhotoJson choicesJson(const PhotoOptions& options, const SamplingChoice& sampling) {
  PhotoJson json{{"strength", options.strength},
                 {"enlarge", options.enlargement},
                 {"colorize", options.colorize},
                 {"correct-fading", options.correctFading},
                 {"preset", sampling.presetName.value_or(kPresets.front())},
                 {kDetailKey, options.detail}};
  if (!options.network.empty()) json["network"] = options.network.string();
  if (sampling.sampler) json["sampler"] = keyOf(*sampling.sampler);
  if (sampling.solver) json["solver"] = keyOf(*sampling.solver);
  for (const auto& [key, value] : sampling.overrides) json[std::string(key)] = value;
  return json;
}

SamplingChoice samplingFrom(const PhotoJson& json) {
  SamplingChoice sampling;
  if (const auto index = enumNamed<size_t>(kPresets, json.at("preset")); index > 0)
    sampling.presetName = kPresets.at(index);
  if (json.contains("sampler")) sampling.sampler = samplerNamed(json["sampler"].get<std::string>());
  if (json.contains("solver")) sampling.solver = solverNamed(json["solver"].get<std::string>());
  for (const Option& option : options())
    if (const std::string key(option.key); json.contains(key)) {
      Settings checked;
      option.set(checked, sampling.overrides[option.key] = json[key]);
    }
  return sampling;
}

PhotoJson facePlanJson(const FacePlan& face) {
  PhotoJson json{{"points", pointsJson(face.points)},
                 {"confidence", face.confidence},
                 {"selected", face.selected},
                 {"seed", face.seed},
                 {"hints", hintsJson(face.hints)}};
  if (face.shake.kind != Shake::Kind::None) json["shake"] = shakeJson(face.shake);
  if (!face.scratches.empty()) json["scratches"] = strokesJson(face.scratches);
  for (const DegradationField& field : kDegradationFields)
    if (const auto& given = face.*field.given) json[std::string(field.key)] = *given;
  return json;
}

FacePlan facePlanFrom(const PhotoJson& json) {
  FacePlan face{pointsFrom(json.at("points")), json.at("confidence")};
  frameOf(face.points);
  face.selected = json.at("selected");
  face.seed = json.at("seed");
  for (const auto& hint : json.at("hints"))
    face.hints.push_back({{numberWithin(hint.at("x"), -kFarthestPlace, kFarthestPlace),
                           numberWithin(hint.at("y"), -kFarthestPlace, kFarthestPlace)},
                          numberWithin(hint.at("radius"), 0, kFarthestPlace),
                          hint.at("rgb").get<std::array<uint8_t, 3>>()});
  for (const auto& stroke : json.value("scratches", PhotoJson::array()))
    face.scratches.push_back(strokeFrom(stroke.get<std::vector<double>>()));
  if (json.contains("shake")) face.shake = shakeFrom(json["shake"]);
  for (const DegradationField& field : kDegradationFields)
    if (const std::string key(field.key); json.contains(key))
      face.*field.given = numberWithin(json[key], field.min, field.max);
  return face;
}

}  // namespace

PhotoJson photoSettingsJson(const PhotoOptions& options, const SamplingChoice& sampling, const Prior& prior) {
  PhotoJson json = choicesJson(options, sampling);
  json.update(toJson(prior));
  return json;
}

PhotoJson toJson(const PhotoWishes& wishes, const Prior& prior) {
  PhotoJson json = photoSettingsJson(wishes.options, wishes.sampling, prior);
  json["prior-sha256"] = sha256Of(prior);
  // Defaults that are newer than the key's format stay out of it, so that finished batches are not rerun.
  if (wishes.options.detail == kDefaultDetail) json.erase(kDetailKey);
  if (!wishes.options.network.empty()) json["network"] = sha256Of(findNetwork(wishes.options));
  if (wishes.tone) json["tone"] = kToneKeys.at(size_t(*wishes.tone));
  if (wishes.shake.kind != Shake::Kind::None) json["shake"] = shakeJson(wishes.shake);
  for (const FacePoints& points : wishes.added) json["add-face"].push_back(pointsJson(points));
  for (const int number : wishes.skipped) json["skip-face"].push_back(number);
  for (const FaceWish& wish : wishes.changes) json["adjust"].push_back({wish.face, wish.key, wish.value});
  if (!wishes.hints.empty()) json["hint"] = hintsJson(wishes.hints);
  if (!wishes.scratches.empty()) json["scratches"] = strokesJson(wishes.scratches);
  return json;
}

PhotoOptions photoOptionsFrom(const PhotoJson& json) {
  const PhotoOptions options{{},
                             json.at("colorize"),
                             json.at("strength"),
                             json.at("enlarge"),
                             json.at("correct-fading"),
                             numberWithin(json.value(kDetailKey, kDefaultDetail), 0, 1),
                             json.value("network", "")};
  if (options.strength < 0 || options.strength > 1 ||
      std::ranges::count(kEnlargements, options.enlargement) == 0)
    throw Error("The strength or the enlargement is out of range.");
  return options;
}

PhotoJson toJson(const PhotoPlan& plan) {
  const PhotoColour& colour = plan.options.colour;
  PhotoJson json = choicesJson(plan.options, plan.sampling);
  json.update({{"tone", kToneKeys.at(size_t(colour.tone))},
               {"black", colour.black},
               {"white", colour.white},
               {"faces", PhotoJson::array()}});
  for (const FacePlan& face : plan.faces) json["faces"].push_back(facePlanJson(face));
  return json;
}

PhotoPlan photoPlanFrom(const PhotoJson& json) {
  PhotoPlan plan{photoOptionsFrom(json), samplingFrom(json)};
  plan.options.colour = {enumNamed<Tone>(kToneKeys, json.at("tone")),
                         json.at("black").get<std::array<double, 3>>(),
                         json.at("white").get<std::array<double, 3>>()};
  for (const auto& face : json.at("faces")) plan.faces.push_back(facePlanFrom(face));
  return plan;
}

PhotoJson toJson(std::span<const FaceResult> faces) {
  PhotoJson list = PhotoJson::array();
  for (const FaceResult& result : faces) {
    const RestoredFace& restored = result.restored;
    const FaceFrame frame = frameOf(restored.face.points);
    PhotoJson json{{"face", list.size() + 1},
                   {"outcome", kFaceOutcomeKeys.at(size_t(restored.outcome))},
                   {"points", pointsJson(restored.face.points)},
                   {"centre", {frame.centre.x, frame.centre.y}},
                   {"side", frame.side},
                   {"degrees", frame.angle * 180 / std::numbers::pi},
                   {"confidence", restored.face.confidence}};
    for (const DegradationField& field : kDegradationFields)
      if (const auto& value = restored.face.degradation.*field.specified)
        json[std::string(field.key)] = *value;
    json.update({{"seed", restored.face.seed}, {"doubt", restored.doubt}});
    if (!restored.reason.empty()) json["warning"] = restored.reason;
    if (result.recipe) json["settings"] = toJson(*result.recipe);
    list.push_back(json);
  }
  return list;
}

std::vector<FaceResult> faceResultsFrom(const PhotoJson& json) {
  std::vector<FaceResult> faces;
  for (const auto& entry : json) {
    const PhotoFace face{.points = pointsFrom(entry.at("points")),
                         .confidence = entry.at("confidence"),
                         .seed = entry.at("seed")};
    faces.push_back({{face, enumNamed<FaceOutcome>(kFaceOutcomeKeys, entry.at("outcome")), entry.at("doubt"),
                      entry.value("warning", "")}});
  }
  return faces;
}

PhotoJson toJson(const PhotoReport& report, const Prior& prior) {
  PhotoJson line{{"input", report.input.string()},
                 {"output", nullptr},
                 {"status", kPhotoStatusKeys.at(size_t(report.status))}};
  if (report.status == PhotoStatus::Failed) line["error"] = report.error;
  if (report.output.empty()) return line;
  double seconds = 0;
  int calls = 0;
  for (const FaceResult& face : report.faces) {
    seconds += face.restored.seconds;
    calls += face.restored.denoiserCalls;
  }
  line.update({{"output", report.output.string()},
               {"seconds", seconds},
               {"denoiser_calls", calls},
               {"settings", photoSettingsJson(report.plan.options, report.plan.sampling, prior)},
               {"tone", kToneKeys.at(size_t(report.plan.options.colour.tone))},
               {"faces", toJson(std::span(report.faces))}});
  if (report.earlier) line["resumed"] = true;
  if (report.corrected) line["corrected"] = true;
  if (!report.losses.empty()) line["losses"] = report.losses;
  return line;
}

}  // namespace dcts
