// The attempts that a rule often makes, as a DFA. A state is all that the backtracker could still
// do from an offset, and there may be countless ones, so a DFA has only what it has *learnt* from
// the text. The backtracker makes any attempt that leaves it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <vyre/scan/detail/tables/perl_tables.hpp>

namespace vyre::scan::detail::perl {

/// What is read in one step: a byte, a character's code, or one of these.
struct letter {
  static constexpr std::uint32_t edge = 256;  ///< Before the text, or after it.
  static constexpr std::uint32_t last_newline = 257;
  static constexpr std::uint32_t return_of_crlf = 258;
  static constexpr std::uint32_t stray = 259;  ///< A byte that has no code.
  static constexpr std::uint32_t count = 260;
};

/// The next state's row in the low bits, and above them an event, or 0.
struct dfa_transition {
  static constexpr unsigned row_bits = 18;
  static constexpr std::uint32_t row_mask = (1U << row_bits) - 1;

  // What stands for a row where the walk ends.
  static constexpr std::uint32_t unlearnt = 0;
  static constexpr std::uint32_t unlearnable = 1;
  static constexpr std::uint32_t failed = 2;
  static constexpr std::uint32_t matched = 3;
  static constexpr std::uint32_t first_row = 4;
};

/// The ways that are open in a state have numbered *histories* of the slots that they have set. An
/// *event* changes those. It has a chain of steps for each new history, which begins at its number.
struct history_step {
  static constexpr std::uint16_t no_slot = UINT16_MAX;

  std::uint16_t slot;  ///< The match's end follows the groups' slots.
  std::uint16_t next;  ///< A step of the event or, without a slot, the history that it extends.
};

struct attempt_dfa {
  /// A walk's memory is the same in every pass, so that it decides the same attempts.
  static constexpr std::uint32_t walk_words = 384;
  static constexpr std::uint32_t most_rule_slots = 126;
  static constexpr std::uint64_t most_bytes = 3U << 19U;  ///< 2^18 transitions, and all else.

  const std::uint32_t* transitions = nullptr;  ///< Null if the rule has no DFA.
  const history_step* events = nullptr;
  /// By letter: its *symbol*, which those share that the rule cannot tell apart.
  const std::uint16_t* symbols = nullptr;
  /// As in an `alphabet`. Both are null if no character has a code.
  const std::uint16_t* block_of = nullptr;
  const std::uint8_t* codes = nullptr;
  std::uint16_t symbol_count = 0;
  std::uint16_t own_letters = 0;  ///< The bytes from here on are read as characters.

  /// A walk from here first reads the letter before the attempt.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t entry_row(bool may_be_empty) const {
    return dfa_transition::first_row + (may_be_empty ? 0 : symbol_count);
  }
};

/// The symbols from where a walk met a transition that is not yet learnt.
struct lesson {
  static constexpr std::uint32_t length = 252;

  std::uint32_t rank;
  std::uint32_t row;
  std::uint16_t symbols[length];
};

/// The DFAs of a list's rules, on the host.
class dfa_learner {
 public:
  /// `code` must outlive it.
  explicit dfa_learner(const compiled_code& code);
  dfa_learner(dfa_learner&&) noexcept;
  ~dfa_learner();

  /// Gives the rule a DFA, which is at first empty, and about this many steps to learn with.
  /// Returns false if it can never learn any more.
  bool allow(std::size_t rule, std::uint64_t effort);

  /// Returns whether its rule has any effort left.
  bool learn(const lesson& given);

  /// By rule. It uploads those that have changed, and frees what they were.
  [[nodiscard]] std::span<const attempt_dfa> upload(uploader device);

 private:
  struct contents;
  std::unique_ptr<contents> contents_;
};

}  // namespace vyre::scan::detail::perl
