#include "jobs/migration.h"

#include <array>
#include <format>
#include <nlohmann/json.hpp>
#include <vector>

#include "base/error.h"

namespace dcts {
namespace {

using Document = nlohmann::ordered_json;

/// Format 1 cached an estimate of each face's degradation.
void removeEstimates(Document& plan) {
  for (Document& face : plan.at("faces")) face.erase("estimate");
}

void migrateProjectFrom1(Document& project) {
  if (Document& parts = project.at("parts"); parts.contains("photo"))
    removeEstimates(parts["photo"].at("plan"));
}

/// A record in format 1 does not store the plan before the user's corrections. It is rebuilt from the batch's
/// options without faces, so that all faces count as corrected.
void migrateBatchRecordFrom1(Document& record) {
  removeEstimates(record.at("plan"));
  Document basePlan = record["plan"];
  if (record.at("corrected").get<bool>()) {
    basePlan.update(record.at("asked"));
    basePlan["faces"] = Document::array();
  }
  record["base-plan"] = std::move(basePlan);
}

struct DocumentFormat {
  std::string_view name;
  std::vector<void (*)(Document&)> steps;  ///< steps[i] migrates from format i + 1
};

const DocumentFormat& getDocumentFormat(DocumentType type) {
  static const std::array<DocumentFormat, 6> kFormats{{{"project", {migrateProjectFrom1}},
                                                       {"recipe", {}},
                                                       {"measurement", {}},
                                                       {"archive", {}},
                                                       {"evaluation", {}},
                                                       {"batch record", {migrateBatchRecordFrom1}}}};
  return kFormats.at(size_t(type));
}

}  // namespace

int getFormatVersion(DocumentType type) {
  return int(getDocumentFormat(type).steps.size()) + 1;
}

Document migrateDocument(DocumentType type, Document document) {
  const auto& [name, steps] = getDocumentFormat(type);
  const auto version = document.at("format").get<double>();
  const int currentVersion = getFormatVersion(type);
  if (version > currentVersion)
    throw Error(
        std::format("The {} has the newer format {}, and this version reads up to format {}. Open it "
                    "with a newer DCTS Studio.",
                    name, version, currentVersion));
  if (version < 1 || version != int(version))
    throw Error(std::format("The {}'s format must be a positive integer, got {}.", name, version));
  for (auto i = size_t(version) - 1; i < steps.size(); ++i) steps[i](document);
  document["format"] = currentVersion;
  return document;
}

}  // namespace dcts
