#pragma once

#include <string_view>

#include "base/measurement.h"

namespace dcts {

/// One parameter of a task. Its flag, its controls and its entries in files all follow from this.
struct Parameter {
  enum class Kind {
    Number,
    Choice,
    Kernel,  ///< a pattern, as validateKernel() has it
    Mask,    ///< a pattern, as validateMask() has it
  };
  struct Choice {
    std::string_view key;
    std::string_view label;
    ParameterValue value;
  };
  /// A way to make a pattern where none is given. A seed gives the same one on every platform.
  struct Drawing {
    std::string_view key;
    std::string_view noun;    ///< "camera shake"
    std::string_view action;  ///< "New shake"
    Image (*draw)(int seed);
  };

  std::string_view key;  ///< the flag's name, which no other task's parameter has
  std::string_view label;
  std::string_view help;
  Kind kind;
  ParameterValue standard;  ///< for a pattern, the key of a drawing
  double min = 0;           ///< of a number
  double max = 0;
  std::vector<Choice> choices = {};
  bool inTaskName = false;  ///< whether the choice's label follows the task's: "Upscale 4×"
  std::vector<Drawing> drawings = {};
  std::string_view whyNeeded = {};  ///< a sentence for whoever brings a measurement without this pattern
  /// What an imported y tells of it, if anything.
  std::optional<ParameterValue> (*infer)(const Image& y, bool isPicture) = nullptr;
  /// In place of what its kind allows. Throws UsageError.
  void (*rule)(const ParameterValue& value) = nullptr;

  bool isPattern() const { return kind == Kind::Kernel || kind == Kind::Mask; }
  const ParameterValue& in(const ParameterValues& values) const;
  /// Null unless the pattern itself is there.
  const Image* patternIn(const ParameterValues& values) const { return std::get_if<Image>(&in(values)); }
  /// Null unless the pattern is yet to be drawn.
  const Drawing* drawingIn(const ParameterValues& values) const;
  /// -1 for a value that is none of the choices.
  int choiceIn(const ParameterValues& values) const;
  /// Leaves the standard value out, so that equal operators compare equal.
  void set(ParameterValues& values, ParameterValue value) const;
  /// Throws UsageError for a value out of range, and Error for an unusable pattern.
  void validate(const ParameterValue& value) const;
};

/// "a, b or c".
template <class Entries>
std::string listOfKeys(const Entries& entries) {
  std::string list;
  for (const auto& entry : entries)
    list.append(list.empty() ? "" : &entry == &entries.back() ? " or " : ", ").append(entry.key);
  return list;
}

}  // namespace dcts
