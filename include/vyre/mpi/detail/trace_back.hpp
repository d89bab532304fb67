// A shortest path, traced back from its end over finished depths. For each hop every rank offers
// the best of its own nodes, with the ties of `graph::searcher::find_path`.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/graph/options.hpp>
#include <vyre/mpi/detail/level_search.hpp>
#include <vyre/parallel/partition_point.hpp>

namespace vyre::mpi::detail {

struct hop_offer {
  std::uint64_t origin = UINT64_MAX;  ///< A node above a position.
  std::uint64_t kinds = UINT64_MAX;

  friend auto operator<=>(const hop_offer&, const hop_offer&) = default;
};

/// Looks among the edges of `to` for own nodes that `position` holds at `depth`. The first pass
/// lowers the origin, and the second the mask of the edges that it is left by.
template <class Layout>
struct offer_hop {
  graph::adjacency<Layout> towards;
  span<const node_id> global_ids;
  node_id first_own;
  span<const std::uint32_t> depths;
  std::uint64_t allowed;
  std::uint32_t position;
  std::uint32_t depth;
  node_id to;
  bool second_pass;
  hop_offer* best;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    const node_id row = local_id();
    if (row == graph::no_node) return;
    const std::uint64_t first = towards.offsets[row];
    stride_over(ctx, towards.offsets[row + 1] - first, [&](std::uint64_t rank) {
      const node_id from = towards.targets[first + rank];
      const std::uint64_t kinds = towards.kinds_of(first + rank);
      const std::uint32_t place = from - first_own;
      if ((kinds & allowed) == 0 || place >= depths.size() || depths[place] != depth) return;
      const std::uint64_t origin = std::uint64_t{global_ids[from]} << 32U | position;
      if (!second_pass) {
        relaxed::lower(ctx, &best->origin, origin);
      } else if (origin == best->origin) {
        relaxed::lower(ctx, &best->kinds, kinds);
      }
    });
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE node_id local_id() const {
    const std::uint64_t place = partition_point(
        0, global_ids.size(), [&](std::uint64_t at) { return global_ids[at] < to; });
    return place < global_ids.size() && global_ids[place] == to ? static_cast<node_id>(place)
                                                                : graph::no_node;
  }
};

inline bool leads_to(const path_automaton& automaton, std::uint32_t from, std::uint32_t to) {
  const std::uint32_t* first =
      automaton.followers.data() + automaton.positions[from].first_follower;
  return std::count(first, first + automaton.positions[from].followers, to) != 0;
}

/// Collective. `depths` are those of a `level_search`.
template <class Backend, class Layout>
std::optional<std::vector<graph::hop>> trace_back(const peers& ranks, const Backend& backend,
                                                  const graph_share<Layout>& share,
                                                  const path_automaton& automaton,
                                                  span<const std::uint32_t> depths,
                                                  node_id target) {
  constexpr std::uint64_t threads_for_row = 4096;
  const std::uint32_t place = target - share.own.first;
  const std::uint64_t length =
      ranks.least(place < share.own.size ? to_host(backend, depths.subspan(place, 1)).front()
                                         : graph::unreached);
  if (length == graph::unreached) return std::nullopt;

  const graph::graph_view<Layout> local = share.local.view();
  buffer<hop_offer> best{backend, 1};
  std::vector<graph::hop> path(length);
  node_id to = target;
  std::uint32_t to_position = 0;
  for (auto depth = static_cast<std::uint32_t>(length); depth-- > 0;) {
    backend.fill_bytes(best.view(), 0xFF);
    for (int pass = 0; pass < 2; ++pass) {
      for (std::uint32_t position = 0; position < automaton.positions.size(); ++position) {
        if (!leads_to(automaton, position, to_position)) continue;
        const path_position& via = automaton.positions[position];
        backend.launch(
            striding_grid(backend, Backend::lanes == 1 ? 1 : threads_for_row),
            offer_hop<Layout>{
                via.inverse ? local.forward : local.reverse, share.global_ids, share.first_own,
                depths.subspan(std::uint64_t{position} * share.own.size, share.own.size), via.kinds,
                position, depth, to, pass == 1, best.data()});
      }
    }
    const std::vector<hop_offer> offers = ranks.collect(to_host(backend, best).front());
    const hop_offer chosen = *std::min_element(offers.begin(), offers.end());
    const auto from = static_cast<node_id>(chosen.origin >> 32U);
    to_position = static_cast<std::uint32_t>(chosen.origin);
    path[depth] = {from, to, chosen.kinds, automaton.positions[to_position].inverse};
    to = from;
  }
  return path;
}

}  // namespace vyre::mpi::detail
