// Turns edges between names into an `edge_list`. Names are numbered in batches, by a second thread
// if one is allowed, while the reader goes on with the text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <future>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/core/detail/huge_pages.hpp>
#include <vyre/io/edge_list.hpp>

#include "io/tables/table_file.hpp"

namespace vyre::io::detail {

/// The names must outlive it.
class edge_builder {
 public:
  /// Makes room for an edge on each line.
  edge_builder(const table_file& file, bool has_kinds)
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

  /// An empty kind is none.
  void add(std::string_view from, std::string_view to, std::string_view kind) {
    gathered_.ends[2 * gathered_.size] = from;
    gathered_.ends[(2 * gathered_.size) + 1] = to;
    if (has_kinds_) gathered_.kinds[gathered_.size] = kind;
    if (2 * ++gathered_.size == gathered_.ends.size()) hand_over(two_threads_);
  }

  edge_list finish() {
    hand_over(false);
    edges_.nodes = edges_.node_names.size();
    if (edges_.kind_names.size() == 1 && edges_.kind_names[0].empty()) {
      edges_.kinds = {};
      edges_.kind_names = {};
    }
    return std::move(edges_);
  }

 private:
  static constexpr std::size_t edges_at_once = std::size_t{1} << 15U;

  struct batch {
    std::vector<std::string_view> ends;  ///< From and to in turn.
    std::vector<std::string_view> kinds;
    std::size_t size = 0;  ///< In edges.
  };

  /// Starts to number the names that were gathered, once those before them are done.
  void hand_over(bool in_background) {
    if (numbering_.valid()) numbering_.get();
    std::swap(gathered_, handed_);
    gathered_.size = 0;
    if (!in_background) return number_names();
    numbering_ = std::async([this] { number_names(); });
  }

  void number_names() {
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

  // The thread that numbers has these three, and no cache line of those that follow.
  edge_list edges_;
  batch handed_;
  std::vector<std::uint32_t> ids_;
  alignas(64) batch gathered_;
  bool has_kinds_;
  bool two_threads_;
  std::future<void> numbering_;  // Last, so that it is waited for first.
};

/// Appends the reverse of each edge that is no loop; with `only`, of each edge of that kind.
inline void add_reverses(edge_list& edges, std::optional<std::uint32_t> only = {}) {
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
