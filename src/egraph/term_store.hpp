// The terms of a proof under way. Each place in one stands for a node of the history, and its
// children for nodes in the classes of that node's children.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include <vyre/core/detail/interner.hpp>

#include "egraph/proof_forest.hpp"

namespace vyre::egraph::detail {

using term_id = std::uint32_t;
/// Terms that are written alike have one shape.
using shape_id = std::uint32_t;

/// `canonical` is that of a `constant_table`, or empty.
inline operator_id leaf_for(operator_id op, std::span<const operator_id> canonical) {
  return op < canonical.size() && canonical[op] != none ? canonical[op] : op;
}

class term_store {
 public:
  term_store(const proof_forest& forest, std::span<const operator_id> canonical)
      : forest_{forest}, canonical_{canonical} {}

  [[nodiscard]] node_id node(term_id id) const { return terms_[id][0]; }
  [[nodiscard]] shape_id shape(term_id id) const { return shapes_of_terms_[id]; }
  /// Valid until the next term is made.
  [[nodiscard]] std::span<const term_id> children(term_id id) const {
    return terms_[id].subspan(1);
  }

  term_id make(node_id top, std::span<const term_id> children);
  /// The term for which the node was added.
  term_id birth_of(node_id top);

  /// Its operators, or more than `max_proof_size`.
  [[nodiscard]] std::uint64_t size(term_id id) const { return sizes_[shape(id)]; }
  void append(term_id id, term& nodes) const;

 private:
  const proof_forest& forest_;
  std::span<const operator_id> canonical_;
  interner terms_;   ///< A node, and terms.
  interner shapes_;  ///< An operator, and shapes.
  std::vector<shape_id> shapes_of_terms_;
  std::vector<std::uint64_t> sizes_;  ///< For each shape.
  std::unordered_map<node_id, term_id> births_;
  std::vector<std::uint32_t> key_;
};

}  // namespace vyre::egraph::detail
