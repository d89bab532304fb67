// A plan is a list of groups: the rules that one engine runs in one pass over the text.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/engines/register_word.hpp>
#include <vyre/scan/engines/table_dfa.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/plan/dfa.hpp>
#include <vyre/scan/plan/rule_profile.hpp>

namespace vyre::scan::detail {

/// Each shape is a kernel for the user's compiler to build, so there are few. Cheapest first. With
/// one lane nothing else holds many rules, and wide words spread the cost of a pass over more.
template <unsigned Lanes, unsigned WordBits>
inline constexpr auto thread_shapes = [] {
  constexpr team_kind thread = team_kind::thread;
  if constexpr (Lanes == 1) {
    return std::array<word_shape, 3>{{{thread, WordBits, step_kind::general, false},
                                      {thread, max_thread_bits, step_kind::skip, false},
                                      {thread, max_thread_bits, step_kind::general, false}}};
  } else {
    return std::array<word_shape, 5>{{{thread, WordBits, step_kind::shift, false},
                                      {thread, WordBits, step_kind::general, false},
                                      {thread, 128, step_kind::skip, false},
                                      {thread, 128, step_kind::general, false},
                                      {thread, max_thread_bits, step_kind::general, false}}};
  }
}();

constexpr std::array<word_shape, 5> warp_shapes(unsigned lane_positions) {
  return {{{team_kind::warp, lane_positions, step_kind::shift, false},
           {team_kind::warp, lane_positions, step_kind::skip, false},
           {team_kind::warp, lane_positions, step_kind::general, false},
           {team_kind::warp, lane_positions, step_kind::general, true},
           {team_kind::block, lane_positions, step_kind::general, true}}};
}

/// What the backend and the policy allow.
struct plan_limits {
  unsigned lanes;
  std::span<const word_shape> thread_shapes;
  unsigned lane_positions;
  unsigned multi_warp_threads;
  std::uint64_t table_shared_bytes;

  [[nodiscard]] unsigned word_bits() const { return thread_shapes.front().part_bits; }
  /// The positions of a thread word that several rules share.
  [[nodiscard]] unsigned packed_thread_bits() const { return lanes == 1 ? max_thread_bits : 128; }
};

struct table_plan {
  dfa automaton;
  table_layout layout = table_layout::global;
};

struct word_plan {
  word_shape shape;
  std::uint32_t parts;
  bool in_memory;
  lean_vector<std::uint32_t> first_positions;  ///< Where each rule begins in the vector.
};

struct planned_group {
  rule_list rules;
  table_plan table;
  word_plan word;  ///< Unless there is a table.

  [[nodiscard]] bool has_table() const { return table.automaton.states() > 0; }

  [[nodiscard]] engine chosen() const {
    if (has_table()) return engine::table;
    if (word.shape.team_width == team_kind::thread) return engine::thread_word;
    return word.shape.team_width == team_kind::warp ? engine::warp_word : engine::multi_warp_word;
  }
};

}  // namespace vyre::scan::detail
