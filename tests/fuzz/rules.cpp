// Parts: a rules file, and the options `i` and `F`. The rules must come back from a file of
// numbered ones, and a refused file must leave the list as it was.
#include <cstddef>
#include <string>
#include <string_view>

#include <vyre/io/rule_list.hpp>

#include "harness.hpp"

namespace vyre::fuzz {
namespace {

std::string as_numbered(const io::rule_list& list) {
  std::string text;
  for (const scan::rule& rule : list.rules()) {
    text += std::to_string(rule.id) + ":/" + rule.pattern + '/' + rule.flags + " # \n";
  }
  return text;
}

/// Each line of a file of numbered rules stands for itself.
std::string read_line_by_line(std::string_view text) {
  io::rule_list list;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n') + 1);
    list.add_file(std::string{line}, file);
    text.remove_prefix(line.size());
  }
  return as_numbered(list);
}

}  // namespace

bool test_input(std::string_view input) {
  const std::string_view rules = take_part(input);
  const io::rule_options options{.caseless = input.find('i') != std::string_view::npos,
                                 .fixed_strings = input.find('F') != std::string_view::npos};
  check_reader(rules, [&](const std::string& text) {
    io::rule_list list{options};
    try {
      list.add_file(text, file);
    } catch (const error&) {
      require(list.rules().empty() && list.warnings().empty());
      throw;
    }
    std::string numbered = as_numbered(list);
    io::rule_list again;
    accepted([&] { again.add_file(numbered, file); });
    require_equal(as_numbered(again), numbered);
    require_equal(accepted([&] { return read_line_by_line(numbered); }), numbered);

    list.add_pattern("plain", "-e");
    for (std::size_t index = 0; index < list.rules().size(); ++index) {
      numbered += list.origin(index);
    }
    for (const std::string& warning : list.warnings()) {
      check_message_on_line(warning, text);
      numbered += warning;
    }
    return numbered;
  });
  return true;
}

}  // namespace vyre::fuzz
