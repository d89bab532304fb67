// One thread's attempt at a match from one start. What it may come back to waits on a stack, with
// the old value of each slot that it has written since.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/regex/limits.hpp>
#include <vyre/scan/detail/perl/text/outcome.hpp>
#include <vyre/scan/detail/perl/text/subject.hpp>

namespace vyre::scan::detail::perl {

/// A rule, or one of its scopes, from an offset.
struct code_part {
  std::uint32_t entry;
  std::uint32_t exit;
  offset start = 0;
};

struct frame {
  static constexpr std::uint32_t restores = 1U << 31U;

  std::uint32_t origin;  ///< The instruction that left it, or `restores` and a slot.
  offset at;
  offset bound;  ///< Of a greedy run its least end, and of a lazy one the characters it has read.
};

template <class Context>
class backtracker {
 public:
  /// `memory` takes the slots, and then the stack. It has room for the slots at least, or is empty
  /// if the machine is never run.
  VYRE_HOST_DEVICE backtracker(const code_tables& tables, const rule_code& rule,
                               span<offset> memory, bool keeps_groups)
      : tables_{tables},
        rule_{rule},
        slots_{memory.data()},
        stack_{reinterpret_cast<frame*>(memory.data() + (memory.empty() ? 0 : rule.slots))},
        room_{static_cast<std::uint32_t>((memory.size() - rule.slots) * sizeof(offset) /
                                         sizeof(frame))},
        keeps_groups_{keeps_groups} {
    if (memory.empty()) return;
    for (std::uint32_t slot = 0; slot < rule.slots; ++slot) slots_[slot] = unset_slot;
  }

  /// Goes through each way until `takes(end)` accepts where one of them ends.
  template <class Takes>
  VYRE_HOST_DEVICE_HOT outcome attempt(const subject<Context>& text, code_part part,
                                       std::uint32_t most_steps, Takes takes) {
    unwind();
    next_ = part.entry;
    at_ = part.start;
    steps_ = 0;
    VYRE_ROLLED
    for (;;) {
      if (depth_ == room_) return outcome::too_deep;  // No step leaves more than one frame.
      bool goes_on = false;
      if (next_ != part.exit) {
        goes_on = step(text, Context::load_readonly(tables_.code + next_++));
      } else if (takes(at_)) {
        return outcome::matched;
      }
      VYRE_ROLLED
      for (;; goes_on = resume(text, stack_[--depth_])) {
        if (++steps_ >= most_steps) return outcome::too_long;
        if (at_ > text.horizon) return outcome::too_far;
        if (goes_on) break;
        // These are no steps, so the limit is the same with groups and without.
        while (depth_ != 0 && undo(stack_[depth_ - 1])) --depth_;
        if (depth_ == 0) return outcome::failed;
      }
    }
  }

  /// The stack's memory, for any use until the next attempt begins.
  [[nodiscard]] VYRE_HOST_DEVICE offset* lend_stack() {
    unwind();
    return reinterpret_cast<offset*>(stack_);
  }

  /// After any attempt that has not failed.
  VYRE_HOST_DEVICE void forget_failed_ends() {
    VYRE_ROLLED
    for (std::uint32_t number = 1; number <= rule_.memos; ++number) memo(number).bytes = 0;
  }

  // Both hold until the next attempt begins.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t steps() const { return steps_; }
  [[nodiscard]] VYRE_HOST_DEVICE found_match found() const { return {at_, slots_}; }

 private:
  /// A run costs so little that this many of its bytes count as one step.
  static constexpr std::uint32_t bytes_in_a_step = 8;
  static_assert(regex::limits::backtracking_steps * bytes_in_a_step < subject<Context>::farthest);

  VYRE_HOST_DEVICE void push(offset at, offset bound = 0) {
    stack_[depth_++] = {next_ - 1, at, bound};
  }

  VYRE_HOST_DEVICE void write(std::uint32_t index, offset value) {
    stack_[depth_++] = {frame::restores | index, slots_[index], 0};
    slots_[index] = value;
  }

  VYRE_HOST_DEVICE bool undo(const frame& top) {
    if ((top.origin & frame::restores) == 0) return false;
    slots_[top.origin - frame::restores] = top.at;
    return true;
  }

  VYRE_HOST_DEVICE void unwind() {
    while (depth_ != 0) undo(stack_[--depth_]);
  }

  // Returns whether the attempt can go on from here.
  VYRE_HOST_DEVICE_HOT bool step(const subject<Context>& text, const instruction& own) {
    switch (own.code) {
      case opcode::byte:
        if (at_ >= text.end || text.byte(at_) != own.operand) return false;
        ++at_;
        return true;
      case opcode::one:
        return read(text, own);
      case opcode::run:
        return begin_run(text, own);
      case opcode::branch:
        return branch(text, own);
      case opcode::jump:
        next_ = own.target;
        return true;
      case opcode::anchor:
      case opcode::context:
        return text.passes(rule_, own, at_);
      case opcode::save:
        if (keeps_groups_ || own.mode != 0) write(own.operand, at_);
        return true;
      case opcode::copy:
        write(own.operand, slots_[own.target]);
        return true;
      case opcode::leave_if_empty:
        if (slots_[own.operand] == at_) next_ = own.target;
        return true;
      case opcode::enter:
        push(at_);
        return true;
      case opcode::leave:
        return leave(own);
      case opcode::back:
        return step_back(text, own);
      case opcode::backreference:
        return read_group(text, own);
      default:
        return false;
    }
  }

  VYRE_HOST_DEVICE_HOT bool resume(const subject<Context>& text, const frame top) {
    const instruction own = Context::load_readonly(tables_.code + top.origin);
    next_ = top.origin + 1;
    at_ = top.at;
    if (own.code == opcode::run) {
      if (own.how_it_runs() == run_mode::lazy)
        return read(text, own) && stop_early(text, own, static_cast<std::uint32_t>(top.bound) + 1);
      at_ = text.step_back(class_of(own), at_, top.bound);
      return stop_late(text, own, top.bound);
    }
    if (own.code == opcode::enter) {
      next_ = own.target;
      return is_negated(own);
    }
    if (own.mode == 0) next_ = own.target;
    return true;
  }

  [[nodiscard]] VYRE_HOST_DEVICE const character_class& class_of(const instruction& own) const {
    return tables_.classes[own.operand];
  }

  VYRE_HOST_DEVICE bool read(const subject<Context>& text, const instruction& own) {
    const offset length = text.read(class_of(own), at_);
    at_ += length;
    return length != 0;
  }

  VYRE_HOST_DEVICE_HOT bool branch(const subject<Context>& text, const instruction& own) {
    const std::uint32_t ways = text.ways_on(own.guide, at_);
    const bool has_both = ways == (guide::goes_on | guide::goes_to_target);
    if (has_both) push(at_);
    if (has_both ? own.mode != 0 : ways == guide::goes_to_target) next_ = own.target;
    return ways != 0;
  }

  // Runs

  VYRE_HOST_DEVICE void pay_for(offset bytes) {
    steps_ += static_cast<std::uint32_t>(bytes) / bytes_in_a_step;
  }

  VYRE_HOST_DEVICE_HOT bool begin_run(const subject<Context>& text, const instruction& own) {
    const bool is_lazy = own.how_it_runs() == run_mode::lazy;
    std::uint32_t count = own.memo() != 0 ? skip_failed_ends(text, own) : 0;
    const std::uint32_t least = max(count == 0 ? 0 : count + 1, std::uint32_t{own.least});
    offset at = at_;
    count += text.read_run(class_of(own), at, min(least, own.target) - count);
    const bool has_least = count == least;
    const offset least_end = at;
    if (has_least && !is_lazy) count += text.read_run(class_of(own), at, own.target - count);
    pay_for(at - at_);
    at_ = at;
    remember(text, own, count);
    if (!has_least || at > text.horizon) return false;
    if (is_lazy) return stop_early(text, own, count);
    return own.how_it_runs() == run_mode::possessive || stop_late(text, own, least_end);
  }

  [[nodiscard]] VYRE_HOST_DEVICE run_memo& memo(std::uint32_t number) const {
    return *(reinterpret_cast<run_memo*>(stack_) - number);
  }

  VYRE_HOST_DEVICE void remember(const subject<Context>& text, const instruction& own,
                                 std::uint32_t count) {
    if (own.memo() == 0) return;
    run_memo& last = memo(own.memo());
    last = {last.first, static_cast<offset>(text.place(at_) - last.first), count};
  }

  // Moves to the end of what the run last read, if it begins within that. Returns the characters
  // passed.
  VYRE_HOST_DEVICE_RARE std::uint32_t skip_failed_ends(const subject<Context>& text,
                                                       const instruction& own) {
    run_memo last = memo(own.memo());
    memo(own.memo()).first = text.place(at_);
    const auto behind = static_cast<offset>(text.place(at_) - last.first);
    if (behind < 0 || behind >= last.bytes) return 0;
    pay_for(behind);
    offset at = at_ - behind;
    VYRE_ROLLED
    for (; at < at_; --last.characters) at += max(text.read(class_of(own), at), 1);
    if (at != at_) return 0;
    at_ += last.bytes - behind;
    return last.characters;
  }

  // At the last place, from here back, at which what follows can begin.
  VYRE_HOST_DEVICE bool stop_late(const subject<Context>& text, const instruction& own,
                                  offset least_end) {
    const offset last = at_;
    bool fits = false;
    VYRE_ROLLED
    while (!(fits = text.ways_on(own.guide, at_) != 0) && at_ > least_end)
      at_ = text.step_back(class_of(own), at_, least_end);
    pay_for(last - at_);
    if (at_ > least_end) push(at_, least_end);
    return fits;
  }

  // At the first such place from here on.
  VYRE_HOST_DEVICE bool stop_early(const subject<Context>& text, const instruction& own,
                                   std::uint32_t count) {
    const offset first = at_;
    bool fits = false;
    VYRE_ROLLED
    while (!(fits = text.ways_on(own.guide, at_) != 0) && count < own.target && read(text, own))
      ++count;
    pay_for(at_ - first);
    remember(text, own, count);
    if (fits && count < own.target) push(at_, static_cast<offset>(count));
    return fits;
  }

  // Scopes

  [[nodiscard]] VYRE_HOST_DEVICE static bool is_negated(const instruction& own) {
    return own.mode >= std::uint8_t(scope::not_ahead);
  }

  // `own.target` is the scope's `enter`. The choices since then go, and the slots' old values stay.
  VYRE_HOST_DEVICE bool leave(const instruction& own) {
    std::uint32_t entered = depth_ - 1;
    while (stack_[entered].origin != own.target) --entered;
    const auto kind = static_cast<scope>(own.mode);
    const offset start = stack_[entered].at;
    // Where the text is not UTF-8, stepping back may have missed.
    if (looks_behind(kind) && at_ != start) return false;
    if (is_negated(own)) {
      while (depth_ != entered) undo(stack_[--depth_]);
      return false;
    }
    if (kind != scope::atomic) at_ = start;
    const std::uint32_t end = depth_;
    depth_ = entered;
    for (std::uint32_t index = entered + 1; index < end; ++index) {
      if ((stack_[index].origin & frame::restores) != 0) stack_[depth_++] = stack_[index];
    }
    return true;
  }

  VYRE_HOST_DEVICE_RARE bool step_back(const subject<Context>& text, const instruction& own) {
    pay_for(static_cast<offset>(own.operand));
    for (std::uint32_t left = own.operand; left != 0; --left) {
      if (at_ <= text.begin) return false;
      at_ = own.mode != 0 ? text.character_before(at_, text.begin) : at_ - 1;
    }
    return true;
  }

  VYRE_HOST_DEVICE_RARE bool read_group(const subject<Context>& text, const instruction& own) {
    const offset first = slots_[2 * own.operand - 2];
    const offset from = at_;
    if (first == unset_slot) return false;
    const bool is_there =
        text.read_again(first, slots_[2 * own.operand - 1], static_cast<folding>(own.mode), at_);
    pay_for(at_ - from);
    return is_there && !(rule_.ignores_lone_returns && at_ != from && text.is_crlf(at_ - 1));
  }

  const code_tables& tables_;
  const rule_code& rule_;
  offset* slots_;
  frame* stack_;
  std::uint32_t room_;
  bool keeps_groups_;

  std::uint32_t depth_ = 0;
  std::uint32_t next_ = 0;
  offset at_ = 0;
  std::uint32_t steps_ = 0;
};

}  // namespace vyre::scan::detail::perl
