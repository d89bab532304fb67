#include "io/tables/edge_builder.hpp"

#include <algorithm>
#include <utility>

#include "core/huge_pages.hpp"

namespace vyre::io::detail {

edge_builder::edge_builder(const table_file& file, bool has_kinds)
    : has_kinds_{has_kinds}, two_threads_{file.options.two_threads} {
  const std::size_t most = file.text.lines().most_left();
  vyre::detail::reserve_huge(edges_.sources, most);
  vyre::detail::reserve_huge(edges_.targets, most);
  if (has_kinds) vyre::detail::reserve_huge(edges_.kinds, most);
  const std::size_t room = std::min(most + 1, edges_at_once);
  for (batch* each : {&gathered_, &handed_}) {
    each->ends.resize(2 * room);
    each->kinds.resize(has_kinds ? room : 0);
  }
}

edge_list edge_builder::finish() {
  hand_over(false);
  edges_.nodes = edges_.node_names.size();
  if (edges_.kind_names.size() == 1 && edges_.kind_names[0].empty()) {
    edges_.kinds = {};
    edges_.kind_names = {};
  }
  return std::move(edges_);
}

/// Starts to number the names that were gathered, once those before them are done.
void edge_builder::hand_over(bool in_background) {
  if (numbering_.valid()) numbering_.get();
  std::swap(gathered_, handed_);
  gathered_.size = 0;
  if (!in_background) return number_names();
  numbering_ = std::async([this] { number_names(); });
}

void edge_builder::number_names() {
  ids_.resize(2 * handed_.size);
  edges_.node_names.add({handed_.ends.data(), ids_.size()}, ids_);
  for (std::size_t index = 0; index < ids_.size(); index += 2) {
    edges_.sources.push_back(ids_[index]);
    edges_.targets.push_back(ids_[index + 1]);
  }
  ids_.resize(has_kinds_ ? handed_.size : 0);
  edges_.kind_names.add({handed_.kinds.data(), ids_.size()}, ids_);
  edges_.kinds.insert(edges_.kinds.end(), ids_.begin(), ids_.end());
}

void add_reverses(edge_list& edges, std::optional<std::uint32_t> only) {
  const std::size_t count = edges.sources.size();
  for (auto* column : {&edges.sources, &edges.targets, &edges.kinds}) {
    column->reserve(2 * column->size());
  }
  for (std::size_t edge = 0; edge < count; ++edge) {
    if (edges.sources[edge] == edges.targets[edge] || (only && edges.kinds[edge] != only)) continue;
    edges.sources.push_back(edges.targets[edge]);
    edges.targets.push_back(edges.sources[edge]);
    if (!edges.kinds.empty()) edges.kinds.push_back(edges.kinds[edge]);
  }
}

}  // namespace vyre::io::detail
