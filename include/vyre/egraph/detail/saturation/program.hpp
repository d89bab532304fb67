// Rewrites as tables for the device. A left side becomes a chain of atoms, one for each operator,
// in the order in which a join binds them. A right side becomes a program for a stack.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/detail/spelling.hpp>
#include <vyre/core/error.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/core/span.hpp>
#include <vyre/egraph/rewrite.hpp>
#include <vyre/egraph/view.hpp>

namespace vyre::egraph::detail {

using vyre::detail::lean_vector;

/// Where a match holds a class: in a child of one atom's row, or as that row's own.
struct place {
  static constexpr std::uint16_t own_class = UINT16_MAX;
  static constexpr std::uint16_t nowhere = UINT16_MAX;

  std::uint16_t atom = nowhere;
  std::uint16_t child = own_class;

  [[nodiscard]] VYRE_HOST_DEVICE bool exists() const { return atom != nowhere; }
};

/// A child that repeats a variable.
struct equality {
  std::uint32_t child;
  place first_use;
};

struct atom {
  operator_id op;  ///< `none` for a variable alone, which takes one row of each class.
  std::uint32_t arity;
  place owner;        ///< The class to look in; nowhere for the root.
  place first_child;  ///< What it must be, if an earlier atom has settled that.
  std::uint32_t first_equality;
  std::uint32_t end_equality;
};

/// Pushes a variable's class, or replaces `arity` classes by that of a node over them.
struct instruction {
  place variable;
  operator_id op;
  std::uint32_t arity;
};

struct rule {
  std::uint32_t first_atom;
  std::uint32_t atoms;
  std::uint32_t first_instruction;
  std::uint32_t instructions;
  std::uint32_t first_variable;
  std::uint32_t variables;
};

class program {
 public:
  lean_vector<rule> rules;
  lean_vector<atom> atoms;
  lean_vector<equality> equalities;
  lean_vector<instruction> instructions;
  lean_vector<place> variables;
  std::uint32_t operator_count = 0;
  // The most of any rule.
  std::uint32_t most_atoms = 0;
  std::uint32_t most_instructions = 0;

  explicit program(span<const rewrite> rewrites) {
    for (std::size_t index = 0; index < rewrites.size(); ++index) {
      try {
        add(rewrites[index]);
      } catch (const error& refusal) {
        throw refusal.at_item(index);
      }
    }
  }

 private:
  struct open_node {
    std::size_t index;  ///< In the pattern.
    place owner;
  };

  static void require(bool holds, const rewrite& source, const std::string& cause,
                      const char* remedy, errc code = errc::invalid_argument) {
    if (!holds) throw error{code, "rewrite " + vyre::detail::in_quotes(source.name), cause, remedy};
  }

  void require_tree(const rewrite& source, const std::vector<pattern_node>& side) {
    require(side.size() <= max_pattern_size, source,
            "a side has more than " + std::to_string(max_pattern_size) + " operators and variables",
            "split the rewrite", errc::limit_exceeded);
    std::uint64_t missing = 1;
    bool is_tree = true;
    for (const pattern_node& node : side) {
      is_tree = is_tree && missing != 0 && !(node.is_variable && node.arity != 0);
      missing += std::uint64_t{node.arity} - 1;
      require(node.symbol < (node.is_variable ? source.variables.size() : max_ids), source,
              "symbol " + std::to_string(node.symbol) + " is out of range",
              "name every variable in `variables`, and keep operators below 2^31 - 1");
      if (!node.is_variable) operator_count = vyre::detail::max(operator_count, node.symbol + 1);
    }
    require(is_tree && missing == 0, source, "a side is not one tree",
            "list each node before its children, and give variables none");
  }

  /// The index after the subtree at `index`.
  static std::size_t skip(const std::vector<pattern_node>& side, std::size_t index) {
    for (std::uint64_t missing = 1; missing != 0; ++index)
      missing += std::uint64_t{side[index].arity} - 1;
    return index;
  }

  void add(const rewrite& source) {
    require_tree(source, source.left);
    require_tree(source, source.right);
    rule made{static_cast<std::uint32_t>(atoms.size()),
              0,
              static_cast<std::uint32_t>(instructions.size()),
              static_cast<std::uint32_t>(source.right.size()),
              static_cast<std::uint32_t>(variables.size()),
              static_cast<std::uint32_t>(source.variables.size())};
    variables.resize(variables.size() + source.variables.size());
    place* const bound = variables.data() + made.first_variable;
    add_atoms(source.left, bound);
    made.atoms = static_cast<std::uint32_t>(atoms.size()) - made.first_atom;

    for (const pattern_node& node : source.right) {
      if (!node.is_variable || bound[node.symbol].exists()) continue;
      require(
          false, source,
          "the left side does not bind " + vyre::detail::in_quotes(source.variables[node.symbol]),
          "use it on the left, or drop it from the right");
    }
    add_instructions(source.right, 0, bound);
    rules.push_back(made);
    most_atoms = vyre::detail::max(most_atoms, made.atoms);
    most_instructions = vyre::detail::max(most_instructions, made.instructions);
  }

  static place known_first_child(const std::vector<pattern_node>& left, std::size_t index,
                                 const place* bound) {
    return left[index].arity != 0 && left[index + 1].is_variable ? bound[left[index + 1].symbol]
                                                                 : place{};
  }

  /// Takes next the node that should let fewest rows through: a leaf, then one whose first child is
  /// known, then the oldest.
  void add_atoms(const std::vector<pattern_node>& left, place* bound) {
    if (left[0].is_variable) {
      bound[left[0].symbol] = {0, place::own_class};
      return atoms.push_back({none, 0, {}, {}, 0, 0});
    }
    lean_vector<open_node> open{{0, {}}};
    const auto promise = [&](const open_node& node) {
      return left[node.index].arity == 0                           ? 2
             : known_first_child(left, node.index, bound).exists() ? 1
                                                                   : 0;
    };
    for (std::size_t taken = 0; taken < open.size(); ++taken) {
      const auto depth = static_cast<std::uint16_t>(taken);
      for (std::size_t later = depth + 1; later < open.size(); ++later) {
        if (promise(open[later]) > promise(open[depth])) std::swap(open[later], open[depth]);
      }
      const open_node next = open[depth];
      atom made{left[next.index].symbol,
                left[next.index].arity,
                next.owner,
                known_first_child(left, next.index, bound),
                static_cast<std::uint32_t>(equalities.size()),
                0};
      std::size_t index = next.index + 1;
      for (std::uint16_t child = 0; child < static_cast<std::uint16_t>(made.arity);
           ++child, index = skip(left, index)) {
        if (!left[index].is_variable) {
          open.push_back({index, {depth, child}});
        } else if (place& first_use = bound[left[index].symbol]; first_use.exists()) {
          equalities.push_back({child, first_use});
        } else {
          first_use = {depth, child};
        }
      }
      made.end_equality = static_cast<std::uint32_t>(equalities.size());
      atoms.push_back(made);
    }
  }

  /// Returns the index after the subtree. `max_pattern_size` bounds the recursion.
  std::size_t add_instructions(const std::vector<pattern_node>& right, std::size_t index,
                               const place* bound) {
    const pattern_node node = right[index++];
    for (std::uint32_t child = 0; child < node.arity; ++child)
      index = add_instructions(right, index, bound);
    instructions.push_back(
        {node.is_variable ? bound[node.symbol] : place{}, node.symbol, node.arity});
    return index;
  }
};

}  // namespace vyre::egraph::detail
