#pragma once

// The keys of the text that saved pictures carry (docs/files.md).

namespace dcts {

inline constexpr const char* kSoftwareNote = "Software";
inline constexpr const char* kSoftware = "DCTS Studio " DCTS_VERSION;
inline constexpr const char* kRecipeNote = "dcts-recipe";
/// A pattern's key follows: "dcts-kernel".
inline constexpr const char* kPatternNote = "dcts-";
inline constexpr const char* kStepNote = "dcts-step";
inline constexpr const char* kMeasurementNote = "dcts-measurement";

}  // namespace dcts
