#include "jobs/saved_recipe.h"

#include <algorithm>

#include "engine/formats/json.h"
#include "jobs/migration.h"
#include "jobs/pattern.h"
#include "jobs/picture_notes.h"

namespace dcts {
namespace {

/// A JPEG comment holds less than 64 KB.
constexpr qsizetype kLongestNote = 60'000;

std::string patternNoteKey(const Parameter& parameter, qsizetype piece) {
  return text(kPatternNote, parameter.key, piece == 0 ? "" : text('-', piece + 1));
}

template <class Choice, size_t Count>
std::optional<Choice> choiceIn(const nlohmann::ordered_json& json, const char* key,
                               const std::array<std::string_view, Count>& words) {
  if (!json.contains(key)) return {};
  const auto found = std::ranges::find(words, json[key].get<std::string>());
  if (found == words.end()) throw Error(text("There is no ", key, " ", json[key].dump(), "."));
  return Choice(found - words.begin());
}

/// Nothing if the picture carries none.
std::optional<Image> patternInNotes(const Parameter& parameter, const QImage& picture) {
  QString base64;
  for (qsizetype piece = 0; base64.size() == piece * kLongestNote; ++piece)
    base64 += picture.text(QString::fromStdString(patternNoteKey(parameter, piece)));
  if (base64.isEmpty()) return {};
  return unpackPattern(parameter, QByteArray::fromBase64(base64.toLatin1()).toStdString());
}

}  // namespace

Settings settingsFrom(const nlohmann::ordered_json& json) {
  Settings settings;
  for (const Option& option : options())
    option.set(settings, json.value(std::string(option.key), option.get(settings)));
  if (json.contains("solver")) settings.solver = solverNamed(json["solver"].get<std::string>());
  if (json.contains("sampler")) settings.sampler = samplerNamed(json["sampler"].get<std::string>());
  return settings;
}

ParameterValues valuesFrom(const nlohmann::ordered_json& json) {
  ParameterValues values;
  for (const Parameter* parameter : allParameters()) {
    const auto entry = json.find(std::string(parameter->key));
    if (parameter->isPattern() || entry == json.end()) continue;
    values[entry.key()] =
        entry->is_array() ? ParameterValue(entry->get<std::array<double, 3>>()) : entry->get<double>();
  }
  validate(values, json.at("noise").get<double>());
  return values;
}

OperatorSpec operatorFrom(const nlohmann::ordered_json& json) {
  return operatorOf(taskNamed(json.at("task").get<std::string>()), valuesFrom(json));
}

Prior priorFrom(const nlohmann::ordered_json& json) {
  Prior prior{json.at("prior").get<std::string>(),
              {{},
               choiceIn<Prediction>(json, "prediction", kPredictionKeys),
               choiceIn<Schedule>(json, "schedule", kScheduleKeys)}};
  prior.catalogued = isCatalogued(prior.name);
  return prior;
}

nlohmann::ordered_json toJson(const SavedRecipe& saved) {
  nlohmann::ordered_json json{{"format", getFormatVersion(DocumentType::Recipe)},
                              {"version", saved.version},
                              {"settings", toJson(saved.recipe)},
                              {"prior-sha256", saved.priorSha256}};
  const Settings& settings = saved.recipe.settings;
  for (const Option& option : options())
    if (!option.appliesTo(settings.sampler) && option.get(settings) != option.get({}))
      json["unread-settings"][std::string(option.key)] = option.get(settings);
  const Origin& origin = saved.recipe.origin;
  for (const auto& [key, value] : {std::pair("input", origin.input),
                                   {"measurement-sha256", origin.measurementSha256},
                                   {"original-sha256", origin.originalSha256}})
    if (!value.empty()) json[key] = value;
  if (origin.noiseSeed) json["noise-seed"] = *origin.noiseSeed;
  return json;
}

SavedRecipe savedRecipeFrom(const nlohmann::ordered_json& stored) {
  const auto json = migrateDocument(DocumentType::Recipe, stored);
  auto settings = json.at("settings");
  settings.update(json.value("unread-settings", nlohmann::ordered_json::object()));
  Origin origin{json.value("input", ""), json.value("measurement-sha256", ""),
                json.value("original-sha256", "")};
  if (json.contains("noise-seed")) origin.noiseSeed = json["noise-seed"].get<int>();
  SavedRecipe saved{{operatorFrom(settings), settings.at("noise").get<double>(), settingsFrom(settings),
                     priorFrom(settings), origin},
                    json.at("prior-sha256").get<std::string>(),
                    json.at("version").get<std::string>()};
  auto known = toJson(saved.recipe);
  known.update(toJson(saved.recipe.settings));
  for (const auto& entry : settings.items())
    if (!known.contains(entry.key())) saved.unknownKeys.push_back(entry.key());
  return saved;
}

Notes notesOf(const SavedRecipe& saved) {
  Notes notes{
      {kSoftwareNote, kSoftware},
      {kRecipeNote, toJson(saved).dump(-1, ' ', true, nlohmann::ordered_json::error_handler_t::replace)}};
  const OperatorSpec& op = saved.recipe.op;
  const Image* pattern = patternOf(op);
  if (pattern == nullptr) return notes;
  const Parameter& parameter = *infoOf(op.task).pattern();
  const QByteArray base64 = QByteArray::fromStdString(packPattern(parameter, *pattern)).toBase64();
  for (qsizetype start = 0; start < base64.size(); start += kLongestNote)
    notes[patternNoteKey(parameter, start / kLongestNote)] = base64.mid(start, kLongestNote).toStdString();
  return notes;
}

std::optional<SavedRecipe> recipeIn(const QImage& picture) try {
  const QString note = picture.text(kRecipeNote);
  if (note.isEmpty() || picture.size() != QSize(kFaceSide, kFaceSide)) return {};
  SavedRecipe saved = savedRecipeFrom(parseJson<nlohmann::ordered_json>(note.toStdString()));
  OperatorSpec& op = saved.recipe.op;
  if (const Parameter* parameter = infoOf(op.task).pattern())
    if (const auto pattern = patternInNotes(*parameter, picture)) parameter->set(op.values, *pattern);
  validate(op.values, saved.recipe.noise);
  return saved;
} catch (const nlohmann::json::exception&) {
  throw Error(text("The picture's \"", kRecipeNote, "\" text is damaged."));
}

}  // namespace dcts
