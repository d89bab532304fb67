// How characters beyond ASCII become the symbols of an NFA: as the bytes of their UTF-8, or
// in some other way that the text is then brought into.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "automata/expression.hpp"
#include "regex/utf8.hpp"

namespace vyre::regex {

inline constexpr interval beyond_ascii{last_ascii + 1, last_code_point};

/// Case aside: ignoring it, `[^ks]` leaves out the Kelvin sign and the long s too.
inline bool leaves_out_only_ascii(std::span<const interval> set) {
  static constexpr std::array<interval, 3> rest{
      {{last_ascii + 1, 0x17E}, {0x180, 0x2129}, {0x212B, last_code_point}}};
  return includes(set, rest);
}

/// Each `set` is coalesced, and has a member beyond ASCII.
class character_encoding {
 public:
  character_encoding() = default;
  character_encoding(const character_encoding&) = delete;
  character_encoding& operator=(const character_encoding&) = delete;
  virtual ~character_encoding() = default;

  /// One character of `set`.
  virtual node_id add_character(expression& tree, std::span<const interval> set) = 0;

  /// An unbounded repeat of characters of `set`, or bytes that are not UTF-8.
  virtual node_id add_lenient_run(expression& tree, std::span<const interval> set,
                                  repeat_bounds bounds) = 0;

  /// One byte of `set`, as the text was stored.
  virtual node_id add_byte(expression& tree, std::span<const interval> set) {
    return tree.add_symbols(byte_symbols(set, last_byte));
  }

  /// The kinds of symbol that a Unicode `\b` takes for part of a word.
  virtual kind_set word_kinds() { return kinds::word; }

  /// Where two symbols may belong to one character.
  [[nodiscard]] virtual condition inside_character() const { return never; }

  /// Says that the text has lost the CR of each CRLF.
  void join_crlf() { has_crlf_ = false; }
  [[nodiscard]] bool has_crlf() const { return has_crlf_; }

 private:
  bool has_crlf_ = true;
};

/// One byte of `set` that the bytes on either side show to be part of no character.
inline node_id add_lone_byte(expression& tree, node_id byte) {
  const node_id edge = tree.add_assertion(~inside_utf8_character);
  return tree.add_sequence(std::array{edge, byte, edge});
}

/// For text as it is stored.
class utf8_encoding final : public character_encoding {
 public:
  node_id add_character(expression& tree, std::span<const interval> set) override {
    return tree.add_embedded(nfa_for(set));
  }

  /// It runs over bytes, and stops only between characters. A byte beyond ASCII counts as one with
  /// the continuation bytes that follow it.
  node_id add_lenient_run(expression& tree, std::span<const interval> set,
                          repeat_bounds bounds) override {
    const symbol_set ascii = byte_symbols(set, last_ascii);
    const symbol_set& high = symbols_of(kinds::beyond_ascii);
    if (!includes(set, {&beyond_ascii, 1})) {
      const std::array either{add_character(tree, set),
                              add_lone_byte(tree, tree.add_symbols(high))};
      return tree.add_repeat(tree.add_alternation(either), bounds);
    }
    const node_id edge = tree.add_assertion(~inside_utf8_character);
    const node_id bytes =
        tree.add_repeat(tree.add_symbols(ascii | high), {1, unbounded, bounds.lazy});
    const node_id run = tree.add_sequence(std::array{bytes, edge});
    const std::uint32_t min = bounds.min;
    if (min <= 1) return tree.add_repeat(run, {min, 1, bounds.lazy});

    const node_id tail =
        tree.add_repeat(tree.add_symbols(symbols_of(kinds::continuation)), {0, unbounded});
    const node_id wide = tree.add_sequence(std::array{tree.add_symbols(high), tail, edge});
    const node_id one = tree.add_alternation(std::array{tree.add_symbols(ascii), wide});
    return tree.add_sequence(std::array{tree.add_repeat(one, {min - 1, min - 1}), run});
  }

  [[nodiscard]] condition inside_character() const override { return inside_utf8_character; }

 private:
  struct entry {
    interval_list set;
    nfa encoding;
  };

  /// Remembers recent ones: rule sets use the same few letters and classes again and again.
  const nfa& nfa_for(std::span<const interval> set) {
    constexpr std::size_t capacity = 251;
    if (entries_.empty()) entries_ = std::vector<entry>(capacity);
    std::size_t hash = 0;
    for (const interval range : set) hash = (((hash * 31) + range.first) * 31) + range.last;
    entry& slot = entries_[hash % capacity];
    if (!std::equal(set.begin(), set.end(), slot.set.begin(), slot.set.end())) {
      slot.set.clear();
      slot.encoding = utf8_encoder{set}.encode();
      append(slot.set, set);
    }
    return slot.encoding;
  }

  std::vector<entry> entries_;
};

}  // namespace vyre::regex
