#include "jobs/album/photo_correction.h"

#include "engine/formats/json.h"
#include "io/file.h"
#include "jobs/album/photo_json.h"
#include "jobs/migration.h"
#include "jobs/user_data.h"

namespace dcts {
namespace {

using PlanJson = nlohmann::ordered_json;

/// The hash keeps a checksum from an imported record inside the directory.
std::filesystem::path getCorrectionFile(const std::string& inputSha256) {
  return getOutputIndexDirectory() / "corrections" / (computeShortHash(inputSha256) + ".json");
}

/// Copies to `target` each entry that differs between `base` and `edited`, and erases each removed one.
void applyEdits(PlanJson& target, const PlanJson& base, const PlanJson& edited) {
  for (const auto& [key, value] : base.items())
    if (!edited.contains(key)) target.erase(key);
  for (const auto& [key, value] : edited.items())
    if (!base.contains(key) || base[key] != value) target[key] = value;
}

bool haveSameFaces(const PhotoPlan& first, const PhotoPlan& second) {
  if (first.faces.size() != second.faces.size()) return false;
  for (size_t i = 0; i < first.faces.size(); ++i)
    if (second.faceUnder(frameOf(first.faces[i].points).centre) != i) return false;
  return true;
}

}  // namespace

PhotoPlan PhotoCorrection::applyTo(const PhotoPlan& newPlan) const {
  const PlanJson base = toJson(basePlan), edited = toJson(plan), unedited = toJson(newPlan);
  PlanJson merged = unedited;
  applyEdits(merged, base, edited);
  if (haveSameFaces(basePlan, newPlan) && plan.faces.size() >= basePlan.faces.size()) {
    PlanJson& faces = merged["faces"] = edited["faces"];
    for (size_t i = 0; i < basePlan.faces.size(); ++i)
      applyEdits(faces[i] = unedited["faces"][i], base["faces"][i], edited["faces"][i]);
  }
  return photoPlanFrom(merged);
}

std::optional<PhotoCorrection> loadCorrection(const std::string& inputSha256) {
  const std::filesystem::path file = getCorrectionFile(inputSha256);
  if (std::error_code ignored; !exists(file, ignored)) return {};
  try {
    const auto json = migrateDocument(DocumentType::BatchRecord, parseJson<PlanJson>(readFile(file)));
    return PhotoCorrection{photoPlanFrom(json.at("base-plan")), photoPlanFrom(json.at("plan")),
                           json.at("written")};
  } catch (const std::exception& error) {
    throw Error(text("Cannot read its corrections. Delete ", file.string(), " to restore it without them. ",
                     shortened(error.what())));
  }
}

void storeCorrection(const std::string& inputSha256, const PhotoCorrection& correction) {
  const PlanJson json{{"format", getFormatVersion(DocumentType::BatchRecord)},
                      {"written", correction.writeTime},
                      {"base-plan", toJson(correction.basePlan)},
                      {"plan", toJson(correction.plan)}};
  writeIndexFile(getCorrectionFile(inputSha256),
                 json.dump(-1, ' ', false, PlanJson::error_handler_t::replace));
}

}  // namespace dcts
