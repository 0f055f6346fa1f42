#include "cli/operator_flags.h"

#include <iostream>

#include "base/error.h"
#include "common/flags.h"
#include "jobs/pattern.h"

namespace dcts {

void OperatorFlags::addTo(CLI::App& command, const std::string& noiseHelp) {
  Choices<Task> choices;
  for (const TaskInfo& info : tasks()) choices.emplace_back(info.key, info.task);
  addChoice(command, "--task", given.task, choices, "What was done to the face")->group(kGroup);
  command.add_option("--noise", given.noise, "σ_y, in the units of [-1, 1]. " + noiseHelp)->group(kGroup);
  for (const TaskInfo& info : tasks())
    for (const Parameter& parameter : info.parameters) {
      CLI::Option* flag =
          addParameter(command, parameter, text(info.key, ": ", parameter.help))->group(kGroup);
      if (parameter.kind == Parameter::Kind::Kernel)
        command
            .add_flag("--correlate", correlate,
                      text(info.key, ": The kernel was made for DPS or DAPS, so do not flip it"))
            ->needs(flag)
            ->group(kGroup);
    }
}

CLI::Option* OperatorFlags::addParameter(CLI::App& command, const Parameter& parameter,
                                         const std::string& help) {
  const std::string key(parameter.key), flag = "--" + key;
  const auto set = [this, key](const ParameterValue& value) { given.values[key] = value; };
  if (parameter.kind == Parameter::Kind::Number) return command.add_option_function<double>(flag, set, help);
  if (parameter.kind == Parameter::Kind::Choice) {
    Choices<ParameterValue> choices;
    for (const Parameter::Choice& choice : parameter.choices) choices.emplace_back(choice.key, choice.value);
    return addChoiceFunction(command, flag, set, choices, help);
  }
  const auto read = [this, set, &parameter](const std::string& word) {
    if (std::ranges::count(parameter.drawings, word, &Parameter::Drawing::key) > 0) return set(word);
    patternFiles[parameter.key] = word;
  };
  return command.add_option_function<std::string>(flag, read, help)->type_name("FILE");
}

std::vector<std::filesystem::path> OperatorFlags::filesReadWith(
    std::vector<std::filesystem::path> others) const {
  for (const auto& [key, file] : patternFiles) others.push_back(file);
  return others;
}

ImportChoices OperatorFlags::load() const {
  validate(given.values, given.noise.value_or(kDefaultNoise));
  ImportChoices choices = given;
  for (const TaskInfo& info : tasks())
    for (const Parameter& parameter : info.parameters) {
      const auto file = patternFiles.find(parameter.key);
      if (file != patternFiles.end())
        choices.values[std::string(parameter.key)] = loadPattern(parameter, file->second, kernelUse());
      if (choices.values.contains(parameter.key) && given.task.value_or(info.task) != info.task)
        std::cerr << "--" << parameter.key << " is ignored: only " << info.key << " uses it.\n";
    }
  return choices;
}

}  // namespace dcts
