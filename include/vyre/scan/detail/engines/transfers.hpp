// For states that outlive whole chunks. A segment's transfer maps its entry state to its exit
// state; a prefix scan over the transfers gives every segment its true entry, with no serial pass.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/scan/detail/engines/chunk_states.hpp>
#include <vyre/scan/detail/tables/engine_tables.hpp>

namespace vyre::scan::detail {

/// A DFA has a guess for each state, so its transfer is a state-to-state map.
template <class Word>
struct state_map {
  using word = Word;

  template <class Context>
  VYRE_HOST_DEVICE Word apply(const chunk_states<Word>& states, std::uint64_t transfer,
                              std::uint64_t /*bytes*/, const Word* entry,
                              std::uint32_t /*index*/) const {
    return *states.outcome(transfer, static_cast<std::uint32_t>(*entry) + 1);
  }
};

/// A position automaton's step distributes over union, so the exit is the union of the outcomes of
/// the entry's positions. Guess j + 1 seeds member j of every class.
template <class Word>
struct position_map : carrier_tables<Word> {
  using word = Word;
  static constexpr std::uint32_t word_bits = 8 * sizeof(Word);

  using carrier_tables<Word>::carriers;
  using carrier_tables<Word>::phases;
  using carrier_tables<Word>::class_offsets;
  using carrier_tables<Word>::class_members;

  /// Word `index` of the carriers that leave `transfer`, which covers `bytes` of text.
  template <class Context>
  VYRE_HOST_DEVICE Word apply(const chunk_states<Word>& states, std::uint64_t transfer,
                              std::uint64_t bytes, const Word* entry, std::uint32_t index) const {
    if (carriers[index] == 0) return 0;
    Word exit = states.outcome(transfer, 0)[index] & carriers[index];
    for (std::uint32_t guess = 1; guess < states.guess_count; ++guess) {
      Word reached = states.outcome(transfer, guess)[index] & carriers[index] & ~exit;
      for (; reached != 0; reached &= reached - 1) {
        const auto bit = static_cast<std::uint32_t>(Context::countr_zero(reached));
        if (has_origin(entry, phases[index * word_bits + bit], bytes, guess - 1)) {
          exit |= Word{1} << bit;
        }
      }
    }
    return exit;
  }

 private:
  VYRE_HOST_DEVICE bool has_origin(const Word* entry, carrier_phase at, std::uint64_t bytes,
                                   std::uint32_t member) const {
    const std::uint32_t turned = at.period == 1 ? 0 : static_cast<std::uint32_t>(bytes % at.period);
    const std::uint32_t origin_class = at.first_class + (at.phase + at.period - turned) % at.period;
    const std::uint32_t slot = class_offsets[origin_class] + member;
    if (slot >= class_offsets[origin_class + 1]) return false;
    const std::uint32_t origin = class_members[slot];
    return ((entry[origin / word_bits] >> (origin % word_bits)) & 1U) != 0;
  }
};

/// Most guesses die or merge within a few bytes. This device-side loop queues the lowest guess for
/// each distinct converged state, which it finds through a hash table for each segment.
template <class Word>
struct elect_leaders {
  static constexpr unsigned max_block_threads = 256;

  chunking chunked;
  chunk_states<Word> states;

  template <class Context>
  VYRE_HOST_DEVICE bool operator()(Context& ctx, std::uint64_t step) const {
    if (states.flags->mispredicted == 0) return false;
    const std::uint32_t tasks = chunked.transfer_count() * states.guess_count;
    for (std::uint64_t first = ctx.global_thread() - ctx.lane(); first < tasks;
         first += ctx.grid_threads()) {
      const auto task = static_cast<std::uint32_t>(first + ctx.lane());
      const std::uint32_t segment = task % chunked.transfer_count();
      const std::uint32_t guess = task / chunked.transfer_count();
      if (step == 2) {
        states.leader_queue().push_if(ctx, task < tasks && elect(segment, guess), task);
      } else if (task < tasks && step == 1) {
        vyre::detail::relaxed::lower(ctx, bucket_of(segment, guess), Word{guess});
      } else if (task < tasks) {
        buckets()[task] = ~Word{0};
      }
    }
    return step < 2;
  }

 private:
  // The composed transfers will go here, and take at least as much room.
  [[nodiscard]] VYRE_HOST_DEVICE Word* buckets() const {
    return states.outcome(chunked.transfer_count(), 0);
  }

  // A DFA's states are their own hashes, and never collide.
  [[nodiscard]] VYRE_HOST_DEVICE Word* bucket_of(std::uint32_t segment, std::uint32_t guess) const {
    const Word* state = states.outcome(segment, guess);
    std::uint64_t hash = 0;
    for (std::uint32_t index = 0; index < states.state_words; ++index)
      hash = hash * 0x9E3779B97F4A7C15U + state[index];
    return buckets() + segment * states.guess_count + hash % states.guess_count;
  }

  // Returns whether the guess is its own leader.
  [[nodiscard]] VYRE_HOST_DEVICE bool elect(std::uint32_t segment, std::uint32_t guess) const {
    auto leader = static_cast<std::uint32_t>(*bucket_of(segment, guess));
    while (!same(states.outcome(segment, leader), states.outcome(segment, guess))) ++leader;
    states.leaders[segment * states.guess_count + guess] = leader;
    return leader == guess;
  }

  VYRE_HOST_DEVICE bool same(const Word* left, const Word* right) const {
    for (std::uint32_t index = 0; index < states.state_words; ++index) {
      if (left[index] != right[index]) return false;
    }
    return true;
  }
};

/// A device-side loop: up a binary tree composing transfers, then down it applying them.
template <class Map>
struct compose_transfers {
  using word = typename Map::word;
  static constexpr unsigned max_block_threads = 256;

  Map map;
  chunking chunked;
  chunk_states<word> states;

  template <class Context>
  VYRE_HOST_DEVICE bool operator()(Context& ctx, std::uint64_t step) const {
    if (!states.flags->uses_transfers(chunked)) return false;
    const std::uint32_t levels =
        32 - static_cast<std::uint32_t>(Context::countl_zero(chunked.transfer_count()));
    if (step == 0) {
      copy_from_leaders(ctx);
    } else if (step < levels) {
      compose(ctx, static_cast<std::uint32_t>(step));
    } else {
      descend(ctx, 2 * levels - 1 - static_cast<std::uint32_t>(step));
    }
    return step + 1 < 2 * levels;
  }

 private:
  // A node of level l covers 2^l segments. Only whole nodes are ever needed.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t nodes_in(std::uint32_t level) const {
    return chunked.transfer_count() >> level;
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t first_node(std::uint32_t level) const {
    std::uint64_t first = 0;
    for (std::uint32_t lower = 0; lower < level; ++lower) first += nodes_in(lower);
    return first;
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t node_bytes(std::uint32_t level) const {
    return std::uint64_t{chunked.chunk_bytes} * chunked.segment_chunks << level;
  }

  // Calls `visit(node, guess, word)` over the grid.
  template <class Context, class Visit>
  VYRE_HOST_DEVICE void for_each_word(Context& ctx, std::uint32_t nodes, std::uint32_t guesses,
                                      Visit visit) const {
    for (std::uint64_t item = ctx.global_thread(); item < states.at(std::uint64_t{nodes} * guesses);
         item += ctx.grid_threads()) {
      const auto state = static_cast<std::uint32_t>(item / states.state_words);
      visit(state / guesses, state % guesses,
            static_cast<std::uint32_t>(item % states.state_words));
    }
  }

  template <class Context>
  VYRE_HOST_DEVICE void copy_from_leaders(Context& ctx) const {
    for_each_word(
        ctx, nodes_in(0), states.guess_count,
        [&](std::uint32_t segment, std::uint32_t guess, std::uint32_t index) {
          const std::uint32_t leader = states.leaders[segment * states.guess_count + guess];
          if (leader != guess)
            states.outcome(segment, guess)[index] = states.outcome(segment, leader)[index];
          if (segment == 0 && guess == 0) states.segment_entries[index] = 0;
        });
  }

  template <class Context>
  VYRE_HOST_DEVICE void compose(Context& ctx, std::uint32_t level) const {
    const std::uint64_t children = first_node(level - 1);
    const std::uint64_t parents = children + nodes_in(level - 1);
    for_each_word(ctx, nodes_in(level), states.guess_count,
                  [&](std::uint32_t node, std::uint32_t guess, std::uint32_t index) {
                    const std::uint64_t left = children + 2 * std::uint64_t{node};
                    states.outcome(parents + node, guess)[index] =
                        map.template apply<Context>(states, left + 1, node_bytes(level - 1),
                                                    states.outcome(left, guess), index);
                  });
  }

  // The segment after each even node of the level gets its entry.
  template <class Context>
  VYRE_HOST_DEVICE void descend(Context& ctx, std::uint32_t level) const {
    const std::uint64_t nodes = first_node(level);
    for_each_word(ctx, (nodes_in(level) + 1) / 2, 1,
                  [&](std::uint32_t pair, std::uint32_t /*guess*/, std::uint32_t index) {
                    const std::uint64_t node = 2 * std::uint64_t{pair};
                    states.segment_entries[states.at((node + 1) << level) + index] =
                        map.template apply<Context>(
                            states, nodes + node, node_bytes(level),
                            states.segment_entries + states.at(node << level), index);
                  });
  }
};

}  // namespace vyre::scan::detail
