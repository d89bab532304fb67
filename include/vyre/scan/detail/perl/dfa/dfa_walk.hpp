// One thread's attempt by a rule's DFA. It notes each event as it reads, and after a match goes
// back through them for the history that won.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/scan/detail/perl/backtrack/backtracker.hpp>
#include <vyre/scan/detail/tables/alphabet.hpp>
#include <vyre/scan/detail/tables/attempt_dfa.hpp>

namespace vyre::scan::detail::perl {

template <class Context>
class dfa_walk {
 public:
  /// `memory` takes the slots, and then the events.
  VYRE_HOST_DEVICE dfa_walk(const attempt_dfa& dfa, const subject<Context>& text,
                            std::uint32_t groups, span<offset> memory)
      : dfa_{dfa},
        text_{text},
        slots_{memory.data()},
        end_slot_{2 * groups},
        room_{static_cast<std::uint32_t>(memory.size())} {}

  /// It leaves the attempt `undecided` after about `most_bytes`.
  VYRE_HOST_DEVICE_HOT outcome run(bool may_be_empty, std::uint32_t most_bytes) {
    // An event is noted with its offset in the place of a row.
    const auto last = static_cast<offset>(min(most_bytes, dfa_transition::row_mask));
    const offset farthest = min(text_.horizon, last);
    row_ = dfa_.entry_row(may_be_empty);
    next_ = Context::load_readonly(dfa_.transitions + (row_ + symbol_of(letter_before())));
    logged_ = end_slot_ + 1;
    VYRE_ROLLED
    while (next_ >= dfa_transition::first_row && at_ <= farthest && logged_ < room_) {
      row_ = next_;
      last_read_ = at_;
      next_ = Context::load_readonly(dfa_.transitions + (row_ + symbol_of(read(at_))));
      if (next_ > dfa_transition::row_mask)
        slots_[logged_++] = static_cast<offset>(next_ & ~dfa_transition::row_mask) | last_read_;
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
    VYRE_ROLLED
    for (std::uint32_t slot = has_groups ? 0 : end_slot_; slot <= end_slot_; ++slot)
      slots_[slot] = unset_slot;
    VYRE_ROLLED
    for (std::uint32_t history = 0; logged_ != end_slot_ + 1;) {
      const auto noted = static_cast<std::uint32_t>(slots_[--logged_]);
      const history_step* const event = dfa_.events + (noted >> dfa_transition::row_bits);
      history_step step = Context::load_readonly(event + history);
      VYRE_ROLLED
      for (; step.slot != step.no_slot; step = Context::load_readonly(event + step.next)) {
        const auto at = static_cast<offset>(noted & dfa_transition::row_mask);
        if (!has_groups && step.slot == end_slot_) return {at, slots_};
        if (has_groups && slots_[step.slot] == unset_slot) slots_[step.slot] = at;
      }
      history = step.next;
    }
    return {slots_[end_slot_], slots_};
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
  [[nodiscard]] VYRE_HOST_DEVICE std::uint16_t symbol_of(std::uint32_t read) const {
    return Context::load_readonly(dfa_.symbols + read);
  }

  // Moves `at` past the letter.
  VYRE_HOST_DEVICE std::uint32_t read(offset& at) const {
    if (at >= text_.end) return letter::edge;
    const std::uint32_t byte = text_.byte(at++);
    if (byte > '\r' && byte < dfa_.own_letters) return byte;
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
  offset* slots_;
  std::uint32_t end_slot_;
  std::uint32_t room_;

  std::uint32_t row_ = 0;
  std::uint32_t next_ = 0;
  offset last_read_ = -1;
  offset at_ = 0;
  std::uint32_t logged_ = 0;
};

}  // namespace vyre::scan::detail::perl
