// Options by the kind of value that they take, each with its own message for a bad one.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <vyre/core/error.hpp>

#include "options/verbatim.hpp"

namespace vyre::cli {

/// An option whose value is one of a few words. The first is the default.
template <class Value>
void add_choice(CLI::App& app, const std::string& name, Value& value, const std::string& help,
                const std::vector<std::pair<std::string_view, Value>>& choices) {
  std::vector<std::string_view> words;
  words.reserve(choices.size());
  for (const auto& choice : choices) words.push_back(choice.first);
  const auto choose = [=, &value](const std::string& word) {
    const auto found = std::ranges::find(words, word);
    if (found == words.end()) {
      throw error{errc::invalid_argument, name, fmt::format("'{}' is not a choice", unmarked(word)),
                  fmt::format("use one of {}", fmt::join(words, ", "))};
    }
    value = choices[found - words.begin()].second;
  };
  app.add_option_function<std::string>(name, choose,
                                       fmt::format("{} (default: {})", help, words.front()))
      ->type_name(fmt::to_string(fmt::join(words, "|")))
      ->take_last();
}

/// An option whose value is a decimal number from `least` to `most`.
template <class Number, class Value>
void add_number(CLI::App& app, const std::string& name, Value& value, const std::string& help,
                Number least, Number most) {
  const auto set = [=, &value](const std::string& text) {
    Number number{};
    const char* const end = text.data() + text.size();
    const auto [rest, failure] = std::from_chars(text.data(), end, number);
    if (failure != std::errc{} || rest != end || number < least || number > most) {
      throw error{errc::invalid_argument, name, fmt::format("'{}' is not allowed", unmarked(text)),
                  fmt::format("give a whole number from {} to {}", least, most)};
    }
    value = number;
  };
  app.add_option_function<std::string>(name, set, help)->type_name("N")->take_last();
}

/// An option or operand whose value is taken as typed.
template <class Text>
CLI::Option* add_text(CLI::App& app, const std::string& name, Text& value, const char* type,
                      const std::string& help) {
  const auto set = [&value](const std::string& text) { value = unmarked(text); };
  return app.add_option_function<std::string>(name, set, help)->type_name(type);
}

/// An option whose value is a number from 0 to 1. What `share` holds is the default.
inline void add_share(CLI::App& app, const std::string& name, double& share, const char* help) {
  const auto set = [name, &share](const std::string& text) {
    const char* const end = text.data() + text.size();
    const auto [rest, failure] = std::from_chars(text.data(), end, share);
    if (failure == std::errc{} && rest == end && share >= 0 && share <= 1) return;
    throw error{errc::invalid_argument, name, fmt::format("'{}' is not allowed", unmarked(text)),
                "give a number from 0 to 1, such as 0.25"};
  };
  app.add_option_function<std::string>(name, set, fmt::format("{} (default: {})", help, share))
      ->type_name("X")
      ->take_last();
}

}  // namespace vyre::cli
