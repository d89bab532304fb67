// A rewrite as data, on the host: two patterns over operators and variables, and its conditions.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <vyre/egraph/view.hpp>

namespace vyre::egraph {

/// The most operators and uses of variables in one pattern.
inline constexpr unsigned max_pattern_size = 128;
/// The most of those, and of conditions, in all the conditions of a rewrite.
inline constexpr unsigned max_conditions_size = 1024;

struct pattern_node {
  std::uint32_t symbol = 0;  ///< An operator, or the index of a variable.
  std::uint32_t arity = 0;
  bool is_variable = false;

  friend bool operator==(const pattern_node&, const pattern_node&) = default;
};

/// A tree, with each node before its children.
using pattern = std::vector<pattern_node>;
/// A pattern without variables. It may have any size.
using term = pattern;

/// A guard as data. It is about the e-graph as the iteration found it, pruned nodes included.
struct condition {
  enum class kind : std::uint8_t {
    is_constant,  ///< The operand's class has a constant.
    is_symbol,    ///< It has a leaf that is no constant.
    equal,        ///< The two operands are present, in one class.
    less,         ///< Each of the two is a number's leaf, or a variable whose class has a number.
    at_most,      ///< Likewise.
    negation,     ///< Of its one part.
    any,          ///< Of its parts.
  };

  kind test = kind::equal;
  std::vector<pattern> operands{};
  std::vector<condition> parts{};
};

/// Wherever `left` matches, `right` is added to the matched class. `left` may use a variable
/// several times, or be a variable alone, which matches each class that has a node.
struct rewrite {
  std::string name;
  pattern left;
  pattern right;
  std::vector<std::string> variables;  ///< Their names, for guards and messages.
  /// All must hold. An `equal` that is no part of another may bind more variables, and each way to
  /// bind them is a match.
  std::vector<condition> conditions{};
  /// Whether it is the rewrite before it, from right to left. A proof then cites that one.
  bool is_reverse = false;
};

}  // namespace vyre::egraph
