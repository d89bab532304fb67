#include "egraph/term_store.hpp"

#include <algorithm>

namespace vyre::egraph::detail {

term_id term_store::make(node_id top, std::span<const term_id> children) {
  key_.assign({top});
  key_.insert(key_.end(), children.begin(), children.end());
  const term_id id = terms_.intern(key_);
  if (id < shapes_of_terms_.size()) return id;
  const operator_id op = forest_.op(top);
  key_[0] = key_.size() == 1 ? leaf_for(op, canonical_) : op;
  std::uint64_t sum = 1;
  for (std::uint32_t& child : std::span{key_}.subspan(1)) {
    sum += size(child);
    child = shape(child);
  }
  if (shapes_of_terms_.emplace_back(shapes_.intern(key_)) == sizes_.size())
    sizes_.push_back(std::min(sum, max_proof_size + 1));
  return id;
}

term_id term_store::birth_of(node_id top) {
  std::vector<term_id> children;
  for (std::vector<node_id> open{top}; !open.empty();) {
    const node_id next = open.back();
    const std::size_t waiting = open.size();
    children.clear();
    for (const node_id child : forest_.children(next)) {
      const auto known = births_.find(child);
      known != births_.end() ? children.push_back(known->second) : open.push_back(child);
    }
    if (open.size() != waiting) continue;
    births_[next] = make(next, children);
    open.pop_back();
  }
  return births_[top];
}

void term_store::append(term_id id, term& nodes) const {
  for (std::vector<shape_id> open{shape(id)}; !open.empty();) {
    const std::span<const std::uint32_t> key = shapes_[open.back()];
    open.pop_back();
    nodes.push_back({key[0], static_cast<std::uint32_t>(key.size() - 1)});
    open.insert(open.end(), key.rbegin(), key.rend() - 1);
  }
}

}  // namespace vyre::egraph::detail
