#include <vyre/graph/path_query.hpp>

#include <utility>

#include <vyre/core/detail/interner.hpp>

#include "graph/path_positions.hpp"

namespace vyre::graph {

path_query::path_query(std::string_view expression, span<const named_kind> kinds) {
  const auto mask_of = [&](const detail::name_use& use) {
    for (const named_kind& kind : kinds) {
      if (kind.name == use.name) return kind.mask;
    }
    vyre::detail::close_spellings close{use.name};
    for (const named_kind& kind : kinds) close.consider(kind.name);
    throw automata::pattern_error{errc::invalid_argument, use.column,
                                  "no kind is named " + vyre::detail::in_quotes(use.name),
                                  close.remedy()};
  };
  try {
    automaton_ =
        detail::path_positions{detail::path_parser{expression, mask_of}.parse()}.automaton();
  } catch (const automata::pattern_error& refusal) {
    throw refusal.within("path");
  }
}

detail::path_names detail::names_in_path(std::string_view expression) {
  std::vector<name_use> uses;
  path_parser parser{expression, [&](name_use use) {
                       uses.push_back(std::move(use));
                       return std::uint64_t{0};
                     }};
  try {
    parser.parse();
  } catch (const automata::pattern_error& refusal) {
    throw refusal.within("path");
  }
  return {std::move(uses), parser.negates()};
}

std::vector<std::string> kinds_in_path(std::string_view expression) {
  std::vector<std::string> names;
  vyre::detail::basic_interner<char> seen;
  for (const detail::name_use& use : detail::names_in_path(expression).uses) {
    if (seen.intern(use.name) == names.size()) names.push_back(use.name);
  }
  return names;
}

std::string path_name(std::string_view name) {
  bool bare = !name.empty() && name[0] != '<' && name[0] != '!';
  for (const char each : name) bare = bare && !detail::ends_path_name(each);
  if (bare) return std::string{name};

  std::string written{"<"};
  for (std::size_t index = 0; index < name.size(); ++index) {
    const char next = index + 1 < name.size() ? name[index + 1] : '>';
    const bool closes = name[index] == '>' && detail::ends_path_name(next);
    const bool escapes = name[index] == '\\' && (next == '>' || next == '\\');
    if (closes || escapes) written += '\\';
    written += name[index];
  }
  return written + '>';
}

}  // namespace vyre::graph
