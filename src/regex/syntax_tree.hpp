// A pattern as it was written, with its groups, its lazy repeats and the order of its alternatives.
// It is parsed once, and then lowered to an expression for each use and each encoding of the text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <vyre/core/detail/interner.hpp>

#include "automata/expression.hpp"
#include "regex/syntax_modes.hpp"

namespace vyre::regex {

/// The distinct sets of characters of many patterns. One class can have hundreds of intervals.
using set_pool = detail::basic_interner<automata::interval>;

namespace syntax {

// With `utf8` these are code points, and otherwise bytes.
struct character {
  std::uint32_t value;
  bool utf8;
};

/// A `character_set`, by numbers in the pool.
struct set {
  std::uint32_t members;
  std::uint32_t whole_characters;
  bool takes_lone_bytes;
  bool utf8;
};

/// One that means the same in every encoding.
struct anchor {
  automata::condition when;
};

/// The end of a line that is a subject of its own, and so has lost its LF or CRLF.
struct line_end {};

struct word_edge {
  enum class kind : std::uint8_t { either, neither, start, end, start_half, end_half };
  kind which;
  bool unicode;
};

struct sequence {
  std::uint32_t items;
};

struct alternation {
  std::uint32_t branches;
};

struct repeat {
  automata::repeat_bounds bounds;
};

struct group {
  std::uint32_t number;  ///< From 1.
};

// No automaton is made of a tree with one of the last three.

struct lookaround {
  bool behind;
  bool negated;
  std::uint32_t column;
};

/// A possessive repeat is one too.
struct atomic_group {};

struct backreference {
  std::uint32_t number;
  bool caseless;
  bool utf8;
};

using node = std::variant<character, set, anchor, line_end, word_edge, sequence, alternation,
                          repeat, group, lookaround, atomic_group, backreference>;

}  // namespace syntax

struct perl_construct {
  const char* name;
  std::size_t column;
};

struct syntax_tree {
  /// In postfix order: each node comes after its children, so no use needs recursion.
  std::vector<syntax::node> nodes;
  rule_flags flags;  ///< With the modes that hold at the pattern's beginning.
  /// By a group's number less one. It is empty for a group without a name.
  std::vector<std::string> group_names{};
  /// The first that Hyperscan lacks. Such a tree cannot be lowered.
  std::optional<perl_construct> perl_syntax{};

  void note_perl_syntax(const char* name, std::size_t column) {
    if (!perl_syntax) perl_syntax = {name, column};
  }

  [[nodiscard]] bool has_lazy_repeat() const {
    return std::ranges::any_of(nodes, [](const syntax::node& each) {
      const auto* repeat = std::get_if<syntax::repeat>(&each);
      return repeat != nullptr && repeat->bounds.lazy;
    });
  }
};

class character_encoding;

// Both throw `pattern_error`.

[[nodiscard]] syntax_tree parse(std::string_view text, rule_flags flags, set_pool& sets);

[[nodiscard]] automata::expression lower(const syntax_tree& tree, const set_pool& sets,
                                         character_encoding& encoding,
                                         automata::priorities order = automata::priorities::drop);

/// For a pattern without flag `V` that has an empty match which passes no assertion.
[[noreturn]] void refuse_vacuous();

}  // namespace vyre::regex
