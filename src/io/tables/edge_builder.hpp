// Turns edges between names into an `edge_list`. Names are numbered in batches, by a second thread
// if one is allowed, while the reader goes on with the text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <future>
#include <optional>
#include <string_view>
#include <vector>

#include <vyre/io/edge_list.hpp>

#include "io/tables/table_file.hpp"

namespace vyre::io::detail {

/// The names must outlive it.
class edge_builder {
 public:
  /// Makes room for an edge on each line.
  edge_builder(const table_file& file, bool has_kinds);

  /// An empty kind is none.
  void add(std::string_view from, std::string_view to, std::string_view kind) {
    gathered_.ends[2 * gathered_.size] = from;
    gathered_.ends[(2 * gathered_.size) + 1] = to;
    if (has_kinds_) gathered_.kinds[gathered_.size] = kind;
    if (2 * ++gathered_.size == gathered_.ends.size()) hand_over(two_threads_);
  }

  edge_list finish();

 private:
  static constexpr std::size_t edges_at_once = std::size_t{1} << 15U;

  struct batch {
    std::vector<std::string_view> ends;  ///< From and to in turn.
    std::vector<std::string_view> kinds;
    std::size_t size = 0;  ///< In edges.
  };

  void hand_over(bool in_background);
  void number_names();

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
void add_reverses(edge_list& edges, std::optional<std::uint32_t> only = {});

}  // namespace vyre::io::detail
