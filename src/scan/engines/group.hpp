// The rules that one engine runs in one pass over the text: how they are chosen, and their tables.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/scan/detail/tables/plan.hpp>

#include "automata/dfa.hpp"
#include "scan/engines/rule_profile.hpp"

namespace vyre::scan::detail {

struct table_plan {
  dfa automaton;
  table_layout layout = table_layout::global;
};

struct word_plan {
  word_shape shape;
  std::uint32_t parts;
  bool in_memory;
  std::vector<std::uint32_t> first_positions;  ///< Where each rule begins in the vector.
};

struct planned_group {
  profile_list rules;
  table_plan table;
  word_plan word;  ///< Unless there is a table.

  [[nodiscard]] bool has_table() const { return table.automaton.states() > 0; }

  [[nodiscard]] engine chosen() const {
    if (has_table()) return engine::table;
    if (word.shape.team_width == team_kind::thread) return engine::thread_word;
    return word.shape.team_width == team_kind::warp ? engine::warp_word : engine::multi_warp_word;
  }
};

using group_list = std::vector<planned_group>;

/// Picks an engine for each group of rules: tables while they stay small, then thread words, then
/// warp words. Leaves in `rules` those that are too large for `wanted`.
[[nodiscard]] group_list group_rules(profile_list& rules, engine wanted, const plan_limits& limits,
                                     const compiled_rules& source);

// The two halves of that. Each adds groups, and returns the rules that are in none.

/// Unless tables are `forced`, only those are made that beat a bit-parallel engine.
profile_list pack_tables(profile_list rules, bool forced, const plan_limits& limits,
                         group_list& groups);
/// `family` is `bit_parallel`, or the one engine to use.
profile_list pack_words(profile_list rules, engine family, const plan_limits& limits,
                        group_list& groups);

/// The most states that fit `shared_bytes` in one of the two shared layouts.
[[nodiscard]] std::uint64_t shared_states(table_layout layout, std::uint32_t columns,
                                          std::uint64_t shared_bytes);

// Each fills in what its engine reads.

[[nodiscard]] table_view upload_dfa(const table_plan& plan, table_store& memory, uploader device);
template <class Word>
void upload_words(const planned_group& group, group_tables<Word>& out, uploader device);

}  // namespace vyre::scan::detail
