// Patterns and conditions in an e-graph on the host, by trying every node at every place.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <vyre/egraph/rewrite.hpp>

#include "egraph/host_egraph.hpp"
#include "egraph/naive_constants.hpp"

namespace vyre::test {

using egraph::pattern;

struct naive_matching {
  const host_egraph& graph;
  std::vector<std::string>
      constants;  ///< For each operator its name if it is one, as far as any is.

  [[nodiscard]] std::string constant_of(const host_node& node) const {
    return node.children.empty() && node.op < constants.size() ? constants[node.op] : "";
  }

  [[nodiscard]] std::string constant_of(class_id id) const {
    for (const host_node& node : graph.nodes) {
      if (node.owner == id && !constant_of(node).empty()) return constant_of(node);
    }
    return {};
  }

  /// Every way to extend the `partial` bindings so that the pattern matches `owner`.
  [[nodiscard]] std::vector<numbers> match(const pattern& side, class_id owner,
                                           const std::vector<numbers>& partial,
                                           bool prunes = false) const {
    std::size_t index = 0;
    return match_at(side, index, owner, partial, prunes);
  }

  /// The extensions of `bound` under which all the conditions hold.
  [[nodiscard]] std::vector<numbers> satisfy(std::vector<egraph::condition> conditions,
                                             const numbers& bound) const {
    if (conditions.empty()) return {bound};
    const auto has_class = [&](const pattern& side) {
      return !side[0].is_variable || bound[side[0].symbol] != egraph::none;
    };
    auto next = std::ranges::find_if(conditions, [&](const egraph::condition& each) {
      return each.test == kind::equal && std::ranges::any_of(each.operands, has_class);
    });
    if (next == conditions.end()) next = conditions.begin();
    const egraph::condition first = *next;
    conditions.erase(next);
    std::vector<numbers> found;
    for (const numbers& way : ways(first, bound)) {
      for (const numbers& whole : satisfy(conditions, way)) found.push_back(whole);
    }
    return found;
  }

 private:
  using kind = egraph::condition::kind;

  std::vector<numbers> match_at(const pattern& side, std::size_t& index, class_id owner,
                                const std::vector<numbers>& partial, bool prunes) const {
    const egraph::pattern_node wanted = side[index++];
    const std::size_t first_child = index;
    for (std::uint64_t missing = wanted.arity; missing != 0; ++index)
      missing += std::uint64_t{side[index].arity} - 1;
    std::vector<numbers> found;
    if (wanted.is_variable) {
      for (numbers bound : partial) {
        if (bound[wanted.symbol] == egraph::none) bound[wanted.symbol] = owner;
        if (bound[wanted.symbol] == owner) found.push_back(bound);
      }
      return found;
    }
    for (const host_node& node : graph.nodes) {
      if (partial.empty() || node.owner != owner || node.op != wanted.symbol ||
          node.children.size() != wanted.arity ||
          (prunes && constant_of(node) != constant_of(owner)))
        continue;
      std::vector<numbers> ways = partial;
      std::size_t child_index = first_child;
      for (const class_id child : node.children)
        ways = match_at(side, child_index, child, ways, prunes);
      found.insert(found.end(), ways.begin(), ways.end());
    }
    return found;
  }

  [[nodiscard]] std::vector<numbers> ways(const egraph::condition& asked,
                                          const numbers& bound) const {
    if (asked.test != kind::equal) return std::vector<numbers>(holds(asked, bound) ? 1 : 0, bound);
    std::vector<numbers> found;
    for (class_id id = 0; id < graph.classes; ++id) {
      for (const numbers& way : match(asked.operands[1], id, match(asked.operands[0], id, {bound})))
        found.push_back(way);
    }
    return found;
  }

  [[nodiscard]] bool holds(const egraph::condition& asked, const numbers& bound) const {
    const auto part_holds = [&](const egraph::condition& part) {
      return !ways(part, bound).empty();
    };
    if (asked.test == kind::negation) return !part_holds(asked.parts[0]);
    if (asked.test == kind::any) return std::ranges::any_of(asked.parts, part_holds);
    if (asked.test == kind::less || asked.test == kind::at_most) {
      std::vector<std::string> values;
      values.reserve(asked.operands.size());
      for (const pattern& side : asked.operands) {
        values.push_back(side[0].is_variable ? constant_of(bound[side[0].symbol])
                                             : constant_of({0, side[0].symbol, {}}));
      }
      return naive_fold(asked.test == kind::less ? egraph::meaning::lt : egraph::meaning::le,
                        values) == "true";
    }
    return std::ranges::any_of(graph.nodes, [&](const host_node& node) {
      return node.children.empty() &&
             constant_of(node).empty() == (asked.test == kind::is_symbol) &&
             !match(asked.operands[0], node.owner, {bound}).empty();
    });
  }
};

}  // namespace vyre::test
