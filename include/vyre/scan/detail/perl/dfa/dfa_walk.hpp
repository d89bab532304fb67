// One thread's attempt by a rule's DFA. It logs each event as it reads, and after a match goes
// back through them for the history that won.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/perl/text/outcome.hpp>
#include <vyre/scan/detail/tables/alphabet.hpp>
#include <vyre/scan/detail/tables/attempt_dfa.hpp>

namespace vyre::scan::detail::perl {

template <class Context>
class dfa_walk {
 public:
  /// `memory` has `walk_words`, for the slots and then the log.
  VYRE_HOST_DEVICE dfa_walk(const attempt_dfa& dfa, const subject<Context>& text,
                            std::uint32_t groups, offset* memory)
      : dfa_{dfa}, text_{text}, memory_{memory}, end_slot_{2 * groups}, log_end_{end_slot_ + 1} {}

  /// It leaves the attempt `undecided` after about `most_bytes`.
  VYRE_HOST_DEVICE_HOT outcome run(bool may_be_empty, std::uint64_t most_bytes) {
    const offset farthest =
        min(text_.horizon, static_cast<offset>(min(most_bytes, std::uint64_t{offset_mask})));
    row_ = dfa_.entry_row(may_be_empty);
    next_ = transition_on(letter_before());
    VYRE_ROLLED
    while (next_ >= dfa_transition::first_row && at_ <= farthest && log_end_ < dfa_.walk_words) {
      row_ = next_;
      last_read_ = at_;
      next_ = transition_on(read(at_));
      // On a GPU, the other lanes would wait for it.
      if (Context::lanes == 1 && next_ == row_) pass_run(min(farthest, text_.end));
      if (next_ > dfa_transition::row_mask)
        memory_[log_end_++] = static_cast<offset>(next_ & ~offset_mask) | last_read_;
      next_ &= dfa_transition::row_mask;
    }
    if (next_ == dfa_transition::matched) return outcome::matched;
    return next_ == dfa_transition::failed ? outcome::failed : outcome::undecided;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t bytes_read() const {
    return static_cast<std::uint32_t>(at_);
  }

  /// After a match. Without `has_groups` the slots are of no use.
  VYRE_HOST_DEVICE found_match trace_back(bool has_groups) {
    offset* const slots = memory_;
    VYRE_ROLLED
    for (std::uint32_t slot = 0; has_groups && slot <= end_slot_; ++slot) slots[slot] = unset_slot;
    VYRE_ROLLED
    for (std::uint32_t history = 0; log_end_ != end_slot_ + 1;) {
      const auto logged = static_cast<std::uint32_t>(memory_[--log_end_]);
      const history_step* const event = dfa_.events + (logged >> dfa_transition::row_bits);
      history_step step = Context::load_readonly(event + history);
      VYRE_ROLLED
      for (; step.slot != step.no_slot; step = Context::load_readonly(event + step.next)) {
        const auto at = static_cast<offset>(logged & offset_mask);
        if (!has_groups && step.slot == end_slot_) return {at, slots};
        if (has_groups && slots[step.slot] == unset_slot) slots[step.slot] = at;
      }
      history = step.next;
    }
    return {slots[end_slot_], slots};
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool has_lesson() const {
    return next_ == dfa_transition::unlearnt;
  }

  VYRE_HOST_DEVICE void write_lesson(lesson& out) const {
    out.row = row_;
    offset at = max(last_read_, 0);
    VYRE_ROLLED
    for (std::uint32_t index = 0; index < lesson::length; ++index)
      out.symbols[index] = symbol_of(index == 0 && last_read_ < 0 ? letter_before() : read(at));
  }

 private:
  /// The log has each transition with an event, and its offset in the place of its row.
  static constexpr std::uint32_t offset_mask = dfa_transition::row_mask;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint16_t symbol_of(std::uint32_t read) const {
    return Context::load_readonly(dfa_.symbols + read);
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t transition_on(std::uint32_t read) const {
    return Context::load_readonly(dfa_.transitions + (row_ + symbol_of(read)));
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_own_letter(std::uint32_t byte) const {
    return byte > '\r' && byte < dfa_.own_letters;
  }

  // While the state stays, no load waits for the one before.
  VYRE_HOST_DEVICE void pass_run(offset end) {
    offset at = at_;
    while (at < end && is_own_letter(text_.byte(at)) && transition_on(text_.byte(at)) == row_) ++at;
    at_ = at;
  }

  // Moves `at` past the letter.
  VYRE_HOST_DEVICE std::uint32_t read(offset& at) const {
    if (at >= text_.end) return letter::edge;
    const std::uint32_t byte = text_.byte(at++);
    if (is_own_letter(byte)) return byte;
    if (byte == '\n' && at == text_.end) return letter::last_newline;
    if (byte <= '\r') return text_.is_crlf(at - 1) ? letter::return_of_crlf : byte;
    const decoded here = text_.decode(at - 1);
    if (here.code_point == not_utf8 || dfa_.codes == nullptr) return letter::stray;
    at += static_cast<offset>(here.bytes) - 1;
    constexpr std::uint32_t size = alphabet::block_size;
    const std::uint32_t block = Context::load_readonly(dfa_.block_of + here.code_point / size);
    return Context::load_readonly(dfa_.codes + (block * size + here.code_point % size));
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t letter_before() const {
    if (text_.begin == 0) return letter::edge;
    offset at = text_.byte(-1) < dfa_.own_letters ? -1 : text_.character_before(0, text_.begin);
    const std::uint32_t before = read(at);
    return at == 0 ? before : letter::stray;
  }

  const attempt_dfa& dfa_;
  const subject<Context>& text_;
  offset* memory_;
  std::uint32_t end_slot_;
  std::uint32_t log_end_;

  std::uint32_t row_ = 0;
  std::uint32_t next_ = 0;
  offset last_read_ = -1;
  offset at_ = 0;
};

}  // namespace vyre::scan::detail::perl
