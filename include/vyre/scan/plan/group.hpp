// A plan is a list of groups: the rules that one engine runs in one pass over the text.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include <vyre/scan/engines/register_word.hpp>
#include <vyre/scan/engines/table_dfa.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/plan/dfa.hpp>
#include <vyre/scan/plan/rule_profile.hpp>

namespace vyre::scan::detail {

/// What the backend and the policy allow.
struct plan_limits {
  unsigned lanes;
  unsigned word_bits;
  unsigned lane_positions;
  unsigned multi_warp_threads;
  std::uint64_t table_shared_bytes;
};

/// The positions of a thread word that is shared by several rules, and the most it can have.
inline constexpr unsigned packed_thread_bits = 128;
inline constexpr unsigned max_thread_bits = 256;

/// Each shape is a kernel for the user's compiler to build, so there are few. Cheapest first.
constexpr std::array<word_shape, 5> thread_shapes(unsigned word_bits) {
  return {{{team_kind::thread, word_bits, step_kind::shift, false},
           {team_kind::thread, word_bits, step_kind::general, false},
           {team_kind::thread, packed_thread_bits, step_kind::skip, false},
           {team_kind::thread, packed_thread_bits, step_kind::general, false},
           {team_kind::thread, max_thread_bits, step_kind::general, false}}};
}

constexpr std::array<word_shape, 5> warp_shapes(unsigned lane_positions) {
  return {{{team_kind::warp, lane_positions, step_kind::shift, false},
           {team_kind::warp, lane_positions, step_kind::skip, false},
           {team_kind::warp, lane_positions, step_kind::general, false},
           {team_kind::warp, lane_positions, step_kind::general, true},
           {team_kind::block, lane_positions, step_kind::general, true}}};
}

struct table_plan {
  dfa table;
  table_layout layout;
};

struct word_plan {
  word_shape shape;
  std::uint32_t parts;
  bool in_memory;
  std::vector<std::uint32_t> first_positions;  ///< Where each rule begins in the vector.
};

struct planned_group {
  rule_list rules;
  std::optional<table_plan> table;
  word_plan word;  ///< Unless there is a table.

  [[nodiscard]] engine chosen() const {
    if (table) return engine::table;
    if (word.shape.team_width == team_kind::thread) return engine::thread_word;
    return word.shape.team_width == team_kind::warp ? engine::warp_word : engine::multi_warp_word;
  }

  [[nodiscard]] history needed_history() const {
    history all;
    for (const rule_profile* rule : rules) all.cover(rule->history);
    return all;
  }
};

}  // namespace vyre::scan::detail
