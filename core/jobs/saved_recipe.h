#pragma once

// A recipe as pictures and projects keep it (docs/files.md). Failures are thrown as Error, or by the JSON
// library for a missing or mistyped entry.

#include <QImage>

#include "io/image_file.h"
#include "jobs/result_file.h"

namespace dcts {

struct SavedRecipe {
  Recipe recipe;  ///< once read back, its prior has no file, and its task may lack its pattern
  std::string priorSha256;
  std::string version;                        ///< of the program that ran it
  std::vector<std::string> unknownKeys = {};  ///< settings that were read, but that this version lacks
};

/// Without the pattern.
nlohmann::ordered_json toJson(const SavedRecipe& saved);
SavedRecipe savedRecipeFrom(const nlohmann::ordered_json& stored);

/// Reads what toJson(Settings) wrote. A setting that is absent is younger than the file, and gets its
/// default.
Settings settingsFrom(const nlohmann::ordered_json& json);
/// The parameters of any tasks that toJson(OperatorSpec, double) wrote.
ParameterValues valuesFrom(const nlohmann::ordered_json& json);
/// Reads what toJson(OperatorSpec, double) wrote, less σ_y.
OperatorSpec operatorFrom(const nlohmann::ordered_json& json);
/// Reads what toJson(Prior) wrote. It has no file.
Prior priorFrom(const nlohmann::ordered_json& json);

/// The texts of a picture that was made by `saved`, with its pattern.
Notes notesOf(const SavedRecipe& saved);
/// Nothing if the picture carries no recipe for one face. Throws only Error.
std::optional<SavedRecipe> recipeIn(const QImage& picture);

/// As saveResult() of a Recipe, for a run whose prior or version may not be today's.
void saveResult(const std::filesystem::path& file, const Image& image, const SavedRecipe& saved);

}  // namespace dcts
