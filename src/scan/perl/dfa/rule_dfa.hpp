// Numbers a DFA's states and events as its lessons lead to them, and keeps its tables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <vyre/core/detail/interner.hpp>

#include "scan/perl/dfa/derivative.hpp"
#include "scan/perl/dfa/rule_symbols.hpp"

namespace vyre::scan::detail::perl {

class rule_dfa {
 public:
  std::uint64_t effort = 0;  ///< The steps that it may still take.
  bool is_full = false;
  bool has_changed = true;

  rule_dfa(const code_image& image, const rule_code& rule, graph_image graph)
      : symbols_{image, rule},
        derivatives_{image, rule, std::move(graph), symbols_},
        transitions_(dfa_transition::first_row + entry_states * symbols_.count()),
        events_(1) {}

  void learn(const lesson& given) {
    std::uint32_t row = given.row;
    for (const std::uint16_t symbol : given.symbols) {
      if (row < dfa_transition::first_row) return;
      if (transitions_[row + symbol] == dfa_transition::unlearnt) {
        if (effort == 0 || is_full) return;
        const std::uint32_t found = find_transition(state_of(row), symbol);
        transitions_[row + symbol] = found;
        has_changed = true;
      }
      row = transitions_[row + symbol] & dfa_transition::row_mask;
    }
  }

  attempt_dfa upload(uploader device) {
    if (fixed_.symbols == nullptr) {
      const bool has_codes = !symbols_.characters.codes.empty();
      fixed_ = {
          .symbols = fixed_memory_.keep(device, symbols_.by_letter),
          .block_of =
              has_codes ? fixed_memory_.keep(device, symbols_.characters.block_of) : nullptr,
          .codes = has_codes ? fixed_memory_.keep(device, symbols_.characters.codes) : nullptr,
          .symbol_count = symbols_.count(),
          .own_letters = static_cast<std::uint16_t>(symbols_.reads_characters ? 0x80 : 0x100)};
    }
    learnt_memory_ = {};
    attempt_dfa whole = fixed_;
    whole.transitions = learnt_memory_.keep(device, transitions_);
    whole.events = learnt_memory_.keep(device, events_);
    has_changed = false;
    return whole;
  }

 private:
  /// They have no list, and only read the symbol behind.
  static constexpr std::uint32_t entry_states = 2;
  static constexpr std::size_t most_event_steps = 1U << (32 - dfa_transition::row_bits);
  static constexpr std::size_t most_tokens = 1U << 18U;
  /// What it costs to number a state and an event, beside a derivative's own steps.
  static constexpr std::uint64_t steps_to_number = 16;

  [[nodiscard]] std::uint32_t state_of(std::uint32_t row) const {
    return (row - dfa_transition::first_row) / symbols_.count();
  }

  std::uint32_t find_transition(std::uint32_t state, std::uint16_t symbol) {
    if (symbol == rule_symbols::stray) return dfa_transition::unlearnable;
    if (state < entry_states) return row_of(derivatives_.entry(state == 0), symbol);
    const std::span<const way_token> key = states_[state - entry_states];
    std::optional<derivative> next = derivatives_.derive(
        key.first(key.size() - 1), static_cast<std::uint16_t>(key.back().value), symbol);
    effort -= min(effort, derivatives_.steps() + steps_to_number);
    if (!next) return dfa_transition::unlearnable;
    const std::uint32_t event = place_of(next->event);
    const std::uint32_t row = row_of(std::move(next->list), symbol);
    return is_full ? dfa_transition::unlearnable : event << dfa_transition::row_bits | row;
  }

  std::uint32_t row_of(std::vector<way_token> list, std::uint16_t behind) {
    if (list.empty()) return dfa_transition::failed;
    if (list[0].kind == way_kind::matched) return dfa_transition::matched;
    // A state's key ends with the symbol behind it, where that matters.
    behind = derivatives_.looks_back(list) ? symbols_.as_behind(behind) : rule_symbols::stray;
    list.push_back({way_kind::behind, 0, behind});
    const std::uint32_t row =
        dfa_transition::first_row + (entry_states + states_.intern(list)) * symbols_.count();
    if (row < transitions_.size()) return row;
    tokens_ += list.size();
    is_full |= row > dfa_transition::row_mask || tokens_ > most_tokens;
    if (is_full) return dfa_transition::unlearnable;
    transitions_.resize(row + symbols_.count());
    return row;
  }

  std::uint32_t place_of(std::span<const history_step> event) {
    if (event.empty()) return 0;
    const std::uint32_t number = distinct_events_.intern(event);
    if (number == event_places_.size()) {
      event_places_.push_back(static_cast<std::uint32_t>(events_.size()));
      automata::append(events_, event);
    }
    is_full |= event_places_[number] >= most_event_steps;
    return event_places_[number];
  }

  rule_symbols symbols_;
  differentiator derivatives_;
  vyre::detail::basic_interner<way_token> states_;
  std::size_t tokens_ = 0;  // Of all the states.
  std::vector<std::uint32_t> transitions_;
  vyre::detail::basic_interner<history_step> distinct_events_;
  std::vector<std::uint32_t> event_places_;
  std::vector<history_step> events_;

  attempt_dfa fixed_;
  table_store fixed_memory_;
  table_store learnt_memory_;
};

}  // namespace vyre::scan::detail::perl
