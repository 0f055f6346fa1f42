#pragma once

// What the commands share in declaring flags.

#include <CLI/CLI.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace dcts {

template <class T>
using Choices = std::vector<std::pair<std::string, T>>;

/// What a T or an optional T holds.
template <class T>
struct Chosen {
  using Type = T;
};
template <class T>
struct Chosen<std::optional<T>> {
  using Type = T;
};

/// A flag that takes one of some words, and calls `take` with what that word stands for.
template <class T, class Take>
CLI::Option* addChoiceFunction(CLI::App& command, const std::string& flag, const Take& take,
                               const Choices<T>& choices, const std::string& help) {
  std::vector<std::string> words;
  for (const auto& choice : choices) words.push_back(choice.first);
  const auto choose = [take, choices](const std::string& word) {
    take(std::ranges::find(choices, word, [](const auto& choice) { return choice.first; })->second);
  };
  return command.add_option_function<std::string>(flag, choose, help)
      ->check(CLI::IsMember(words).description(""))
      ->type_name(CLI::detail::join(words, "|"));
}

/// The same, setting `value`.
template <class T>
CLI::Option* addChoice(CLI::App& command, const std::string& flag, T& value,
                       const Choices<typename Chosen<T>::Type>& choices, const std::string& help) {
  return addChoiceFunction(command, flag, [&value](const auto& chosen) { value = chosen; }, choices, help);
}

/// For keys that stand in the order of T's values.
template <class T, class Keys>
Choices<T> choicesOf(const Keys& keys) {
  Choices<T> choices;
  for (const auto& key : keys) choices.emplace_back(key, T(choices.size()));
  return choices;
}

}  // namespace dcts
