// Lays out all that verifies a hit: each rule's DFAs and NFAs, forwards and backwards, and
// where each factor starts in them.
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "scan/engines/sparse_writer.hpp"
#include "scan/filter/duplicates.hpp"
#include "scan/filter/filter_plan.hpp"
#include "scan/filter/gap_dfa.hpp"

namespace vyre::scan::detail {
namespace {

class verify_image {
 public:
  /// The first is `dead_state`, for the lanes that have nothing to read.
  std::vector<std::uint16_t> entries{dead_state};
  std::optional<byte_classes> shared_columns;
  std::vector<verify_rule> rules;
  std::vector<verify_factor> factors;

  verify_image(const factor_set& set, sweep_writer& sweeps, unsigned lanes) : set_{set} {
    if (lanes > 1) share_columns();
    for (const cut_rule& rule : set.cut_rules) add(rule, sweeps);
  }

 private:
  /// Past this, the later rules get only their start states.
  static constexpr std::size_t max_entries = 32U << 20U;

  // Lanes then find their columns in the same few lines of the cache, but the rows are far longer.
  // A set whose tables might then run out of room keeps columns of their own.
  void share_columns() {
    std::vector<const nfa*> all;
    std::size_t positions = 0;
    for (const cut_rule& rule : set_.cut_rules) {
      all.push_back(rule.profile->positions);
      positions += rule.profile->size();
    }
    byte_classes columns{all};
    if (positions * columns.size() > max_entries / 4) return;
    append(entries, columns.by_symbol());
    shared_columns = std::move(columns);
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
    std::optional<byte_classes> own_columns;
    const byte_classes& columns = shared_columns ? *shared_columns : own_columns.emplace(forward);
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
    add_table(ahead, columns, made, &verify_factor::ahead, keeps_state);
    add_table(behind, columns, made, &verify_factor::behind, keeps_state);
    for (std::size_t index = 0; index < made.size(); ++index) {
      skip_literal(made[index], columns, set_.letters_of(set_.factors_of(rule)[index]));
    }
    rules.push_back(record);
  }

  void add_table(gap_dfa& table, const byte_classes& columns, std::span<verify_factor> users,
                 table_start verify_factor::* side, bool keeps_state) {
    if (!shared_columns) append(entries, columns.by_symbol());
    for (verify_factor& user : users) {
      table_start& start = user.*side;
      start.first_entry = static_cast<std::uint32_t>(entries.size());
      start.row_entries = table.row_entries() & table_start::most_row_entries;
      start.keeps_state = keeps_state;
      for (std::uint32_t gap = 0; gap < counted_gaps; ++gap)
        start.gap_lengths[gap] = table.gap_lengths[gap];
    }
    table.append_rows(entries, max_entries, spare_states_);
  }

  // The filter has read the literal, so the run ahead starts after as much of it as is plain.
  void skip_literal(verify_factor& made, const byte_classes& columns,
                    std::span<const letter> literal) const {
    table_start& start = made.ahead;
    const auto entry = [&](std::uint32_t byte) -> std::uint32_t {
      return entries[start.row_of(start.state) + columns.by_symbol()[byte]];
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
  std::size_t spare_states_ = 1U << 18U;  // It bounds the time for planning.
};

}  // namespace

void upload_verifiers(const factor_set& set, const plan_limits& limits, sweep_writer& sweeps,
                      filter_tables& out, uploader device) {
  if (set.cut_rules.empty()) return;
  const verify_image host{set, sweeps, limits.lanes};
  filter_data& data = out.data;
  data.rule_count = static_cast<std::uint32_t>(host.rules.size());
  data.rules = out.memory.keep(device, host.rules);
  data.factors = out.memory.keep(device, host.factors);
  data.shares_columns = host.shared_columns.has_value();
  data.entries = out.memory.keep(device, host.entries);
}

}  // namespace vyre::scan::detail
