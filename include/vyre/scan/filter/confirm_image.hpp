// Lays out all that confirms a hit: each rule's tables and positions, forwards and backwards, and
// where each factor starts in them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <vyre/core/lean_vector.hpp>
#include <vyre/regex/mirror.hpp>
#include <vyre/scan/filter/anchored_dfa.hpp>
#include <vyre/scan/filter/factors.hpp>
#include <vyre/scan/filter/position_image.hpp>
#include <vyre/scan/filter/rivals.hpp>

namespace vyre::scan::detail {

class confirm_image {
 public:
  symbol_columns columns;
  std::uint32_t row_entries;
  lean_vector<std::uint16_t> entries;
  position_image positions;
  lean_vector<confirm_rule> rules;
  lean_vector<confirm_factor> factors;

  /// `batches` has each rule's.
  confirm_image(const factor_set& set, std::span<const std::uint32_t> batches)
      : columns{set.cut_rules},
        row_entries{columns.count + counted_gaps},
        entries(std::size_t{rowless_states} * row_entries),
        set_{set} {
    for (const cut_rule& rule : set.cut_rules)
      add(rule, static_cast<std::uint16_t>(batches[rules.size()]));
  }

 private:
  static constexpr std::uint32_t rowless_states = unbuilt_state + 1;
  /// Past this, the later rules get only their start states.
  static constexpr std::size_t max_entries = 32U << 20U;

  void add(const cut_rule& rule, std::uint16_t batch) {
    const automaton& forward = *rule.profile->positions;
    const automaton backward = regex::detail::mirror(forward, regex::detail::add_follow_row);
    const sparse_automaton backward_edges{backward};
    const confirm_rule record{static_cast<std::uint32_t>(positions.words.size()), forward.size(),
                              batch, rule.profile->found};
    positions.add(forward, rule.edges);
    positions.add(backward, backward_edges);
    positions.mark_sides(record, rule.sides);

    lean_vector<std::uint32_t> ahead_positions;
    lean_vector<std::uint32_t> behind_positions;
    for (std::uint32_t position = 0; position < forward.size(); ++position) {
      if (rule.sides[position] != cut_side::before) ahead_positions.push_back(position);
      if (rule.sides[record.mirror(position)] != cut_side::after)
        behind_positions.push_back(position);
    }
    anchored_dfa ahead{forward, rule.edges, ahead_positions, false, columns};
    anchored_dfa behind{backward, backward_edges, behind_positions, true, columns};
    const std::size_t first = factors.size();
    rival_analysis rivals{set_, rule};

    for (const factor& each : set_.factors_of(rule)) {
      confirm_factor made{{},
                          {},
                          rivals.watch_for(each),
                          record.found,
                          static_cast<std::uint32_t>(rules.size()),
                          each.cut};
      made.ahead.state = static_cast<std::uint16_t>(ahead.start_at(each.cut));
      if (!forward.positions[each.cut].starts) {
        made.behind.state = static_cast<std::uint16_t>(behind.start_at(record.mirror(each.cut)));
      }
      factors.push_back(made);
    }
    const std::span<confirm_factor> made = std::span{factors}.subspan(first);
    add_rows(ahead, made, &confirm_factor::ahead, batch);
    add_rows(behind, made, &confirm_factor::behind, batch);
    for (std::size_t index = 0; index < made.size(); ++index) {
      skip_literal(made[index], set_.letters_of(set_.factors_of(rule)[index]));
    }
    rules.push_back(record);
  }

  void add_rows(anchored_dfa& table, std::span<confirm_factor> users,
                table_start confirm_factor::* side, std::uint16_t batch) {
    for (confirm_factor& user : users) {
      table_start& start = user.*side;
      start.first_entry = static_cast<std::uint32_t>(entries.size()) - rowless_states * row_entries;
      start.batch = batch;
      for (std::uint32_t gap = 0; gap < counted_gaps; ++gap)
        start.gap_lengths[gap] = table.gap_lengths[gap];
    }
    table.append_rows(entries, max_entries);
  }

  // The filter has read the literal, so the run ahead starts after as much of it as is plain.
  void skip_literal(confirm_factor& made, std::span<const letter> literal) const {
    table_start& start = made.ahead;
    const auto entry = [&](std::uint32_t byte) -> std::uint32_t {
      return entries[start.first_entry + start.state * row_entries + columns.column_of[byte]];
    };
    for (const letter each : literal) {
      const std::uint32_t next = entry(each.byte);
      if (next % (1U << flag_bits) != 0 || next >> flag_bits <= unbuilt_state) return;
      if (each.folded() == ('\n' | case_bit)) return;
      if (each.caseless && entry(each.byte ^ case_bit) != next) return;
      start.state = static_cast<std::uint16_t>(next >> flag_bits);
      ++start.skipped;
      made.watch.see(each.byte);
    }
  }

  const factor_set& set_;
};

}  // namespace vyre::scan::detail
