#include "scan/engines/sparse_writer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace vyre::scan::detail {

using namespace automata;

namespace {

constexpr std::uint32_t word_size = sparse_word::bits;

void add_masks(sparse_word& word, std::span<const position> positions) {
  std::uint32_t alike = 0;
  for (std::uint32_t index = 0; index < positions.size(); ++index) {
    const symbol_set& symbols = positions[index].symbols;
    alike |= bit_of(index);
    if (index + 1 < positions.size() && positions[index + 1].symbols == symbols) continue;
    for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
      if (symbols[symbol]) word.masks[symbol] |= alike;
    }
    word.masks[sparse_word::any_symbol] |= std::exchange(alike, 0);
  }
}

/// Gives the word the roles of a position, and returns the successors that need a jump.
interval_list add_roles(sparse_word& word, const sparse_nfa& source, std::uint32_t index) {
  const position& own = source.positions[index];
  const bool is_dominated = source.is_dominated(index);
  const interval near{index, (index + 1) % word_size == 0 ? index : index + 1};
  const auto give = [&](std::uint32_t& set, bool holds) { set |= holds ? bit_of(index) : 0; };
  give(word.undominated, !is_dominated);
  give(word.chained, source.dominator(index) + 1 == index);
  give(word.starts,
       own.starts && !(is_dominated && source.positions[source.dominator(index)].starts));
  give(word.roles.accepts, own.accepts);
  give(word.roles.loops, source.leads(index, index));
  give(word.roles.advances, near.last != index && source.leads(index, near.last));
  interval_list far;
  for (const interval range : source.follow(index)) append_difference(range, {&near, 1}, far);
  give(word.roles.jumps, !far.empty());
  return far;
}

}  // namespace

std::uint32_t sparse_writer::add(const sparse_nfa& source, bool has_runs) {
  const auto first_word = static_cast<std::uint32_t>(words.size());
  for (std::uint32_t first = 0; first < source.size(); first += word_size) {
    sparse_word& word = words.emplace_back();
    const std::uint32_t end = min(first + word_size, source.size());
    add_masks(word, std::span{source.positions}.subspan(first, end - first));
    std::vector<std::pair<interval_list, std::uint32_t>> jumps;  // Targets, and their sources.
    for (std::uint32_t index = first; index < end; ++index) {
      interval_list far = add_roles(word, source, index);
      if (far.empty()) continue;
      const auto same =
          std::ranges::find_if(jumps, [&](const auto& each) { return each.first == far; });
      (same != jumps.end() ? *same : jumps.emplace_back(std::move(far), 0)).second |= bit_of(index);
    }
    for (const auto& [targets, sources] : jumps) {
      const sparse_jump head = link(sources, targets, has_runs);
      for (std::uint32_t rest = sources; rest != 0; rest &= rest - 1)
        word.jumps[std::countr_zero(rest)] = head;
    }
  }
  return first_word;
}

sparse_jump sparse_writer::link(std::uint32_t sources, const interval_list& targets,
                                bool has_runs) {
  sparse_jump head{sources, targets[0].first / word_size, 0, 0};
  const auto prepend = [&](std::uint32_t own_sources, std::uint32_t word) {
    further_jumps.push_back(head);
    head = {own_sources, word, 0, static_cast<std::uint32_t>(further_jumps.size() - 1)};
  };
  for (const interval range : targets) {
    const std::uint32_t last_word = range.last / word_size;
    for (std::uint32_t word = range.first / word_size; word <= last_word; ++word) {
      if (has_runs && word * word_size > range.first && word + 1 < last_word) {
        prepend(last_word, std::exchange(word, last_word));
      }
      if (word != head.word) prepend(sources, word);
      const std::uint32_t low = max(range.first, word * word_size) % word_size;
      const std::uint32_t high = word == last_word ? range.last % word_size : word_size - 1;
      head.targets |= (~0U << low) & (~0U >> (word_size - 1 - high));
    }
  }
  return head;
}

}  // namespace vyre::scan::detail
