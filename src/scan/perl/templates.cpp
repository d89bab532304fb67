// From the templates of `replace` to their parts: some text, and then perhaps a group.
#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/scan/detail/tables/perl_tables.hpp>

#include "automata/condition.hpp"

namespace vyre::scan::detail::perl {
namespace {

class template_reader {
 public:
  template_reader(std::string_view source, const rule_source& rule)
      : source_{source}, rest_{source}, rule_{rule} {}

  void append_to(std::vector<template_part>& parts, std::vector<std::uint8_t>& text) {
    while (!rest_.empty()) {
      template_part& part = parts.emplace_back(template_part{text.size(), 0, absent});
      const std::size_t plain = std::min(rest_.find('$'), rest_.size());
      const bool is_doubled = rest_.substr(plain).starts_with("$$");
      part.size = plain + (is_doubled ? 1 : 0);
      text.insert(text.end(), rest_.begin(), rest_.begin() + part.size);
      rest_.remove_prefix(plain + (is_doubled ? 2 : 0));
      if (!is_doubled && !rest_.empty()) part.group = read_group();
    }
  }

 private:
  static bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
  static bool is_word(char byte) {
    return automata::kind_of(static_cast<unsigned char>(byte)) == automata::kinds::word;
  }

  /// From the `$`.
  std::uint32_t read_group() {
    column_ = source_.size() - rest_.size() + 1;
    rest_.remove_prefix(1);
    const std::string_view name = read_name();
    if (name.empty()) refuse("a $ names no group", "write $1, ${name}, or $$ for a dollar sign");
    const std::vector<std::string>& names = rule_.group_names;
    std::size_t number = std::ranges::find(names, name) - names.begin() + 1;
    if (std::ranges::all_of(name, is_digit)) std::from_chars(name.begin(), name.end(), number);
    if (number > names.size()) {
      refuse("the rule has no group " + vyre::detail::in_quotes(name),
             "name one that it has, and end a name with braces, as in ${year}x");
    }
    return static_cast<std::uint32_t>(number);
  }

  std::string_view read_name() {
    const bool is_braced = rest_.starts_with('{');
    if (is_braced) rest_.remove_prefix(1);
    const bool is_number = !rest_.empty() && is_digit(rest_[0]);
    const std::size_t size =
        is_braced ? rest_.find('}')
                  : std::ranges::find_if_not(rest_, is_number ? is_digit : is_word) - rest_.begin();
    if (size == std::string_view::npos) refuse("the brace is never closed", "add }");
    const std::string_view name = rest_.substr(0, size);
    rest_.remove_prefix(size + (is_braced ? 1 : 0));
    return name;
  }

  [[noreturn]] void refuse(const std::string& cause, std::string_view remedy) const {
    throw error{errc::syntax,
                "the template of " + rule_.name + ", column " + std::to_string(column_), cause,
                remedy}
        .at_item(rule_.index);
  }

  std::string_view source_;
  std::string_view rest_;
  const rule_source& rule_;
  std::size_t column_ = 0;
};

}  // namespace

compiled_templates write_templates(const compiled_code& code,
                                   std::span<const std::string> templates, uploader device) {
  if (templates.size() != 1 && templates.size() != code.sources.size()) {
    throw error{errc::invalid_argument, "replace",
                "there are " + std::to_string(templates.size()) + " templates for " +
                    std::to_string(code.sources.size()) + " rules",
                "give one for each rule, or one for all"};
  }
  std::vector<std::uint64_t> first_parts{0};
  std::vector<template_part> parts;
  std::vector<std::uint8_t> text;
  for (const rule_source& rule : code.sources) {
    template_reader{templates[templates.size() == 1 ? 0 : rule.index], rule}.append_to(parts, text);
    first_parts.push_back(parts.size());
  }
  compiled_templates out;
  out.tables = {out.memory.keep(device, first_parts), out.memory.keep(device, parts),
                out.memory.keep(device, text)};
  out.read_groups = std::ranges::any_of(
      parts, [](const template_part& each) { return each.group != 0 && each.group != absent; });
  return out;
}

}  // namespace vyre::scan::detail::perl
