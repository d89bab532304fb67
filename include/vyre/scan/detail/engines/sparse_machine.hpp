// Sparse stepping: one thread runs an NFA, in either direction, and touches only the words of
// positions that are in use. The filter verifies with it, and starts and tokens search with it.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/tables/sparse_tables.hpp>

namespace vyre::scan::detail {

/// Calls `enable(word, bits)` for what follows `active`, whose word is `own`. `bits` may be 0.
template <class Context, bool HasRuns, class Enable>
VYRE_HOST_DEVICE void for_each_successor(const sparse_tables& tables, const sparse_word& own,
                                         const sparse_roles& roles, word_bits active,
                                         Enable enable) {
  enable(active.word, (active.bits & roles.advances) << 1U | (active.bits & roles.loops));
  std::uint32_t sources = active.bits & roles.jumps;
  std::uint32_t next = 0;
  [[maybe_unused]] sparse_jump last_run{};  // Neighbouring positions often have the same.
  VYRE_ROLLED
  while ((sources | next) != 0) {
    const sparse_jump jump = Context::load_readonly(
        next != 0 ? tables.further_jumps + next : own.jumps + Context::countr_zero(sources));
    next = jump.next;
    if (!HasRuns || jump.targets != 0) {
      enable(jump.word, jump.targets);
      sources &= ~jump.sources;
    } else if (jump.word < last_run.word || jump.sources > last_run.sources) {
      for (std::uint32_t word = jump.word; word < jump.sources; ++word) enable(word, ~0U);
      last_run = jump;
    }
  }
}

/// The positions that may read the next symbol. Most of the time they fit one word, which is held
/// here; the others wait in spare memory, of which a step reads one half and writes the other.
struct enabled_positions {
  std::uint32_t first_word;  ///< The automaton's, in the tables.
  std::uint32_t spare_at;
  std::uint32_t held_word = 0;
  std::uint32_t held_bits = 0;    ///< 0 only if there are no positions.
  std::uint64_t other_words = 0;  ///< 0 if there are none. The rest is the spare memory's matter.
};

/// Spare memory for a small NFA: an array by word, with a bit in `other_words` for each in use.
struct few_words {
  static constexpr std::uint32_t half = 64;
  static constexpr bool has_runs = false;

  std::uint32_t* bits_of;

  VYRE_HOST_DEVICE void add(enabled_positions& set, std::uint32_t word, std::uint32_t bits) const {
    std::uint32_t& spare = bits_of[set.spare_at + word];
    spare = ((set.other_words >> word) & 1U) != 0 ? spare | bits : bits;
    set.other_words |= std::uint64_t{1} << word;
  }

  template <class Context>
  VYRE_HOST_DEVICE void hold_next(enabled_positions& set) const {
    set.held_word = Context::countr_zero(set.other_words);
    set.held_bits = bits_of[set.spare_at + set.held_word];
    set.other_words &= set.other_words - 1;
  }
};

/// A thread's array, whose items interleave with those of its warp's other lanes.
template <class T>
struct lane_array {
  T* first = nullptr;
  unsigned stride = 0;

  VYRE_HOST_DEVICE T& operator[](std::uint32_t index) const { return first[index * stride]; }
};

/// Spare memory for an NFA of any size: a list of `other_words` words, and each word's place in it.
struct many_words {
  /// Each item has the word and its bits for both halves, and then a place.
  static constexpr std::uint32_t item_words = 5;
  static constexpr std::uint32_t half = 2;
  static constexpr bool has_runs = true;

  lane_array<std::uint32_t> items;

  VYRE_HOST_DEVICE void add(enabled_positions& set, std::uint32_t word, std::uint32_t bits) const {
    std::uint32_t& place = items[word * item_words + 2 * half];
    if (place >= set.other_words || at(set, place, 0) != word) {
      place = static_cast<std::uint32_t>(set.other_words++);
      at(set, place, 0) = word;
      at(set, place, 1) = 0;
    }
    at(set, place, 1) |= bits;
  }

  template <class Context>
  VYRE_HOST_DEVICE void hold_next(enabled_positions& set) const {
    const auto place = static_cast<std::uint32_t>(--set.other_words);
    set.held_word = at(set, place, 0);
    set.held_bits = at(set, place, 1);
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t& at(const enabled_positions& set,
                                                   std::uint32_t place, std::uint32_t field) const {
    return items[place * item_words + set.spare_at + field];
  }
};

template <class Context, class Spare = few_words>
class sparse_machine {
 public:
  enabled_positions enabled{};
  std::uint32_t words_stepped = 0;

  VYRE_HOST_DEVICE sparse_machine(const sparse_tables& tables, Spare spare)
      : tables_{tables}, spare_{spare} {}

  [[nodiscard]] VYRE_HOST_DEVICE bool is_dead() const { return enabled.held_bits == 0; }

  [[nodiscard]] VYRE_HOST_DEVICE const sparse_word& table(std::uint32_t word) const {
    return tables_.words[enabled.first_word + word];
  }

  VYRE_HOST_DEVICE void enable(std::uint32_t word, std::uint32_t bits) {
    if (bits == 0) return;
    if (is_dead() || word == enabled.held_word) {
      enabled.held_word = word;
      enabled.held_bits |= bits;
    } else {
      spare_.add(enabled, word, bits);
    }
  }

  /// Enables one of the sets that the tables name, in all of a rule's words.
  VYRE_HOST_DEVICE void enable_all(std::uint32_t sparse_word::* set, std::uint32_t words) {
    VYRE_ROLLED
    for (std::uint32_t word = 0; word < words; ++word)
      enable(word, Context::load_readonly(&(table(word).*set)));
  }

  /// Reads a symbol, and calls `see(word, positions that took it)`. Returns whether one accepts.
  template <class See>
  VYRE_HOST_DEVICE bool step(std::uint32_t symbol, See see) {
    std::uint32_t accepted = 0;
    replace([&](std::uint32_t word, std::uint32_t bits) {
      ++words_stepped;
      const sparse_word& own = table(word);
      const sparse_roles roles = Context::load_readonly(&own.roles);
      const std::uint32_t active = bits & Context::load_readonly(own.masks + symbol);
      see(word, active);
      accepted |= active & roles.accepts;
      for_each_successor<Context, Spare::has_runs>(
          tables_, own, roles, {word, active},
          [&](std::uint32_t to, std::uint32_t targets) { enable(to, targets); });
    });
    return accepted != 0;
  }

  VYRE_HOST_DEVICE bool step(std::uint32_t symbol) {
    return step(symbol, [](std::uint32_t /*word*/, std::uint32_t /*active*/) {});
  }

  /// Keeps of each word the positions in `kept(word, bits)`.
  template <class Kept>
  VYRE_HOST_DEVICE void keep(Kept kept) {
    replace([&](std::uint32_t word, std::uint32_t bits) { enable(word, bits & kept(word, bits)); });
  }

  /// Calls `visit(word, bits)` for each word of `set`.
  template <class Visit>
  VYRE_HOST_DEVICE void for_each_word(enabled_positions set, Visit visit) const {
    VYRE_ROLLED
    while (true) {
      visit(set.held_word, set.held_bits);
      if (set.other_words == 0) return;
      spare_.template hold_next<Context>(set);
    }
  }

 private:
  // Empties the set, and calls `visit(word, bits)` on what it held.
  template <class Visit>
  VYRE_HOST_DEVICE void replace(Visit visit) {
    const enabled_positions old = enabled;
    enabled = {old.first_word, old.spare_at ^ Spare::half};
    for_each_word(old, visit);
  }

  const sparse_tables& tables_;
  Spare spare_;
};

}  // namespace vyre::scan::detail
