// One thread runs one rule's automaton, in either direction, and touches only the words of
// positions that are in use.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/filter/filter_data.hpp>

namespace vyre::scan::detail {

/// Room for a machine's positions before and after a step.
inline constexpr unsigned machine_spare_words = 2 * max_confirm_words;

/// The positions that may read the next symbol. Most of the time they fit one word, which is held
/// here; the others wait in spare memory.
struct enabled_positions {
  std::uint32_t first_word;  ///< The automaton's, in the tables.
  std::uint32_t spare_at;
  std::uint32_t held_word = 0;
  std::uint32_t held_bits = 0;  ///< 0 only if there are no positions.
  std::uint64_t other_words = 0;
};

template <class Context>
class sparse_machine {
 public:
  enabled_positions enabled{};
  std::uint32_t words_stepped = 0;

  VYRE_HOST_DEVICE sparse_machine(const filter_data& data, std::uint32_t* spare)
      : data_{data}, spare_{spare} {}

  [[nodiscard]] VYRE_HOST_DEVICE bool is_dead() const { return enabled.held_bits == 0; }

  [[nodiscard]] VYRE_HOST_DEVICE const confirm_word& table(std::uint32_t word) const {
    return data_.words[enabled.first_word + word];
  }

  VYRE_HOST_DEVICE void enable(std::uint32_t word, std::uint32_t bits) {
    if (bits == 0) return;
    if (is_dead() || word == enabled.held_word) {
      enabled.held_word = word;
      enabled.held_bits |= bits;
      return;
    }
    std::uint32_t& spare = spare_[enabled.spare_at + word];
    spare = ((enabled.other_words >> word) & 1U) != 0 ? spare | bits : bits;
    enabled.other_words |= std::uint64_t{1} << word;
  }

  /// Enables one of the sets that the tables name, in all of a rule's words.
  VYRE_HOST_DEVICE void enable_all(std::uint32_t confirm_word::* set, std::uint32_t words) {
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
      const confirm_word& own = table(word);
      const confirm_roles roles = Context::load_readonly(&own.roles);
      const std::uint32_t active = bits & Context::load_readonly(own.masks + symbol);
      see(word, active);
      accepted |= active & roles.accepts;
      enable(word, (active & roles.advances) << 1U | (active & roles.loops));
      follow_jumps(own, active & roles.jumps);
    });
    return accepted != 0;
  }

  VYRE_HOST_DEVICE bool step(std::uint32_t symbol) {
    return step(symbol, [](std::uint32_t /*word*/, std::uint32_t /*active*/) {});
  }

  /// Keeps of each word the positions in `kept(word)`.
  template <class Kept>
  VYRE_HOST_DEVICE void keep(Kept kept) {
    replace([&](std::uint32_t word, std::uint32_t bits) { enable(word, bits & kept(word)); });
  }

 private:
  // Empties the set, and calls `visit(word, bits)` on what it held.
  template <class Visit>
  VYRE_HOST_DEVICE void replace(Visit visit) {
    enabled_positions old = enabled;
    enabled = {old.first_word, old.spare_at ^ max_confirm_words};
    VYRE_ROLLED
    while (true) {
      visit(old.held_word, old.held_bits);
      if (old.other_words == 0) return;
      old.held_word = Context::countr_zero(old.other_words);
      old.held_bits = spare_[old.spare_at + old.held_word];
      old.other_words &= old.other_words - 1;
    }
  }

  VYRE_HOST_DEVICE void follow_jumps(const confirm_word& own, std::uint32_t sources) {
    std::uint32_t next = 0;
    VYRE_ROLLED
    while ((sources | next) != 0) {
      const confirm_jump jump = Context::load_readonly(
          next != 0 ? data_.further_jumps + next : own.jumps + Context::countr_zero(sources));
      enable(jump.word, jump.targets);
      sources &= ~jump.sources;
      next = jump.next;
    }
  }

  const filter_data& data_;
  std::uint32_t* spare_;
};

}  // namespace vyre::scan::detail
