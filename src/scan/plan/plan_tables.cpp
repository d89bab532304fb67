// From a plan to the tables that kernels read.
#include <vyre/scan/detail/tables/plan.hpp>

#include <numeric>

#include "scan/plan/planner.hpp"

namespace vyre::scan::detail {
namespace {

/// What a group's rules can see of the end of a record.
boundary_map boundaries_seen_by(const profile_list& rules) {
  boundary_map map{};
  for (const rule_profile* rule : rules) {
    for (const position& own : rule->positions->positions) {
      map.watches_newline |= own.symbols[final_newline] != own.symbols['\n'];
      map.watched |= map.watches_newline || own.symbols[text_end];
    }
  }
  return map;
}

/// `batch_bit` is 0 unless it is a fallback group.
template <class Word>
group_tables<Word> upload(const planned_group& group, std::uint32_t batch_bit, uploader device) {
  group_tables<Word> out;
  out.choice = {group.has_table(), group.table.layout, group.word.shape, group.word.in_memory};
  out.needs = {
      .lookback = lookback_of(group.rules), .state_bytes = sizeof(Word), .batch_bit = batch_bit};
  out.boundaries = boundaries_seen_by(group.rules);
  if (!group.has_table()) {
    upload_words(group, out, device);
    return out;
  }
  out.data.table = upload_dfa(group.table, out.memory, device);
  if (out.needs.lookback.has_loops()) {
    std::vector<Word> states(group.table.automaton.states());
    std::iota(states.begin(), states.end(), Word{0});
    out.seeds = out.memory.keep(device, states);
    out.needs.guess_count += group.table.automaton.states();
  }
  return out;
}

symbol_set symbols_after_empty_match(const nfa& rule) {
  symbol_set symbols;
  const auto enter = [&](std::uint32_t index) {
    if (rule.looks_ahead && rule.positions[index].accepts) symbols |= rule.positions[index].symbols;
  };
  for (std::uint32_t index = 0; index < rule.size(); ++index) {
    const position& own = rule.positions[index];
    if (!own.starts) continue;
    enter(index);
    if (!own.symbols[text_begin]) continue;
    if (own.accepts && !rule.looks_ahead) return symbols.set();
    rule.for_each_successor(index, enter);
  }
  return symbols;
}

}  // namespace

template <class Word>
scan_plan<Word> plan_scan(const program& rules, const options& choices, const plan_limits& limits,
                          uploader device) {
  const plan chosen{rules.contents(), limits, choices};
  scan_plan<Word> out;
  out.summary = summarise(chosen, rules, choices);
  const auto add = [&](const planned_group& group, std::uint32_t batch_bit) {
    group_tables<Word>& added = out.groups.emplace_back(upload<Word>(group, batch_bit, device));
    added.state_offset = out.state_bytes;
    if (added.needs.keeps_stream_state())
      out.state_bytes += round_up(added.needs.state_bytes, allocation_alignment);
    return added.state_offset;
  };
  for (const planned_group& group : chosen.groups) add(group, 0);
  if (!chosen.filter) return out;

  const filter_plan& filter = *chosen.filter;
  std::vector<std::uint64_t> state_offsets;
  state_offsets.reserve(filter.fallback.size());
  for (const planned_group& group : filter.fallback) {
    state_offsets.push_back(add(group, 1U << filter.batch_of(state_offsets.size())));
  }
  filter_tables& tables = out.filter.emplace();
  tables.costs = filter.factors.costs;
  tables.fallback_costs = filter.fallback_costs(limits);
  upload_keys(filter, upload_verifiers(filter, state_offsets, tables, device), limits, tables,
              device);
  for (const rule_profile* rule : filter.phrases()) out.phrases.push_back(rule->found.rank());
  return out;
}

template <class Word>
std::vector<group_tables<Word>> plan_phrase_fallback(const program& rules,
                                                     std::span<const std::uint32_t> phrases,
                                                     const plan_limits& limits, uploader device) {
  std::vector<rule_profile> profiles;
  profiles.reserve(phrases.size());
  profile_list all;
  for (const std::uint32_t rank : phrases)
    all.push_back(&profiles.emplace_back(profile_of(rules.contents(), rank)));
  std::vector<group_tables<Word>> out;
  for (const planned_group& group : group_rules(all, engine::automatic, limits, rules.contents())) {
    out.push_back(upload<Word>(group, 1U << phrase_batch, device));
  }
  return out;
}

template scan_plan<std::uint32_t> plan_scan(const program&, const options&, const plan_limits&,
                                            uploader);
template scan_plan<std::uint64_t> plan_scan(const program&, const options&, const plan_limits&,
                                            uploader);
template std::vector<group_tables<std::uint32_t>> plan_phrase_fallback(
    const program&, std::span<const std::uint32_t>, const plan_limits&, uploader);
template std::vector<group_tables<std::uint64_t>> plan_phrase_fallback(
    const program&, std::span<const std::uint32_t>, const plan_limits&, uploader);

std::vector<empty_match_rule> empty_match_rules(const program& rules) {
  std::vector<empty_match_rule> found;
  for (std::uint32_t rank = 0; rank < rules.ids().size(); ++rank) {
    const symbol_set symbols = symbols_after_empty_match(rules.contents().by_rank[rank].ends);
    if (symbols.none()) continue;
    empty_match_rule& rule = found.emplace_back(empty_match_rule{rules.ids()[rank], rank, {}});
    for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
      if (symbols[symbol]) rule.symbols[symbol / 32] |= 1U << symbol % 32;
    }
  }
  return found;
}

}  // namespace vyre::scan::detail
