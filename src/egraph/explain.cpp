#include <vyre/egraph/explain.hpp>

#include <utility>

#include <vyre/core/detail/interner.hpp>
#include <vyre/egraph/detail/analysis/constant_table.hpp>

#include "egraph/proof_forest.hpp"
#include "egraph/prover.hpp"
#include "egraph/rewrite_checks.hpp"
#include "egraph/term_store.hpp"

namespace vyre::egraph {

struct explainer::state {
  using node_id = detail::node_id;

  state(detail::host_history copy, name_table& names) : past{std::move(copy)}, operators{names} {
    update_constants();
    std::vector<std::uint32_t> key;
    for (const node_id node : past.of_rows) {
      const std::span<const node_id> children = forest.children(node);
      key.assign(
          {children.empty() ? detail::leaf_for(forest.op(node), canonical) : forest.op(node)});
      for (const node_id child : children) key.push_back(forest.class_of(child));
      if (rows.intern(key) == nodes_of_rows.size()) nodes_of_rows.push_back(node);
    }
  }

  /// A term may spell a constant in a way that is new.
  void update_constants() {
    if (past.has_constants && canonical.size() != operators.size())
      canonical = detail::constant_table{operators}.canonical();
  }

  /// Or `none`, if it is not present.
  detail::term_id find(const term& nodes, detail::term_store& terms) {
    std::vector<detail::term_id> finished;
    std::vector<std::uint32_t> key;
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
      const std::vector<detail::term_id> children{finished.rbegin(),
                                                  finished.rbegin() + node->arity};
      key.assign({children.empty() ? detail::leaf_for(node->symbol, canonical) : node->symbol});
      for (const detail::term_id child : children)
        key.push_back(forest.class_of(terms.node(child)));
      const std::uint32_t row = rows.find(key);
      if (row == detail::interner::absent) return none;
      finished.resize(finished.size() - node->arity);
      finished.push_back(terms.make(forest.oldest_like(nodes_of_rows[row]), children));
    }
    return finished[0];
  }

  detail::host_history past;
  name_table& operators;
  detail::proof_forest forest{past};
  std::vector<operator_id> canonical;  ///< Empty without constants.
  detail::interner rows;               ///< An operator, and classes.
  std::vector<node_id> nodes_of_rows;
};

explainer::explainer(detail::host_history copy, name_table& operators)
    : state_{std::make_unique<state>(std::move(copy), operators)} {}

explainer::explainer(explainer&&) noexcept = default;
explainer& explainer::operator=(explainer&&) noexcept = default;
explainer::~explainer() = default;

std::optional<proof> explainer::explain(const term& left, const term& right) {
  detail::require_term(left, "left");
  detail::require_term(right, "right");
  state_->update_constants();
  detail::proof_forest& forest = state_->forest;
  detail::term_store terms{forest, state_->canonical};
  const detail::term_id one = state_->find(left, terms);
  const detail::term_id other = state_->find(right, terms);
  if (one == none || other == none ||
      forest.class_of(terms.node(one)) != forest.class_of(terms.node(other)))
    return std::nullopt;
  return detail::prove(forest, terms, state_->past.rewrites, one, other);
}

}  // namespace vyre::egraph
