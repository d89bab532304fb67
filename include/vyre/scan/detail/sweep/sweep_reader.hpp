// One thread's run over a stretch of text. It takes one lookup a byte through the states that have
// been built, steps the positions themselves where none has, and skips what cannot wake it.
#pragma once

#include <cstdint>
#include <type_traits>

#include <vyre/core/macros.hpp>
#include <vyre/core/memory_resource.hpp>
#include <vyre/parallel/bitset.hpp>
#include <vyre/scan/detail/sweep/last_state.hpp>
#include <vyre/scan/detail/sweep/look_ahead.hpp>
#include <vyre/scan/detail/sweep/sweep_job.hpp>
#include <vyre/scan/detail/tables/filter_tables.hpp>

namespace vyre::scan::detail {

/// In a column, the place where two records meet has three symbols: the end mark, a begin mark and
/// the byte.
template <class Context>
class sweep_reader {
 public:
  VYRE_HOST_DEVICE sweep_reader(Context& ctx, const sweep_job& job, const sweep_run& run)
      : ctx_{ctx},
        job_{job},
        run_{run},
        automaton_{job.data.automata[run.name.automaton]},
        cache_{job.cache},
        origin_{job.out.text.origin},
        byte_columns_{job.data.byte_columns + std::uint64_t{256} * run.name.automaton},
        set_{job.data, automaton_},
        has_one_rule_{automaton_.has_one_rule()},
        stop_{run.symbols.end} {}

  VYRE_HOST_DEVICE sweep_outcome read() {
    seek(woke_at_ = run_.symbols.begin);
    if (run_.name.searching && automaton_.needed_sources != 0 && sink().column.exists())
      unchecked_from_ = place_;
    if (begins_empty())
      state_ = {vyre::detail::relaxed::load(ctx_, cache_.empty_states + run_.name.automaton)};
    // One flat loop of short turns, so that no lane waits long for another.
    VYRE_ROLLED
    for (bool is_built = state_.is_built(); !is_built || place_ < stop_;) {
      if (is_built) is_built = step_states();
      if (!is_built) is_built = step_positions();
    }
    if (state_.is_built()) cache_.for_each_word(ctx_, automaton_, state_, leaver());
    if (counted_ != 0) vyre::detail::relaxed::add(ctx_, &sink().totals->counted, counted_);
    if (counted_ != 0 && has_one_rule_) sink().count_for(ctx_, automaton_.found, counted_);
    sink().work.add_to_automaton(ctx_, run_.name.automaton, work_);
    if (unbuilt_steps_ != 0) vyre::detail::relaxed::add(ctx_, job_.unbuilt_steps, unbuilt_steps_);
    return outcome_;
  }

 private:
  /// Where the cache has no room, it is still searched once in each turn.
  static constexpr std::uint32_t steps_in_a_turn = 8;
  static constexpr std::uint64_t steps_per_word = 8;
  static_assert(allocation_alignment % 256 == 0);

  struct alignas(16) vector_states {
    dfa_state byte[vector_bytes];
  };

  [[nodiscard]] VYRE_HOST_DEVICE const text_view& text() const { return job_.out.text; }
  [[nodiscard]] VYRE_HOST_DEVICE const match_sink& sink() const { return job_.out.sink; }
  [[nodiscard]] VYRE_HOST_DEVICE const wake_source* sources() const {
    return job_.data.sources + automaton_.first_source;
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool begins_empty() const {
    return run_.name.searching && run_.seed == nullptr;
  }

  // The text

  VYRE_HOST_DEVICE void enter_record_at(std::uint64_t place) {
    const text_view around = job_.out.text_around(place);
    record_ = {around.begin, around.end};
    vectors_ = {max(around.begin, round_up(text().begin, std::uint64_t{vector_bytes})),
                min(min(stop_, around.end - 1), text().end / vector_bytes * vector_bytes)};
  }

  VYRE_HOST_DEVICE void seek(std::uint64_t place) {
    enter_record_at(max(place, text().begin + 1) - 1);
    place_ = place;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t symbol() const {
    return text_view{origin_, record_.begin, record_.end, 0, 0}.symbol_at(place_);
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t column_of(std::uint32_t symbol) const {
    return symbol < 256 ? Context::load_readonly(byte_columns_ + symbol)
                        : automaton_.columns - (symbol_count - symbol);
  }

  VYRE_HOST_DEVICE void advance() {
    if (place_ == record_.end && place_ < text().end) {
      enter_record_at(place_--);
      is_done_with_record_ = false;
    } else {
      ++place_;
    }
    skip_if_done();
  }

  // Built states

  // Returns false if the next entry is not built.
  VYRE_HOST_DEVICE bool step_states() {
    if (record_.begin >= unchecked_from_ && skip_records()) return true;
    if (!state_.is_idle() || place_ < awake_until_)
      return step_ahead() || step_vector() || step_symbol();
    sleep();
    return true;
  }

  VYRE_HOST_DEVICE bool step_symbol() {
    const dfa_state next = cache_.next_for_sure(ctx_, state_, column_of(symbol()));
    if (!next.is_built()) return false;
    state_ = next;
    ++work_;
    if (next.accepts())
      has_one_rule_ ? take(automaton_.found, place_, 1) : take_reports(next, place_, 1);
    advance();
    return true;
  }

  // Over the vectors that were run ahead from the right state, and have no match.
  VYRE_HOST_DEVICE bool step_ahead() {
    if constexpr (Context::lanes == 1) {
      if (place_ % vector_bytes != 0 || place_ < vectors_.begin) return false;
      // It reads no further than a sweep that may sleep is sure to.
      const std::uint64_t awake =
          automaton_.sources == 0 && !automaton_.is_anchored && run_.name.searching
              ? stop_
              : max(awake_until_, place_ + min(place_ - woke_at_, std::uint64_t{1024}));
      const std::uint64_t end = min(awake, vectors_.end);
      if (ahead_.at(place_) == nullptr) {
        if (end < place_ + look_ahead::least_bytes || place_ < hot_until_) return false;
        // Where nearly all vectors have a match, looking ahead only doubles the work.
        hot_until_ = place_ + 8192;
        used_ahead_ = 0;
        ahead_.run(ctx_, cache_, byte_columns_, text(), {place_, end}, state_);
      }
      const std::uint64_t first = place_;
      for (const vector_step* step = nullptr;
           (step = ahead_.at(place_)) != nullptr && step->entry == state_.row && step->exit != 0 &&
           !step->accepts;
           place_ += vector_bytes) {
        state_ = {step->exit};
      }
      work_ += place_ - first;
      used_ahead_ += place_ - first;
      if (3 * used_ahead_ >= ahead_.size()) hot_until_ = 0;
      return place_ != first;
    }
    return false;
  }

  // Up to the end of an aligned vector, with no branch between the steps. Returns false if it stops
  // before a symbol that it cannot take.
  VYRE_HOST_DEVICE bool step_vector() {
    if (place_ < vectors_.begin || place_ >= vectors_.end) return false;
    const std::uint64_t first = place_ / vector_bytes * vector_bytes;
    const std::uint64_t end = min(first + vector_bytes, vectors_.end);
    const vector16 bytes =
        Context::load_readonly(text_view{origin_, 0, 0, 0, 0}.at<vector16>(first));
    const std::uint32_t wanted = (1U << (end - first)) - (1U << (place_ - first));
    vector_states after;
    const std::uint32_t accepted = step_bytes(bytes, wanted, after);
    std::uint64_t reached = end;
    if (after.byte[vector_bytes - 1].is_built()) {
      state_ = after.byte[vector_bytes - 1];
    } else {
      reached = first;
      VYRE_UNROLL
      for (const dfa_state each : after.byte) {
        if (each.is_built()) state_ = each;
        reached += each.is_built() ? 1U : 0U;
      }
    }
    work_ += reached - place_;
    place_ = reached;
    if (accepted != 0 && (run_.records || !outcome_.matched)) {
      has_one_rule_ ? take(automaton_.found, first, accepted) : take_each(after, first, accepted);
      skip_if_done();
    }
    return reached == end || place_ != reached;
  }

  // Returns a bit for each of the `wanted` bytes that accepts.
  VYRE_HOST_DEVICE std::uint32_t step_bytes(const vector16& bytes, std::uint32_t wanted,
                                            vector_states& after) const {
    // Apart from the steps, so that no step waits for its column.
    std::uint32_t columns[vector_bytes];
    VYRE_UNROLL
    VYRE_HOST_UNROLL
    for (unsigned index = 0; index < vector_bytes; ++index)
      columns[index] = column_of_byte(bytes.word[index / 4], index % 4);
    dfa_state state = state_;
    std::uint32_t accepted = 0;
    VYRE_UNROLL
    VYRE_HOST_UNROLL
    for (unsigned index = 0; index < vector_bytes; ++index) {
      if ((wanted >> index & 1U) != 0) state = cache_.next(ctx_, state, columns[index]);
      after.byte[index] = state;
      accepted = Context::funnel_shift_left(accepted, state.row, 31);
    }
    return accepted >> (32 - vector_bytes) & wanted;
  }

  // The table is aligned, so on a GPU one permutation of bytes gives the address.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t column_of_byte(std::uint32_t quad,
                                                              unsigned index) const {
    if constexpr (Context::lanes == 1) return byte_columns_[quad >> (8 * index) & 0xFFU];
    const auto table = reinterpret_cast<std::uintptr_t>(byte_columns_);
    const std::uint32_t low =
        Context::permute_bytes(quad, static_cast<std::uint32_t>(table), 0x7650 + index);
    return Context::load_readonly(
        text_view{table >> 32U << 32U | low, 0, 0, 0, 0}.at<std::uint8_t>(0));
  }

  // Sleep

  // Passes over the records that lack a literal which the rule needs, and returns whether there are
  // any. It keeps the one in which the run ends, whose state the next chunk may need.
  VYRE_HOST_DEVICE bool skip_records() {
    const wake_map& map = job_.wakes;
    const std::uint64_t last = min(stop_, text().end) - 1;
    const std::uint64_t first_spot = map.spot_of(record_.begin);
    const std::uint64_t spot =
        map.spot_with_all(ctx_, sources(), automaton_.needed_sources, first_spot,
                          max(map.spot_of(last), first_spot) + 1);
    work_ += map.words_between(first_spot, spot);
    const std::uint64_t wanted = min(map.begin_of(spot), last);
    unchecked_from_ = record_.end;
    if (wanted < record_.end) return false;
    unchecked_from_ = job_.out.text_around(wanted).begin;
    seek(unchecked_from_);
    is_done_with_record_ = true;
    return true;
  }

  // It wakes `lead` symbols before a spot that has one of its literals, or a byte that closes a
  // gap.
  VYRE_HOST_DEVICE void sleep() {
    const std::uint32_t open = cache_.open_sources(ctx_, automaton_, state_);
    if (open == 0) {
      // Nothing is active, and nothing starts but at a begin mark.
      if (!run_.name.searching) place_ = stop_;
      if (place_ >= record_.begin) place_ = max(place_, min(record_.end, stop_));
      awake_until_ = place_ + 1;
      return;
    }
    const bool only_start = run_.name.searching && open == start_source;
    std::uint64_t until = only_start ? stop_ : min(stop_, record_.end - 1);
    // The filter cannot see a literal that goes on in a stream's next piece.
    const std::uint64_t unseen = std::uint64_t{automaton_.lead} + max_factor_bytes + 1;
    until = min(until, max(text().to, unseen) - unseen);
    awake_until_ = max(until, place_) + 1;
    if (until <= place_) return;

    const wake_map& map = job_.wakes;
    const std::uint64_t end = map.spot_of(until + automaton_.lead) + 1;
    const std::uint64_t spot =
        map.next_spot(ctx_, text(), sink().work, sources(), open, map.spot_of(place_), end);
    work_ += map.words_between(map.spot_of(place_), spot);
    if (spot != end) {
      awake_until_ = map.begin_of(spot + 1);
      until = min(until, max(map.begin_of(spot), place_ + automaton_.lead) - automaton_.lead);
    }
    if (until == place_) return;
    if (until > record_.end) {
      seek(until);
      is_done_with_record_ = false;
    }
    woke_at_ = place_ = until;
  }

  // Positions

  // A few steps on the way from the seed, or from a state that lacks the next entry. Returns
  // whether it has come to a built state or to the end.
  VYRE_HOST_DEVICE bool step_positions() {
    dfa_state from = state_;
    if (!has_set_) {
      std::uint32_t* memory = job_.workspace.try_take(ctx_, 2 * automaton_.words);
      if (memory == nullptr) return false;
      has_set_ = true;
      set_.move_to(memory);
      load(set_, from);
      state_ = {};
    }
    std::uint32_t column = 0;
    std::uint32_t searched = from.is_built() ? 1 : 0;
    VYRE_ROLLED
    for (std::uint32_t steps = 0;; ++steps) {
      if (steps == searched) {
        state_ = cache_.find_or_add(ctx_, job_.data, run_.name, set_);
        if (state_.is_built()) break;
        from = {};
        if (cache_.has_room_for(ctx_, job_.data, run_.name.automaton)) ++searched;
      }
      if (set_.size == 0 && !run_.name.searching) place_ = max(place_, stop_);
      if (place_ >= stop_) break;
      if (steps == steps_in_a_turn) {
        unbuilt_steps_ += steps;
        return false;
      }
      const std::uint32_t next = symbol();
      column = column_of(next);
      set_.step(next);
      if (run_.name.searching) set_.add_starts(automaton_.first_column + column);
      set_.reduce();
      work_ += steps_per_word * (set_.size + 1);
      take_all(set_, place_);
      advance();
    }
    if (!state_.is_built()) set_.for_each_word(leaver());
    if (state_.is_built() && from.is_built()) cache_.link(ctx_, from, column, state_);
    job_.workspace.give_back(ctx_, 2 * automaton_.words);
    has_set_ = false;
    return true;
  }

  VYRE_HOST_DEVICE void load(active_set<Context>& set, dfa_state from) {
    using vyre::detail::relaxed::load;
    if (from.is_built()) {
      cache_.for_each_word(ctx_, automaton_, from, [&](std::uint32_t word, std::uint32_t bits) {
        set.add(word, bits);
        ++set.size;
      });
      return;
    }
    if (run_.seed_kind != nullptr) {
      for (std::uint32_t word = 0; word < automaton_.words; ++word)
        set.add(word, set.table(word).*run_.seed_kind);
    } else if (run_.seed_position != absent) {
      set.add(vyre::detail::word_of(run_.seed_position), vyre::detail::bit_of(run_.seed_position));
    }
    for (std::uint32_t word = 0; run_.seed != nullptr && word < automaton_.words; ++word) {
      std::uint32_t bits = load(ctx_, run_.seed + word);
      if (bits != 0 && run_.seeded != nullptr)
        bits &= ~vyre::detail::relaxed::set_bits(ctx_, run_.seeded + word, bits);
      set.add(word, bits);
    }
    set.reduce();
    take_all(set, place_ - 1);
  }

  // Matches

  // The matches of several rules are in their states. The copy is what a GPU has to keep in memory.
  VYRE_HOST_DEVICE_RARE void take_each(const vector_states after, std::uint64_t first,
                                       std::uint32_t accepted) {
    VYRE_ROLLED
    while (accepted != 0) {
      const dfa_state state = after.byte[Context::countr_zero(accepted)];
      const std::uint32_t all = accepted;
      while (accepted != 0 && after.byte[Context::countr_zero(accepted)].row == state.row)
        accepted &= accepted - 1;
      take_reports(state, first, all - accepted);
    }
  }

  VYRE_HOST_DEVICE void take_reports(dfa_state state, std::uint64_t first, std::uint32_t accepted) {
    cache_.for_each_report(ctx_, state, [&](report found) { take(found, first, accepted); });
  }

  VYRE_HOST_DEVICE void take_all(const active_set<Context>& set, std::uint64_t place) {
    if (!set.accepts) return;
    if (has_one_rule_) return take(automaton_.found, place, 1);
    set.for_each_report(job_.data.reports + automaton_.first_report,
                        [&](report found) { take(found, place, 1); });
  }

  // Bit i of `accepted` is for the symbol at `first + i`.
  VYRE_HOST_DEVICE_RARE void take(report found, std::uint64_t first, std::uint32_t accepted) {
    // An end at a record's offset 0 has no place of its own, and is left to `empty_matches`.
    const std::uint64_t least_end = sink().column.exists() ? record_.begin + 1 : text().from;
    const std::uint64_t least = max(run_.counts_from, least_end - 1 + found.delay());
    const std::uint64_t past = text().to - 1 + found.delay();
    if (least > first) accepted &= least - first < 32 ? ~0U << (least - first) : 0;
    if (past < first + 32) accepted &= past > first ? (1U << (past - first)) - 1 : 0;
    if (accepted == 0 || is_done_with_record_) return;
    outcome_.matched = true;
    if (!run_.records) return;

    if (has_one_rule_ && sink().wants_only_first(found)) {
      accepted &= 0U - accepted;
      is_done_with_record_ = true;
    }
    if (sink().wants_ends(found)) {
      job_.out.record(ctx_, found, first + 1 - found.delay(), accepted);
      return;
    }
    counted_ += Context::popcount(accepted);
    if (!has_one_rule_) sink().count_for(ctx_, found, Context::popcount(accepted));
  }

  // The state is then stale, but the record's end clears it, and nothing counts until then.
  VYRE_HOST_DEVICE void skip_if_done() {
    if (is_done_with_record_) place_ = max(place_, min(record_.end, stop_));
  }

  [[nodiscard]] VYRE_HOST_DEVICE auto leaver() {
    return [this](std::uint32_t word, std::uint32_t bits) {
      if (is_done_with_record_) return;
      last_state<Context>{ctx_, run_, job_.data.nfas.words + automaton_.first_word}.leave(
          {word, bits}, outcome_);
    };
  }

  Context& ctx_;
  const sweep_job& job_;
  const sweep_run& run_;
  const sweep_automaton& automaton_;
  state_cache cache_;
  std::uintptr_t origin_;
  const std::uint8_t* byte_columns_;

  active_set<Context> set_;
  bool has_set_ = false;
  bool has_one_rule_;
  dfa_state state_;
  stretch record_{};   // Or the whole text.
  stretch vectors_{};  // What may be read as whole vectors, with no mark among the symbols.
  std::uint64_t place_ = 0;
  std::uint64_t stop_;
  std::uint64_t awake_until_ = 0;
  std::uint64_t unchecked_from_ = sweep_run::never;  // Where `skip_records` has yet to look.
  std::uint64_t counted_ = 0;
  std::uint64_t work_ = 0;
  std::uint64_t unbuilt_steps_ = 0;
  bool is_done_with_record_ = false;  // No further match in it counts, and the state may be stale.
  sweep_outcome outcome_;

  // For a lone lane.
  std::conditional_t<Context::lanes == 1, look_ahead, bool> ahead_;
  std::uint64_t used_ahead_ = 0;
  std::uint64_t hot_until_ = 0;
  std::uint64_t woke_at_ = 0;
};

template <class Context>
VYRE_HOST_DEVICE_OUTLINED sweep_outcome sweep(Context& ctx, const sweep_job& job,
                                              const sweep_run& run) {
  return sweep_reader<Context>{ctx, job, run}.read();
}

}  // namespace vyre::scan::detail
