// What a bimachine's kernels are given, and the memory of one of their workers.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/perl/backtrack/backtracker.hpp>
#include <vyre/scan/detail/perl/text/subjects.hpp>
#include <vyre/scan/detail/tables/choice_graph.hpp>

namespace vyre::scan::detail::perl {

struct bimachine_job {
  code_tables tables;
  rule_code rule;
  choice_graph graph;
  subjects input;
  std::uint32_t chunk_starts;
  /// If the groups of lookaheads are wanted, a row goes on with this many *tags* for each node in
  /// one: what the way from there leaves in a slot, plus 1, or 0 if it leaves nothing.
  std::uint32_t tagged_slots;
  /// If the text may go on, nothing that reads is known to fail, unless its scope does.
  bool is_open_ended;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t level_words() const {
    return ceil_div(graph.size, 8U);
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t row_words() const {
    return level_words() + std::uint64_t{graph.lookahead_nodes} * tagged_slots;
  }
  [[nodiscard]] VYRE_HOST_DEVICE start_range starts_of(std::uint64_t chunk) const {
    return {chunk * chunk_starts, min((chunk + 1) * chunk_starts, input.starts())};
  }
};

/// One worker's memory. It begins as zeros, and lasts from launch to launch.
struct row_cache {
  struct alignas(16) transition {
    std::uint64_t key;
    std::uint32_t row;
  };

  std::uint32_t capacity;  ///< A chunk's rows may all differ.
  std::uint32_t slots;     ///< Of both tables, in which a newer entry replaces an older one.
  std::uint32_t stack_words;

  transition* transitions;
  std::uint64_t* rows;
  std::uint64_t* node_set;  ///< For a forward pass.
  std::uint32_t* used_rows;
  std::uint32_t* rows_by_hash;
  std::uint32_t* rows_by_start;
  offset* stack;
  bool* outcomes;  ///< By assertion, at the latest offset.

  /// Lays itself out from `memory` on, and returns its bytes.
  VYRE_HOST_DEVICE std::uint64_t place(const bimachine_job& job, std::uintptr_t memory) {
    capacity = job.chunk_starts + job.chunk_starts / 2 + 2;
    for (slots = 2; slots < job.chunk_starts;) slots *= 2;
    stack_words = job.rule.slots + job.graph.lookbehind_frames * std::uint32_t{sizeof(frame) / 4};
    std::uint64_t bytes = 0;
    const auto take = [&]<class T>(T*& array, std::uint64_t size) {
      array = reinterpret_cast<T*>(memory + bytes);  // NOLINT(performance-no-int-to-ptr)
      bytes += round_up(size * sizeof(T), std::uint64_t{alignof(transition)});
    };
    take(transitions, slots);
    take(rows, capacity * job.row_words());
    take(node_set, job.graph.set_words());
    take(used_rows, 1);
    take(rows_by_hash, slots);
    take(rows_by_start, job.chunk_starts);
    take(stack, stack_words);
    take(outcomes, job.graph.assertion_count);
    return bytes;
  }
};

}  // namespace vyre::scan::detail::perl
