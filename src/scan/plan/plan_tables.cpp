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

template <class Word>
group_tables<Word> upload(const planned_group& group, uploader device) {
  group_tables<Word> out;
  out.choice = {group.has_table(), group.table.layout, group.word.shape, group.word.in_memory};
  out.needs = {.lookback = lookback_of(group.rules), .state_bytes = sizeof(Word)};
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
  out.owners = owners_of(chosen, rules, limits);
  sweep_writer sweeps{rules.ids().size(), chosen.filter ? chosen.filter->factors.wake_rows : 0};
  if (chosen.filter) {
    const factor_set& set = chosen.filter->factors;
    filter_tables& tables = out.filter.emplace();
    upload_verifiers(set, limits, sweeps, tables, device);
    upload_keys(*chosen.filter, limits, tables, device);
    for (const cut_rule& rule : set.woken_rules)
      sweeps.add(rule.profile->sparse(), {rule.profile}, rule.wakes);
  }
  for (const profile_list& members : chosen.sweeps) {
    nfa all;
    for (const rule_profile* rule : members) add_alternative(all, *rule->positions);
    sweeps.add(sparse_nfa{all}, members, {});
  }
  if (!sweeps.empty()) {
    out.sweeps = sweeps.upload(device);
    if (out.filter) out.filter->data.nfas = out.sweeps->data.nfas;
  }

  out.state_bytes = round_up(sweeps.state_bytes(), allocation_alignment);
  for (const planned_group& group : chosen.groups) {
    group_tables<Word>& added = out.groups.emplace_back(upload<Word>(group, device));
    added.state_offset = out.state_bytes;
    if (added.needs.lookback.keeps_stream_state())
      out.state_bytes += round_up(added.needs.state_bytes, allocation_alignment);
  }
  return out;
}

template scan_plan<std::uint32_t> plan_scan(const program&, const options&, const plan_limits&,
                                            uploader);
template scan_plan<std::uint64_t> plan_scan(const program&, const options&, const plan_limits&,
                                            uploader);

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
