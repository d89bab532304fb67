// A breadth-first search over the ranks, a level at a time. Each steps its own frontier, and tells
// the owner of a ghost when it first gets there. A plain search is a path query of one position.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/core/error.hpp>
#include <vyre/graph/detail/path_automaton.hpp>
#include <vyre/graph/stepper.hpp>
#include <vyre/mpi/detail/graph_share.hpp>
#include <vyre/parallel/arrays.hpp>

namespace vyre::mpi::detail {

using graph::detail::path_automaton;
using graph::detail::path_position;

/// Its one position has matched, and goes on.
inline path_automaton plain_search(const graph::search_options& options) {
  return {{{options.kinds, 0, 1, options.direction == graph::direction::backward}}, {0}, {0}};
}

/// Where the pairs of a position and an own node are entered.
struct next_level {
  const std::uint32_t* followers;
  node_id first_own;
  node_id own_nodes;
  std::uint32_t words;
  std::uint32_t depth;
  std::uint32_t* depths;     ///< For each position, by own node.
  std::uint32_t* frontiers;  ///< For each position, a set of local ids.
  std::uint32_t* occupied;   ///< For each position, whether that set has a member.

  template <class Context>
  VYRE_HOST_DEVICE void enter(Context& ctx, std::uint32_t place, const path_position& via) const {
    for (std::uint32_t index = 0; index < via.followers; ++index) {
      const std::uint64_t position = followers[via.first_follower + index];
      if (relaxed::lower(ctx, depths + position * own_nodes + place, depth) != graph::unreached)
        continue;
      const node_id node = first_own + place;
      relaxed::set_bits(ctx, frontiers + position * words + word_of(node), bit_of(node));
      if (relaxed::load(ctx, occupied + position) == 0) relaxed::store(ctx, occupied + position, 1);
    }
  }
};

/// An arrival is a node's place in its block, times `stride`, plus the position that led to it.
struct enter_arrivals {
  next_level level;
  const path_position* positions;
  std::uint32_t stride;
  const std::uint32_t* arrivals;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t index) const {
    level.enter(ctx, arrivals[index] / stride, positions[arrivals[index] % stride]);
  }
};

/// Of the targets that are new to a position, enters the own ones and lists the ghosts.
struct sort_out_targets {
  next_level level;
  path_position via;
  const std::uint32_t* targets;
  std::uint32_t* seen;
  const node_id* global_ids;
  node_id* outbox;  ///< Its size, and then its items.

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t word) const {
    const std::uint32_t fresh = targets[word] & ~seen[word];
    if (fresh == 0) return;
    seen[word] |= fresh;
    const node_id first = static_cast<node_id>(word) * bits_in_word;
    std::uint32_t ghosts = 0;
    for (std::uint32_t bits = fresh; bits != 0; bits &= bits - 1) {
      const node_id node = first + Context::countr_zero(bits);
      if (const std::uint32_t place = node - level.first_own; place < level.own_nodes) {
        level.enter(ctx, place, via);
      } else {
        ghosts |= bit_of(node);
      }
    }
    if (ghosts == 0) return;
    node_id* slot = outbox + 1 + relaxed::add(ctx, outbox, Context::popcount(ghosts));
    for (; ghosts != 0; ghosts &= ghosts - 1)
      *slot++ = global_ids[first + Context::countr_zero(ghosts)];
  }
};

template <class Backend, class Layout, class Policy>
class level_search {
 public:
  level_search(const peers& ranks, const Backend& backend, const graph_share<Layout>& share,
               const path_automaton& automaton)
      : ranks_{&ranks},
        backend_{backend},
        share_{&share},
        automaton_{&automaton},
        positions_{positions_that_fit(automaton, share.owners)},
        words_{graph::set_words(static_cast<node_id>(share.global_ids.size()))},
        depths_{backend, std::size_t{positions_} * share.own.size},
        frontiers_{filled<std::uint32_t>(backend, positions_ * words_, 0)},
        next_frontiers_{filled<std::uint32_t>(backend, positions_ * words_, 0)},
        seen_{filled<std::uint32_t>(backend, positions_ * words_, 0)},
        occupied_{filled<std::uint32_t>(backend, positions_, 0)},
        targets_{backend, words_},
        outbox_{backend, 1 + share.global_ids.size() - share.own.size} {
    // One more position leads from nowhere to the initial ones.
    path_automaton extended = automaton;
    extended.positions.push_back({0, static_cast<std::uint32_t>(automaton.followers.size()),
                                  static_cast<std::uint16_t>(automaton.initial.size())});
    for (const std::uint32_t initial : automaton.initial) extended.followers.push_back(initial);
    device_positions_ = to_device(backend, extended.positions);
    device_followers_ = to_device(backend, extended.followers);
    backend.fill_bytes(depths_.view(), 0xFF);
  }

  /// Collective. Returns the depths of the own nodes, for one position after another.
  [[nodiscard]] buffer<std::uint32_t> run(graph::stepper<Backend, Layout, Policy>& stepper,
                                          span<const node_id> sources, std::uint32_t max_depth,
                                          graph::mode way) && {
    require_on_host(backend_, sources, "sources");
    outboxes outgoing(ranks_->size());
    for (std::size_t index = 0; index < sources.size(); ++index) {
      if (sources[index] >= share_->owners.nodes)
        graph::detail::throw_no_such_node("sources", index, sources[index], share_->owners.nodes);
      address(outgoing, sources[index], 1, 0);
    }
    deliver(outgoing, device_positions_.data() + positions_, 1);
    while (depth_ < max_depth) {
      const std::vector<std::uint32_t> occupied = to_host(backend_, occupied_);
      if (ranks_->greatest(*std::max_element(occupied.begin(), occupied.end())) == 0) break;
      begin_level();
      for (std::uint32_t position = 0; position < positions_; ++position) {
        if (occupied[position] != 0) step(stepper, position, way, outgoing);
      }
      deliver(outgoing, device_positions_.data(), positions_);
    }
    return std::move(depths_);
  }

 private:
  using outboxes = std::vector<std::vector<std::uint32_t>>;

  static std::uint32_t positions_that_fit(const path_automaton& automaton, partition owners) {
    const auto positions = static_cast<std::uint32_t>(automaton.positions.size());
    if (std::uint64_t{owners.stride} * positions <= UINT32_MAX) return positions;
    throw error{errc::limit_exceeded, "path",
                std::to_string(positions) + " positions on the " + std::to_string(owners.stride) +
                    " nodes of a rank make 2^32 states or more",
                "use more ranks, or split the expression"};
  }

  [[nodiscard]] next_level level() {
    return {device_followers_.data(),
            share_->first_own,
            share_->own.size,
            static_cast<std::uint32_t>(words_),
            depth_,
            depths_.data(),
            next_frontiers_.data(),
            occupied_.data()};
  }

  void begin_level() {
    ++depth_;
    std::swap(frontiers_, next_frontiers_);
    backend_.fill_bytes(occupied_.view(), 0);
  }

  /// Leaves the position's frontier empty, to be the next level's.
  void step(graph::stepper<Backend, Layout, Policy>& stepper, std::uint32_t position,
            graph::mode way, outboxes& outgoing) {
    const path_position& via = automaton_->positions[position];
    if (via.followers == 0) return;
    const span<std::uint32_t> frontier = frontiers_.view().subspan(position * words_, words_);
    stepper.step_async(
        frontier, targets_,
        {via.kinds, via.inverse ? graph::direction::backward : graph::direction::forward, way});
    backend_.fill_bytes(frontier, 0);
    backend_.fill_bytes(outbox_.view().first(1), 0);
    for_each_index(backend_, words_,
                   sort_out_targets{level(), via, targets_.data(), seen_.data() + position * words_,
                                    share_->global_ids.data(), outbox_.data()});
    const std::uint32_t ghosts = to_host(backend_, outbox_.view().first(1)).front();
    for (const node_id node : to_host(backend_, outbox_.view().subspan(1, ghosts)))
      address(outgoing, node, positions_, position);
  }

  void address(outboxes& outgoing, node_id node, std::uint32_t stride,
               std::uint32_t position) const {
    outgoing[share_->owners.owner_of(node)].push_back(share_->owners.place_of(node) * stride +
                                                      position);
  }

  void deliver(outboxes& outgoing, const path_position* positions, std::uint32_t stride) {
    const buffer<std::uint32_t> arrivals = to_device(backend_, ranks_->exchange(outgoing));
    for_each_index(backend_, arrivals.size(),
                   enter_arrivals{level(), positions, stride, arrivals.data()});
    for (std::vector<std::uint32_t>& row : outgoing) row.clear();
  }

  const peers* ranks_;
  Backend backend_;
  const graph_share<Layout>* share_;
  const path_automaton* automaton_;
  std::uint32_t positions_;
  std::size_t words_;
  std::uint32_t depth_ = 0;
  buffer<std::uint32_t> depths_;
  buffer<std::uint32_t> frontiers_;
  buffer<std::uint32_t> next_frontiers_;
  buffer<std::uint32_t> seen_;
  buffer<std::uint32_t> occupied_;
  buffer<std::uint32_t> targets_;
  buffer<node_id> outbox_;
  buffer<path_position> device_positions_;
  buffer<std::uint32_t> device_followers_;
};

}  // namespace vyre::mpi::detail
