#include <vyre/egraph/detail/saturation/program.hpp>

#include <algorithm>
#include <string>
#include <utility>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/core/error.hpp>

namespace vyre::egraph::detail {
namespace {

struct open_node {
  std::size_t index;  ///< In the pattern.
  place owner;
};

void require_of(bool holds, const rewrite& source, const std::string& cause, const char* remedy,
                errc code = errc::invalid_argument) {
  if (!holds) throw error{code, "rewrite " + in_quotes(source.name), cause, remedy};
}

void require_tree(program& out, const rewrite& source, const std::vector<pattern_node>& side) {
  require_of(
      side.size() <= max_pattern_size, source,
      "a side has more than " + std::to_string(max_pattern_size) + " operators and variables",
      "split the rewrite", errc::limit_exceeded);
  std::uint64_t missing = 1;
  bool is_tree = true;
  for (const pattern_node& node : side) {
    is_tree = is_tree && missing != 0 && !(node.is_variable && node.arity != 0);
    missing += std::uint64_t{node.arity} - 1;
    require_of(node.symbol < (node.is_variable ? source.variables.size() : max_ids), source,
               "symbol " + std::to_string(node.symbol) + " is out of range",
               "name every variable in `variables`, and keep operators below 2^31 - 1");
    if (!node.is_variable) out.operator_count = std::max(out.operator_count, node.symbol + 1);
  }
  require_of(is_tree && missing == 0, source, "a side is not one tree",
             "list each node before its children, and give variables none");
}

/// The index after the subtree at `index`.
std::size_t after_subtree(const std::vector<pattern_node>& side, std::size_t index) {
  for (std::uint64_t missing = 1; missing != 0; ++index)
    missing += std::uint64_t{side[index].arity} - 1;
  return index;
}

place known_first_child(const std::vector<pattern_node>& left, std::size_t index,
                        const place* bound) {
  return left[index].arity != 0 && left[index + 1].is_variable ? bound[left[index + 1].symbol]
                                                               : place{};
}

/// Takes next the node that should let fewest rows through: a leaf, then one whose first child is
/// known, then the oldest.
void add_atoms(program& out, const std::vector<pattern_node>& left, place* bound) {
  if (left[0].is_variable) {
    bound[left[0].symbol] = {0, place::own_class};
    return out.atoms.push_back({none, 0, {}, {}, 0, 0});
  }
  std::vector<open_node> open{{0, {}}};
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
              static_cast<std::uint32_t>(out.equalities.size()),
              0};
    std::size_t index = next.index + 1;
    for (std::uint16_t child = 0; child < static_cast<std::uint16_t>(made.arity);
         ++child, index = after_subtree(left, index)) {
      if (!left[index].is_variable) {
        open.push_back({index, {depth, child}});
      } else if (place& first_use = bound[left[index].symbol]; first_use.exists()) {
        out.equalities.push_back({child, first_use});
      } else {
        first_use = {depth, child};
      }
    }
    made.end_equality = static_cast<std::uint32_t>(out.equalities.size());
    out.atoms.push_back(made);
  }
}

/// Returns the index after the subtree. `max_pattern_size` bounds the recursion.
std::size_t add_instructions(program& out, const std::vector<pattern_node>& right,
                             std::size_t index, const place* bound) {
  const pattern_node node = right[index++];
  for (std::uint32_t child = 0; child < node.arity; ++child)
    index = add_instructions(out, right, index, bound);
  out.instructions.push_back(
      {node.is_variable ? bound[node.symbol] : place{}, node.symbol, node.arity});
  return index;
}

void add_rule(program& out, const rewrite& source) {
  require_tree(out, source, source.left);
  require_tree(out, source, source.right);
  rule made{static_cast<std::uint32_t>(out.atoms.size()),
            0,
            static_cast<std::uint32_t>(out.instructions.size()),
            static_cast<std::uint32_t>(source.right.size()),
            static_cast<std::uint32_t>(out.variables.size()),
            static_cast<std::uint32_t>(source.variables.size())};
  out.variables.resize(out.variables.size() + source.variables.size());
  place* const bound = out.variables.data() + made.first_variable;
  add_atoms(out, source.left, bound);
  made.atoms = static_cast<std::uint32_t>(out.atoms.size()) - made.first_atom;

  for (const pattern_node& node : source.right) {
    if (!node.is_variable || bound[node.symbol].exists()) continue;
    require_of(false, source,
               "the left side does not bind " + in_quotes(source.variables[node.symbol]),
               "use it on the left, or drop it from the right");
  }
  add_instructions(out, source.right, 0, bound);
  out.rules.push_back(made);
  out.most_atoms = std::max(out.most_atoms, made.atoms);
  out.most_instructions = std::max(out.most_instructions, made.instructions);
}

}  // namespace

program::program(span<const rewrite> rewrites) {
  for (std::size_t index = 0; index < rewrites.size(); ++index) {
    try {
      add_rule(*this, rewrites[index]);
    } catch (const error& refusal) {
      throw refusal.at_item(index);
    }
  }
}

}  // namespace vyre::egraph::detail
