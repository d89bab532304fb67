// Regular path queries over the kinds of edges, written as SPARQL property paths:
// `assign*/^store/(load|call)+`. Host only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/core/detail/interner.hpp>
#include <vyre/core/detail/spelling.hpp>
#include <vyre/core/error.hpp>
#include <vyre/core/span.hpp>
#include <vyre/graph/path_automaton.hpp>
#include <vyre/graph/path_parser.hpp>
#include <vyre/graph/path_positions.hpp>
#include <vyre/regex/pattern_error.hpp>

namespace vyre::graph {

/// A name for the edges whose kinds meet `mask`, which may have any number of bits.
struct named_kind {
  std::string_view name;
  std::uint64_t mask = 0;
};

/// A compiled path expression. It is immutable, and can be shared between threads and searchers.
///
/// From the tightest binding: `( )`; `p*`, `p+`, `p?`; `^p`, which is p walked backwards; `p/q`;
/// `p|q`. Spaces between them mean nothing. `path_name` tells how a name is written.
///
/// `!a`, `!^a` and `!(a|^b)` are single steps, along an edge with any bit that those names lack.
class path_query {
 public:
  /// Keeps neither argument. Errors give the column, in bytes from 1.
  path_query(std::string_view expression, span<const named_kind> kinds) {
    const auto mask_of = [&](std::string_view name, detail::name_use use) {
      for (const named_kind& kind : kinds) {
        if (kind.name == name) return kind.mask;
      }
      vyre::detail::close_spellings close{name};
      for (const named_kind& kind : kinds) close.consider(kind.name);
      throw regex::detail::pattern_error{errc::invalid_argument, use.column,
                                         "no kind is named " + vyre::detail::in_quotes(name),
                                         close.remedy()};
    };
    try {
      automaton_ =
          detail::path_positions{detail::path_parser{expression, mask_of}.parse()}.automaton();
    } catch (const regex::detail::pattern_error& refusal) {
      throw refusal.within("path");
    }
  }

  path_query(std::string_view expression, std::initializer_list<named_kind> kinds)
      : path_query{expression, span<const named_kind>{kinds.begin(), kinds.size()}} {}

  /// For the library's own use.
  [[nodiscard]] const detail::path_automaton& automaton() const { return automaton_; }

 private:
  detail::path_automaton automaton_;
};

/// The names in `expression`, each once, in order of appearance: the kinds that need a mask.
[[nodiscard]] inline std::vector<std::string> kinds_in_path(std::string_view expression) {
  std::vector<std::string> names;
  vyre::detail::basic_interner<char> seen;
  const auto note = [&](const std::string& name, detail::name_use /*use*/) {
    if (seen.intern(name) == names.size()) names.push_back(name);
    return std::uint64_t{0};
  };
  try {
    detail::path_parser{expression, note}.parse();
  } catch (const regex::detail::pattern_error& refusal) {
    throw refusal.within("path");
  }
  return names;
}

/// `name` as an expression must have it: as `<name>` if it is empty, starts with `<` or `!`, or
/// holds a space or any of `/^&|()*+?`. There, a `\` goes before a `>` or `\` that would be
/// misread.
[[nodiscard]] inline std::string path_name(std::string_view name) {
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
