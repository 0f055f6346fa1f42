#pragma once

// The format versions of stored documents, and the steps from each version to the next.

#include <nlohmann/json_fwd.hpp>

namespace dcts {

enum class DocumentType { Project, Recipe, MeasurementNote, MeasurementArchive, Evaluation, BatchRecord };

/// Returns the value of "format" that this release writes.
int getFormatVersion(DocumentType type);

/// Returns `document` in the current format. Every reader calls this before it parses. Throws Error if its
/// "format" is newer or invalid, and a JSON exception if an entry is missing or has the wrong type.
nlohmann::ordered_json migrateDocument(DocumentType type, nlohmann::ordered_json document);

}  // namespace dcts
