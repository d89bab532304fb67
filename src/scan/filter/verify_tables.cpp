// Lays out all that verifies a hit: each rule's DFAs and NFAs, forwards and backwards, and
// where each factor starts in them.
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "scan/engines/sparse_writer.hpp"
#include "scan/filter/duplicates.hpp"
#include "scan/filter/filter_plan.hpp"
#include "scan/filter/gap_dfa.hpp"

namespace vyre::scan::detail {
namespace {

class verify_image {
 public:
  byte_classes columns;
  std::uint32_t row_entries;
  std::vector<std::uint16_t> entries;
  std::vector<verify_rule> rules;
  std::vector<verify_factor> factors;

  verify_image(const factor_set& set, sweep_writer& sweeps)
      : columns{nfas_of(set)},
        row_entries{columns.size() + counted_gaps},
        entries(std::size_t{rowless_states} * row_entries),
        set_{set} {
    for (const cut_rule& rule : set.cut_rules) add(rule, sweeps);
  }

 private:
  static constexpr std::uint32_t rowless_states = unbuilt_state + 1;
  /// Past this, the later rules get only their start states.
  static constexpr std::size_t max_entries = 32U << 20U;

  static std::vector<const nfa*> nfas_of(const factor_set& set) {
    std::vector<const nfa*> all;
    all.reserve(set.cut_rules.size());
    for (const cut_rule& rule : set.cut_rules) all.push_back(rule.profile->positions);
    return all;
  }

  void add(const cut_rule& rule, sweep_writer& sweeps) {
    sparse_writer& nfas = sweeps.nfas;
    const nfa& forward = *rule.profile->positions;
    const nfa backward = reversed(forward);
    const sparse_nfa sparse_backward{backward};
    const verify_rule record{
        sweeps.add_filtered(rule.profile->sparse(), *rule.profile, rule.wakes, rule.lead)
            .first_word,
        forward.size()};
    nfas.add(sparse_backward, /*has_runs=*/false);

    std::vector<std::uint32_t> ahead_positions;
    std::vector<std::uint32_t> behind_positions;
    for (std::uint32_t position = 0; position < forward.size(); ++position) {
      if (rule.sides[position] == cut_side::before) {
        nfas.words[record.first_word + (position / sparse_word::bits)].before_cut |=
            bit_of(position);
      } else {
        ahead_positions.push_back(position);
      }
      const cut_side side = rule.sides[record.mirror(position)];
      if (side == cut_side::after) continue;
      behind_positions.push_back(position);
      sparse_word& word = nfas.words[record.first_reversed_word() + (position / sparse_word::bits)];
      (side == cut_side::before ? word.before_cut : word.on_cut) |= bit_of(position);
    }
    gap_dfa ahead{forward, rule.profile->sparse(), ahead_positions, false, columns};
    gap_dfa behind{backward, sparse_backward, behind_positions, true, columns};
    const std::size_t first = factors.size();
    duplicate_analysis duplicates{set_, rule};

    for (const factor& each : set_.factors_of(rule)) {
      verify_factor made{{},
                         {},
                         duplicates.watch_for(each),
                         rule.profile->found,
                         static_cast<std::uint32_t>(rules.size()),
                         each.cut};
      made.ahead.state = static_cast<std::uint16_t>(ahead.start_at(each.cut));
      if (!forward.positions[each.cut].starts) {
        made.behind.state = static_cast<std::uint16_t>(behind.start_at(record.mirror(each.cut)));
      }
      factors.push_back(made);
    }
    const std::span<verify_factor> made = std::span{factors}.subspan(first);
    const bool keeps_state = rule.profile->lookback.keeps_stream_state();
    add_rows(ahead, made, &verify_factor::ahead, keeps_state);
    add_rows(behind, made, &verify_factor::behind, keeps_state);
    for (std::size_t index = 0; index < made.size(); ++index) {
      skip_literal(made[index], set_.letters_of(set_.factors_of(rule)[index]));
    }
    rules.push_back(record);
  }

  void add_rows(gap_dfa& table, std::span<verify_factor> users, table_start verify_factor::* side,
                bool keeps_state) {
    for (verify_factor& user : users) {
      table_start& start = user.*side;
      start.first_entry = static_cast<std::uint32_t>(entries.size()) - rowless_states * row_entries;
      start.keeps_state = keeps_state;
      for (std::uint32_t gap = 0; gap < counted_gaps; ++gap)
        start.gap_lengths[gap] = table.gap_lengths[gap];
    }
    table.append_rows(entries, max_entries);
  }

  // The filter has read the literal, so the run ahead starts after as much of it as is plain.
  void skip_literal(verify_factor& made, std::span<const letter> literal) const {
    table_start& start = made.ahead;
    const auto entry = [&](std::uint32_t byte) -> std::uint32_t {
      return entries[start.first_entry + start.state * row_entries + columns.by_symbol()[byte]];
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

}  // namespace

std::array<std::uint16_t, symbol_count> upload_verifiers(const factor_set& set,
                                                         sweep_writer& sweeps, filter_tables& out,
                                                         uploader device) {
  if (set.cut_rules.empty()) return {};
  const verify_image host{set, sweeps};
  filter_data& data = out.data;
  data.rule_count = static_cast<std::uint32_t>(host.rules.size());
  data.rules = out.memory.keep(device, host.rules);
  data.factors = out.memory.keep(device, host.factors);
  data.entries = out.memory.keep(device, host.entries);
  data.entry_count = static_cast<std::uint32_t>(host.entries.size());
  data.row_entries = host.row_entries;
  return host.columns.by_symbol();
}

}  // namespace vyre::scan::detail
