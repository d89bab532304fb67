#include "options/verbatim.hpp"

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace vyre::cli {
namespace {

bool takes_pattern(std::string_view option) {
  return option == "--regexp" || option == "--replace" ||
         (option.starts_with('-') && option.ends_with('e') &&
          option.find_first_not_of("acEFHilLnoPqrRUvwx", 1) == option.size() - 1);
}

bool takes_name(std::string_view option) {
  return option == "--from" || option == "--to" || option == "--kinds" || option == "--path" ||
         option == "--columns" || option == "--example-columns" || option == "--target" ||
         option == "--include" || option == "--exclude" || option == "--exclude-dir" ||
         option == "--head" || option == "--replace";
}

}  // namespace

std::vector<std::string> mark_verbatim(std::span<const char* const> arguments) {
  std::vector<std::string> marked;
  bool only_operands = false;
  bool is_pattern = false;
  bool is_name = false;
  for (const std::string_view argument : arguments) {
    const bool is_text = only_operands || is_pattern || (is_name && !argument.starts_with("--"));
    const std::size_t equals = argument.find('=');
    is_pattern = !is_text && takes_pattern(argument);
    is_name = !is_text && takes_name(argument);
    if (!is_text && argument == "--") {
      only_operands = true;
    } else if (is_text || argument.find_first_of("[{+%\x01") == 0) {
      marked.push_back(verbatim_mark + std::string{argument});
    } else if (equals != std::string_view::npos && takes_name(argument.substr(0, equals))) {
      marked.push_back(std::string{argument}.insert(equals + 1, 1, verbatim_mark));
    } else if (argument.starts_with("--") && equals == argument.size() - 1) {
      marked.push_back(std::string{argument} + verbatim_mark);  // Or it takes the next argument.
    } else {
      marked.emplace_back(argument);
    }
  }
  std::ranges::reverse(marked);
  return marked;
}

std::string unmarked(const std::string& argument) {
  return argument.substr(argument.starts_with(verbatim_mark) ? 1 : 0);
}

}  // namespace vyre::cli
