#include "scan/sweep/sweep_writer.hpp"

#include <algorithm>
#include <span>

#include "automata/byte_classes.hpp"
#include "scan/sweep/strips.hpp"

namespace vyre::scan::detail {
namespace {

using vyre::detail::word_of;
using vyre::detail::words_for;

constexpr std::uint16_t spare_rounds = 12;

/// A cycle is tracked as one, but of a large one that has wide loops, each of those by itself.
/// Returns the number of wide loops and cycles.
std::size_t mark_loops(const nfa& positions, const std::vector<wide_loop>& loops,
                       std::span<sparse_word> words) {
  const auto mark = [&](std::uint32_t sparse_word::* kind, std::uint32_t first, std::uint32_t end) {
    for (; first < end; ++first) words[word_of(first)].*kind |= bit_of(first);
  };
  std::size_t count = loops.size();
  interval_list cycles = cycles_of(positions);
  std::erase_if(cycles, [&](interval each) {
    if (each.size() <= max_tracked_positions) return false;
    const auto inner = std::ranges::lower_bound(
        loops, each.first, {}, [](const wide_loop& loop) { return loop.parts.first; });
    return inner != loops.end() && inner->parts.first <= each.last;
  });
  for (const interval each : cycles) {
    mark(&sparse_word::loops_with_next, each.first, each.last);
    if (each.size() <= max_tracked_positions) continue;
    mark(&sparse_word::large_cycles, each.first, each.last + 1);
    if (bytes_taken_by(positions, each) < least_wide_bytes) continue;
    mark(&sparse_word::wide_loops, each.first, each.last + 1);
    ++count;
  }
  for (const wide_loop& each : loops) {
    const auto cycle = std::ranges::lower_bound(cycles, each.parts.last, {}, &interval::last);
    const interval unit =
        cycle != cycles.end() && cycle->first <= each.parts.first ? *cycle : each.parts;
    mark(&sparse_word::loops_with_next, unit.first, unit.last);
    mark(&sparse_word::wide_loops, unit.first, unit.last + 1);
    if (each.is_endless && unit.size() == each.parts.size())
      mark(&sparse_word::endless_loops, unit.first, unit.last + 1);
  }
  return count;
}

/// Whether the next position can do all that `own` can. `next_is_overtaken` says the same of that.
bool is_overtaken(const sparse_nfa& source, std::uint32_t own, bool next_is_overtaken) {
  const std::uint32_t next = own + 1;
  // A sweep drops a dominated position in favour of this one, and the two must not both go.
  if (!source.leads(own, next) || source.is_dominated(next)) return false;
  if (source.positions[own].accepts && !source.positions[next].accepts) return false;
  // When this one steps to the next, that has to stay or step on with the same symbol.
  const bool keeps_ahead =
      source.leads(next, next) ||
      (next_is_overtaken &&
       (source.positions[next].symbols & ~source.positions[next + 1].symbols).none());
  if (!keeps_ahead) return false;
  // Any other edge leads forwards, to where the next can go too.
  const interval step{next, next};
  interval_list others;
  for (const interval to : source.follow(own)) append_difference(to, {&step, 1}, others);
  return !overlaps({0, own}, others) && includes(source.follow(next), others);
}

/// In `x{200,}`, each position but the loop. Returns whether any run is long enough to matter.
bool mark_overtaken(const sparse_nfa& source, std::span<sparse_word> words) {
  constexpr std::uint32_t least_run = 8;
  std::uint32_t run = 0;
  std::uint32_t longest_run = 0;
  for (std::uint32_t own = source.size() - 1; own-- > 0;) {
    run = is_overtaken(source, own, run != 0) ? run + 1 : 0;
    if (run != 0) words[word_of(own)].overtaken |= bit_of(own);
    longest_run = max(longest_run, run);
  }
  return longest_run >= least_run;
}

/// Returns the number of words that have one.
std::uint32_t mark_carriers(const std::vector<lifetime>& lifetimes, std::span<sparse_word> words) {
  for (std::uint32_t index = 0; index < lifetimes.size(); ++index) {
    if (lifetimes[index] == lifetime::carrier) words[word_of(index)].carriers |= bit_of(index);
  }
  return static_cast<std::uint32_t>(
      std::ranges::count_if(words, [](const sparse_word& each) { return each.carriers != 0; }));
}

}  // namespace

const sweep_automaton& sweep_writer::add(const sparse_nfa& positions, const profile_list& rules,
                                         const wake_plan& wakes) {
  sweep_automaton& automaton = automata_.emplace_back();
  automaton.first_word = nfas.add(positions, positions.size() > max_verify_positions);
  automaton.words = words_for(positions.size());
  automaton.found = rules[0]->found;
  automaton.first_report = rules.size() == 1 ? absent : static_cast<std::uint32_t>(reports_.size());
  if (rules.size() > 1) {
    for (const rule_profile* rule : rules)
      reports_.insert(reports_.end(), rule->size(), rule->found);
  }
  const std::span words = std::span{nfas.words}.subspan(automaton.first_word, automaton.words);
  automaton.steps_strips = mark_strips(positions, words);
  add_columns(positions, automaton);
  add_sources(wakes, automaton);
  automaton.is_anchored =
      wakes.sources.empty() && std::ranges::all_of(rules, &rule_profile::is_anchored);

  const lookback past = lookback_of(rules);
  automaton.state_word = past.keeps_stream_state() ? stream_words_ : absent;
  if (past.keeps_stream_state()) stream_words_ += automaton.words;
  const std::vector<wide_loop> loops = wide_loops_of(positions);
  automaton.mostly_sleeps = wakes.start_sleeps() && wakes.sources.size() > loops.size();
  automaton.never_settles = has_endless_gap(loops);
  automaton.patience = spare_rounds;
  automaton.head_length = past.head_length;
  if (!past.has_loops()) return automaton;
  const std::vector<lifetime> lifetimes = lifetimes_of(positions);
  const lookback own = lookback_of(positions, lifetimes);
  automaton.head_length = own.head_length;
  automaton.tail_length = own.tail_length;
  if (!own.has_loops()) return automaton;
  // A gap may open only after another has, and that takes a round for each.
  automaton.patience +=
      static_cast<std::uint16_t>(min(2 * mark_loops(positions, loops, words), std::size_t{256}));
  automaton.has_overtaken = mark_overtaken(positions, words);
  automaton.carrier_words = mark_carriers(lifetimes, words);
  return automaton;
}

const sweep_automaton& sweep_writer::add_filtered(const sparse_nfa& positions,
                                                  const rule_profile& rule, const wake_plan& wakes,
                                                  std::uint32_t lead) {
  filtered_by_rank_[rule.found.rank()] = filtered_++;
  add(positions, {&rule}, wakes);
  automata_.back().cuts_early = lead <= max_early_lead;
  return automata_.back();
}

void sweep_writer::add_columns(const sparse_nfa& positions, sweep_automaton& automaton) {
  const byte_classes classes{positions};
  automaton.columns = classes.size();
  automaton.first_column = static_cast<std::uint32_t>(start_offsets_.size() - 1);
  std::vector<std::uint32_t> start_words;
  for (std::uint32_t word = 0; word < automaton.words; ++word) {
    if (nfas.words[automaton.first_word + word].starts != 0) start_words.push_back(word);
  }
  for (unsigned symbol = 0, column = 0; symbol < symbol_count; ++symbol) {
    if (symbol < 256)
      byte_columns_.push_back(static_cast<std::uint8_t>(classes.by_symbol()[symbol]));
    if (classes.by_symbol()[symbol] != column) continue;
    for (const std::uint32_t word : start_words) {
      const sparse_word& own = nfas.words[automaton.first_word + word];
      if (const std::uint32_t bits = own.starts & own.masks[symbol]; bits != 0)
        starts_.push_back({word, bits});
    }
    start_offsets_.push_back(static_cast<std::uint32_t>(starts_.size()));
    ++column;
  }
}

void sweep_writer::add_sources(const wake_plan& wakes, sweep_automaton& automaton) {
  automaton.first_source = static_cast<std::uint32_t>(sources_.size());
  automaton.sources = static_cast<std::uint32_t>(wakes.sources.size());
  automaton.needed_sources = wakes.needed_sources;
  automaton.lead = wakes.lead;
  automaton.start_sleeps = wakes.start_sleeps();
  for (wake_source source : wakes.sources) {
    if (source.position != absent)
      nfas.words[automaton.first_word + word_of(source.position)].sleepers |=
          bit_of(source.position);
    if (source.refusal_row != absent) {
      const auto [known, is_new] = refusal_rows_.try_emplace(source.refused_bytes, wake_rows_);
      if (is_new) wake_rows_ += 2;
      source.refusal_row = known->second;
    }
    sources_.push_back(source);
  }
}

sweep_tables sweep_writer::upload(uploader device) const {
  sweep_tables out;
  const auto keep = [&](const auto& table) { return out.memory.keep(device, table); };
  out.data = {static_cast<std::uint32_t>(automata_.size()),
              filtered_,
              keep(automata_),
              keep(byte_columns_),
              keep(start_offsets_),
              keep(starts_),
              keep(reports_),
              keep(sources_),
              keep(filtered_by_rank_),
              nfas.upload(out.memory, device)};
  out.needs.filtered_rules = filtered_;
  out.needs.wake_rows = wake_rows_;
  out.needs.automata = out.data.automaton_count;
  for (const sweep_automaton& each : automata_) {
    out.needs.state_words += each.stored_words();
    out.needs.position_words += each.words + 2;
    out.needs.most_words = max(out.needs.most_words, each.words);
  }
  return out;
}

}  // namespace vyre::scan::detail
