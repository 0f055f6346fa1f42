#include "engine/parameter.h"

#include <algorithm>

#include "base/error.h"

namespace dcts {

const ParameterValue& Parameter::in(const ParameterValues& values) const {
  const auto found = values.find(key);
  return found != values.end() ? found->second : standard;
}

const Parameter::Drawing* Parameter::drawingIn(const ParameterValues& values) const {
  for (const Drawing& drawing : drawings)
    if (in(values) == ParameterValue(std::string(drawing.key))) return &drawing;
  return nullptr;
}

int Parameter::choiceIn(const ParameterValues& values) const {
  for (size_t i = 0; i < choices.size(); ++i)
    if (choices[i].value == in(values)) return int(i);
  return -1;
}

void Parameter::set(ParameterValues& values, ParameterValue value) const {
  if (value == standard)
    values.erase(std::string(key));
  else
    values.insert_or_assign(std::string(key), std::move(value));
}

void Parameter::validate(const ParameterValue& value) const {
  if (const Image* pattern = std::get_if<Image>(&value); pattern != nullptr && isPattern())
    return kind == Kind::Kernel ? validateKernel(*pattern) : validateMask(*pattern);
  if (value.index() != standard.index())
    throw UsageError(text("The value of ", key, " is of the wrong kind."));
  if (rule != nullptr) return rule(value);
  const ParameterValues alone{{std::string(key), value}};
  const double* number = std::get_if<double>(&value);
  const std::string given = number != nullptr ? text(", not ", *number, ".") : ".";
  if (kind == Kind::Number && !(*number >= min && *number <= max))
    throw UsageError(text(label, " must lie between ", min, " and ", max, given));
  if (kind == Kind::Choice && choiceIn(alone) < 0)
    throw UsageError(text("The ", key, " must be ", listOfKeys(choices), given));
  if (isPattern() && drawingIn(alone) == nullptr)
    throw UsageError(text("A drawn ", key, " must be ", listOfKeys(drawings), given));
}

}  // namespace dcts
