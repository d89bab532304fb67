// What a sweep's run does where it accepts: it leaves out the ends that are not its own, and
// records or counts the others.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/sweep/sweep_cursor.hpp>

namespace vyre::scan::detail {

/// The state after each byte of a vector.
struct alignas(16) vector_states {
  dfa_state byte[vector_bytes];
};

/// Bit i of `bits` is for the symbol at `first + i`.
struct accepted_symbols {
  std::uint64_t first;
  std::uint32_t bits = 1;
};

template <class Context>
class sweep_matches {
 public:
  VYRE_HOST_DEVICE sweep_matches(Context& ctx, const sweep_job& job, const sweep_run& run)
      : ctx_{ctx},
        job_{job},
        run_{run},
        automaton_{job.data.automata[run.name.automaton]},
        has_one_rule_{automaton_.has_one_rule()} {}

  [[nodiscard]] VYRE_HOST_DEVICE bool exist() const { return exist_; }
  [[nodiscard]] VYRE_HOST_DEVICE bool wants_more() const { return run_.records || !exist_; }

  VYRE_HOST_DEVICE void take(sweep_cursor& at, dfa_state state) {
    has_one_rule_ ? take(at, automaton_.found, {at.place}) : take_reports(at, state, {at.place});
  }

  VYRE_HOST_DEVICE void take(sweep_cursor& at, const vector_states& after,
                             accepted_symbols accepted) {
    has_one_rule_ ? take(at, automaton_.found, accepted) : take_each(at, after, accepted);
  }

  VYRE_HOST_DEVICE void take(sweep_cursor& at, const active_set<Context>& set,
                             std::uint64_t place) {
    if (!set.accepts) return;
    if (has_one_rule_) return take(at, automaton_.found, {place});
    set.for_each_report(job_.data.reports + automaton_.first_report,
                        [&](report found) { take(at, found, {place}); });
  }

  VYRE_HOST_DEVICE_RARE void take(sweep_cursor& at, report found, accepted_symbols accepted) {
    auto [first, bits] = accepted;
    const text_view& text = job_.out.text;
    // An end at a record's offset 0 has no place of its own, and is left to `empty_matches`.
    const std::uint64_t least_end = sink().column.exists() ? at.record.begin + 1 : text.from;
    const std::uint64_t least = max(run_.counts_from, least_end - 1 + found.delay());
    const std::uint64_t past = text.to - 1 + found.delay();
    if (least > first) bits &= least - first < 32 ? ~0U << (least - first) : 0;
    if (past < first + 32) bits &= past > first ? (1U << (past - first)) - 1 : 0;
    if (bits == 0 || at.is_done_with_record) return;
    exist_ = true;
    if (!run_.records) return;

    if (has_one_rule_ && sink().wants_only_first(found)) {
      bits &= 0U - bits;
      at.is_done_with_record = true;
    }
    if (sink().wants_ends(found))
      return job_.out.record(ctx_, found, first + 1 - found.delay(), bits);
    counted_ += Context::popcount(bits);
    if (!has_one_rule_) sink().count_for(ctx_, found, Context::popcount(bits));
  }

  /// At the run's end.
  VYRE_HOST_DEVICE void add_to_counts() const {
    if (counted_ == 0) return;
    vyre::detail::relaxed::add(ctx_, &sink().totals->counted, counted_);
    if (has_one_rule_) sink().count_for(ctx_, automaton_.found, counted_);
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE const match_sink& sink() const { return job_.out.sink; }

  // The matches of several rules are in their states. The copy is what a GPU has to keep in memory.
  VYRE_HOST_DEVICE_RARE void take_each(sweep_cursor& at, const vector_states after,
                                       accepted_symbols accepted) {
    VYRE_ROLLED
    for (std::uint32_t rest = accepted.bits; rest != 0;) {
      const dfa_state state = after.byte[Context::countr_zero(rest)];
      const std::uint32_t all = rest;
      while (rest != 0 && after.byte[Context::countr_zero(rest)].row == state.row) rest &= rest - 1;
      take_reports(at, state, {accepted.first, all - rest});
    }
  }

  VYRE_HOST_DEVICE void take_reports(sweep_cursor& at, dfa_state state, accepted_symbols accepted) {
    job_.cache.for_each_report(ctx_, state, [&](report found) { take(at, found, accepted); });
  }

  Context& ctx_;
  const sweep_job& job_;
  const sweep_run& run_;
  const sweep_automaton& automaton_;
  bool has_one_rule_;
  bool exist_ = false;
  std::uint64_t counted_ = 0;
};

}  // namespace vyre::scan::detail
