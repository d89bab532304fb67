// Turns a set of code points into the smallest acyclic automaton that reads one of them as
// well-formed UTF-8. Equal prefixes and equal suffixes share their positions.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <vyre/core/detail/interner.hpp>

#include "automata/nfa.hpp"
#include "regex/unicode.hpp"

namespace vyre::regex {

/// The members of a coalesced `set` up to `last`, which is at most 255, as symbols.
inline symbol_set byte_symbols(std::span<const interval> set, std::uint32_t last) {
  symbol_set symbols;
  for (const interval range : set) {
    for (std::uint32_t byte = range.first; byte <= std::min(range.last, last); ++byte) {
      symbols[byte] = true;
    }
  }
  symbols[final_newline] = symbols['\n'];
  return symbols;
}

/// The code points whose encodings have one, two and three continuation bytes.
inline constexpr std::array<interval, 3> utf8_lengths{
    {{0x80, 0x7FF}, {0x800, 0xFFFF}, {0x10000, last_code_point}}};

/// The code points whose encodings start with `lead`, which is from 0xC2 to 0xF4.
inline interval code_points_led_by(std::uint32_t lead) {
  const unsigned tail = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
  const std::uint32_t first = (lead & (0x3FU >> tail)) << (6 * tail);
  return {std::max(first, utf8_lengths[tail - 1].first),
          std::min(first + (1U << (6 * tail)) - 1, last_code_point)};
}

class utf8_encoder {
 public:
  /// `set` must be coalesced. Surrogates have no encoding and are left out.
  explicit utf8_encoder(std::span<const interval> set) : ascii_{byte_symbols(set, last_ascii)} {
    for (const interval range : set) append_difference(range, {&surrogates, 1}, set_);
  }

  /// A character enters at a position that `starts` and is complete at one that `accepts`.
  [[nodiscard]] nfa encode() && {
    state_of({});  // `complete` takes the first number.
    std::vector<step> leads;
    for (unsigned tail = 1; tail <= utf8_lengths.size(); ++tail) {
      add_steps(utf8_lengths[tail - 1], tail, true, leads);
    }
    const state entry = states_[state_of(leads)];
    rank_.resize(steps_.size());
    order(entry);
    return lay_out(entry);
  }

 private:
  /// The bytes that lead to one state; bit i stands for 0xC0 + i in a lead, else for 0x80 + i.
  struct step {
    std::uint64_t bytes;
    std::uint32_t target;
    std::uint32_t lead;  ///< 0 or 1, and this wide so that no byte is padding.
  };
  using step_words = std::array<std::uint32_t, sizeof(step) / sizeof(std::uint32_t)>;
  using state = std::span<const std::uint32_t>;  // Indices into `steps_`.

  static constexpr std::uint32_t complete = 0;  // The state after a character's last byte.
  static constexpr std::uint32_t no_member = ~0U;
  static constexpr unsigned payload_bits = 6;
  static constexpr unsigned payload_values = 1U << payload_bits;

  /// The first member from `code_point` on. Calls must ascend.
  std::uint32_t next_member(std::uint32_t code_point) {
    while (cursor_ < set_.size() && set_[cursor_].last < code_point) ++cursor_;
    return cursor_ < set_.size() ? std::max(code_point, set_[cursor_].first) : no_member;
  }

  /// Sorts the members within `window` by their byte that has `tail` bytes after it.
  void add_steps(interval window, unsigned tail, bool lead, std::vector<step>& out) {
    const unsigned shift = tail * payload_bits;
    const std::uint32_t length_mark = lead ? payload_values - (payload_values >> (tail - 1)) : 0;
    for (std::uint32_t member = next_member(window.first); member <= window.last;) {
      const interval block{member, member | ((1U << shift) - 1)};
      const std::uint64_t bit = std::uint64_t{1}
                                << (length_mark | (member >> shift) % payload_values);
      const std::uint32_t target = state_for(block, tail);
      auto same = out.begin();
      while (same != out.end() && same->target != target) ++same;
      if (same == out.end()) {
        out.push_back({bit, target, lead ? 1U : 0U});
      } else {
        same->bytes |= bit;
      }
      member = next_member(block.last + 1);
    }
  }

  /// The step that reads the last byte of the members within `block`.
  step last_step(interval block) {
    constexpr std::uint64_t ones = ~std::uint64_t{0};
    std::uint64_t bytes = 0;
    for (std::uint32_t member = next_member(block.first); member <= block.last;) {
      const std::uint32_t last = std::min(set_[cursor_].last, block.last);
      bytes |= (ones << (member % payload_values)) & (ones >> (block.last - last));
      member = next_member(last + 1);
    }
    return {bytes, complete, 0};
  }

  /// The state that reads the last `tail` bytes of the members within `block`.
  std::uint32_t state_for(interval block, unsigned tail) {
    const bool full =
        block.first % (1U << (tail * payload_bits)) == 0 && set_[cursor_].last >= block.last;
    if (full && full_states_[tail] != complete) return full_states_[tail];
    std::vector<step> steps;
    if (tail == 1) {
      steps.push_back(last_step(block));
    } else {
      add_steps(block, tail - 1, false, steps);
    }
    const std::uint32_t index = state_of(steps);
    if (full) full_states_[tail] = index;
    return index;
  }

  std::uint32_t state_of(const std::vector<step>& steps) {
    std::vector<std::uint32_t> numbers;
    for (const step& each : steps) {
      numbers.push_back(step_numbers_.intern(std::bit_cast<step_words>(each)));
      if (numbers.back() == steps_.size()) steps_.push_back(each);
    }
    return states_.intern(numbers);
  }

  /// Depth-first post-order. Read backwards, it puts most steps just before their successor.
  void order(state from) {
    for (std::size_t left = from.size(); left > 0; --left) {
      const std::uint32_t index = from[left - 1];
      if (rank_[index] != 0) continue;
      order(states_[steps_[index].target]);
      post_order_.push_back(index);
      rank_[index] = static_cast<std::uint32_t>(post_order_.size());
    }
  }

  [[nodiscard]] nfa lay_out(state entry) const {
    nfa result;
    interval_list successors;
    if (ascii_.any()) {
      result.positions.push_back({.symbols = ascii_, .starts = true, .accepts = true});
      result.add_row(successors);
    }
    const std::uint32_t size = result.size() + step_numbers_.size();
    for (std::size_t left = post_order_.size(); left > 0; --left) {
      const std::uint32_t index = post_order_[left - 1];
      const step& each = steps_[index];
      result.positions.push_back(
          {.symbols = symbol_set{each.bytes} << (each.lead != 0 ? 0xC0 : 0x80),
           .accepts = each.target == complete});
      for (const std::uint32_t next : states_[each.target]) {
        successors.push_back({size - rank_[next], size - rank_[next]});
      }
      result.add_row(successors);
    }
    for (const std::uint32_t index : entry) result.positions[size - rank_[index]].starts = true;
    return result;
  }

  symbol_set ascii_;
  interval_list set_;
  std::size_t cursor_ = 0;
  std::vector<step> steps_;
  vyre::detail::interner step_numbers_;
  vyre::detail::interner states_;
  std::array<std::uint32_t, utf8_lengths.size() + 1> full_states_{};  // By bytes left to read.
  std::vector<std::uint32_t> post_order_;
  std::vector<std::uint32_t> rank_;  // A step's place in `post_order_`, counting from 1.
};

}  // namespace vyre::regex
