// Regular path queries over the kinds of edges, written as SPARQL property paths:
// `assign*/^store/(load|call)+`. Host only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/core/span.hpp>
#include <vyre/graph/detail/path_automaton.hpp>

namespace vyre::graph {

/// The sizes past which a path expression is refused.
namespace path_limits {
inline constexpr std::size_t bytes = std::size_t{1} << 16;
inline constexpr std::size_t nesting = 100;
/// Names in the expression. Alternatives that are single steps in one direction count as one.
inline constexpr std::size_t steps = 1024;
}  // namespace path_limits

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
  path_query(std::string_view expression, span<const named_kind> kinds);

  path_query(std::string_view expression, std::initializer_list<named_kind> kinds)
      : path_query{expression, span<const named_kind>{kinds.begin(), kinds.size()}} {}

  /// For the library's own use.
  [[nodiscard]] const detail::path_automaton& automaton() const { return automaton_; }

 private:
  detail::path_automaton automaton_;
};

/// The names in `expression`, each once, in order of appearance: the kinds that need a mask.
[[nodiscard]] std::vector<std::string> kinds_in_path(std::string_view expression);

/// `name` as an expression must have it: as `<name>` if it is empty, starts with `<` or `!`, or
/// holds a space or any of `/^&|()*+?`. There, a `\` goes before a `>` or `\` that would be
/// misread.
[[nodiscard]] std::string path_name(std::string_view name);

namespace detail {

struct name_use {
  std::string name;
  std::size_t column;
  /// 0 for a step. Names that are excluded together, in one direction, share another number.
  std::size_t negated_set = 0;
};

struct path_names {
  std::vector<name_use> uses;  ///< In order of appearance.
  bool negates;                ///< Whether there is a negated set, even an empty one.
};

[[nodiscard]] path_names names_in_path(std::string_view expression);

}  // namespace detail
}  // namespace vyre::graph
