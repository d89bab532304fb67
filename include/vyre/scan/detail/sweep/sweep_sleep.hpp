// The text that a sweep's run passes over unread, since the wake map shows that nothing there can
// change its state or match. Each move returns the steps that it took.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/sweep/sweep_cursor.hpp>
#include <vyre/scan/detail/tables/filter_tables.hpp>

namespace vyre::scan::detail {

template <class Context>
class sweep_sleep {
 public:
  VYRE_HOST_DEVICE sweep_sleep(Context& ctx, const sweep_job& job, const sweep_run& run)
      : ctx_{ctx},
        job_{job},
        name_{run.name},
        woke_at_{run.symbols.begin},
        unchecked_from_{name_.searching && automaton().needed_sources != 0 &&
                                job.out.sink.column.exists()
                            ? run.symbols.begin
                            : sweep_run::never} {}

  [[nodiscard]] VYRE_HOST_DEVICE bool may_sleep(const sweep_cursor& at) const {
    return at.place >= awake_until_;
  }

  /// As far as the run is sure to stay awake, or has a good chance to.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t likely_awake_until(const sweep_cursor& at) const {
    if (automaton().sources == 0 && !automaton().is_anchored && name_.searching) return at.stop;
    return max(awake_until_, at.place + min(at.place - woke_at_, std::uint64_t{1024}));
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool may_skip_records(const sweep_cursor& at) const {
    return at.record.begin >= unchecked_from_;
  }

  /// Passes over the records that lack a literal which the rule needs. It keeps the one in which
  /// the run ends, whose state the next chunk may need.
  VYRE_HOST_DEVICE std::uint64_t skip_records(sweep_cursor& at) {
    const wake_map& map = job_.wakes;
    const std::uint64_t last = min(at.stop, job_.out.text.end) - 1;
    const std::uint64_t first_spot = map.spot_of(at.record.begin);
    const std::uint64_t spot =
        map.spot_with_all(ctx_, sources(), automaton().needed_sources, first_spot,
                          max(map.spot_of(last), first_spot) + 1);
    const std::uint64_t wanted = min(map.begin_of(spot), last);
    unchecked_from_ = at.record.begin + 1;
    if (wanted >= at.record.end) {
      unchecked_from_ = job_.out.text_around(wanted).begin;
      at.seek(unchecked_from_);
      at.is_done_with_record = true;
    }
    return map.words_between(first_spot, spot);
  }

  /// In an idle state, with a bit for each of its `open` sources. It wakes `lead` symbols before a
  /// spot that has one of their literals, or a byte that closes a gap.
  VYRE_HOST_DEVICE std::uint64_t sleep(sweep_cursor& at, std::uint32_t open) {
    if (open == 0) {
      // Nothing is active, and nothing starts but at a begin mark.
      if (!name_.searching) at.place = at.stop;
      if (at.place >= at.record.begin) at.skip_to_end_of_record();
      awake_until_ = at.place + 1;
      return 0;
    }
    const text_view& text = job_.out.text;
    const std::uint32_t lead = automaton().lead;
    const bool only_start = name_.searching && open == start_source;
    std::uint64_t until = only_start ? at.stop : min(at.stop, at.record.end - 1);
    // The filter cannot see a literal that goes on in a stream's next piece.
    const std::uint64_t unseen = std::uint64_t{lead} + max_factor_bytes + 1;
    until = min(until, max(text.to, unseen) - unseen);
    awake_until_ = max(until, at.place) + 1;
    if (until <= at.place) return 0;

    const wake_map& map = job_.wakes;
    const std::uint64_t first = map.spot_of(at.place);
    const std::uint64_t end = map.spot_of(until + lead) + 1;
    const std::uint64_t spot =
        map.next_spot(ctx_, text, job_.out.sink.work, sources(), open, first, end);
    if (spot != end) {
      awake_until_ = map.begin_of(spot + 1);
      until = min(until, max(map.begin_of(spot), at.place + lead) - lead);
    }
    if (until != at.place) wake_at(at, until);
    return map.words_between(first, spot);
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE const sweep_automaton& automaton() const {
    return job_.data.automata[name_.automaton];
  }
  [[nodiscard]] VYRE_HOST_DEVICE const wake_source* sources() const {
    return job_.data.sources + automaton().first_source;
  }

  VYRE_HOST_DEVICE void wake_at(sweep_cursor& at, std::uint64_t place) {
    if (place > at.record.end) {
      at.seek(place);
      at.is_done_with_record = false;
    }
    woke_at_ = at.place = place;
  }

  Context& ctx_;
  const sweep_job& job_;
  const dfa_name& name_;
  std::uint64_t woke_at_;
  std::uint64_t awake_until_ = 0;
  std::uint64_t unchecked_from_;  // Where `skip_records` has yet to look.
};

}  // namespace vyre::scan::detail
