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
#include <vyre/scan/detail/sweep/strip_step.hpp>
#include <vyre/scan/detail/sweep/sweep_matches.hpp>
#include <vyre/scan/detail/sweep/sweep_sleep.hpp>

namespace vyre::scan::detail {

template <class Context>
class sweep_reader {
 public:
  VYRE_HOST_DEVICE sweep_reader(Context& ctx, const sweep_job& job, const sweep_run& run,
                                std::uint32_t* own_memory)
      : ctx_{ctx},
        job_{job},
        run_{run},
        automaton_{job.data.automata[run.name.automaton]},
        cache_{job.cache},
        byte_columns_{job.data.byte_columns + std::uint64_t{256} * run.name.automaton},
        own_memory_{own_memory},
        set_{job.data, automaton_},
        at_{job.out, run.symbols},
        sleep_{ctx, job, run},
        matches_{ctx, job, run} {}

  VYRE_HOST_DEVICE sweep_outcome read() {
    if (run_.name.searching && run_.seed == nullptr)
      state_ = {vyre::detail::relaxed::load(ctx_, cache_.empty_states + run_.name.automaton)};
    // One flat loop of short turns, so that no lane waits long for another.
    VYRE_ROLLED
    for (bool is_built = state_.is_built(); !is_built || !at_.has_ended();) {
      if (is_built) is_built = step_states();
      if (!is_built) is_built = step_positions();
    }
    if (state_.is_built()) cache_.for_each_word(ctx_, automaton_, state_, leaver());
    matches_.add_to_counts();
    outcome_.matched = matches_.exist();
    job_.out.sink.work.add_to_automaton(ctx_, run_.name.automaton, work_);
    if (unbuilt_steps_ != 0) vyre::detail::relaxed::add(ctx_, job_.unbuilt_steps, unbuilt_steps_);
    return outcome_;
  }

 private:
  /// Where the cache has no room, it is still searched once in each turn.
  static constexpr std::uint32_t steps_in_a_turn = 8;
  static constexpr std::uint64_t steps_per_word = 8;
  static_assert(allocation_alignment % 256 == 0);

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t column_of(std::uint32_t symbol) const {
    return symbol < 256 ? Context::load_readonly(byte_columns_ + symbol)
                        : automaton_.columns - (symbol_count - symbol);
  }

  // Built states

  // Returns false if the next entry is not built.
  VYRE_HOST_DEVICE bool step_states() {
    if (sleep_.may_skip_records(at_)) {
      work_ += sleep_.skip_records(at_);
      return true;
    }
    if (!state_.is_idle() || !sleep_.may_sleep(at_))
      return step_ahead() || step_vector() || step_symbol();
    work_ += sleep_.sleep(at_, cache_.open_sources(ctx_, automaton_, state_));
    return true;
  }

  VYRE_HOST_DEVICE bool step_symbol() {
    const dfa_state next = cache_.next_for_sure(ctx_, state_, column_of(at_.symbol()));
    if (!next.is_built()) return false;
    state_ = next;
    ++work_;
    if (next.accepts()) matches_.take(at_, next);
    at_.advance();
    return true;
  }

  // Over the vectors that were run ahead from the right state, and have no match.
  VYRE_HOST_DEVICE bool step_ahead() {
    if constexpr (Context::lanes == 1) {
      if (at_.place % vector_bytes != 0 || at_.place < at_.vectors.begin) return false;
      const std::uint64_t end = min(sleep_.likely_awake_until(at_), at_.vectors.end);
      if (ahead_.at(at_.place) == nullptr) {
        if (end < at_.place + look_ahead::least_bytes || at_.place < hot_until_) return false;
        // Where nearly all vectors have a match, looking ahead only doubles the work.
        hot_until_ = at_.place + 8192;
        used_ahead_ = 0;
        ahead_.run(ctx_, cache_, byte_columns_, job_.out.text, {at_.place, end}, state_);
      }
      const std::uint64_t first = at_.place;
      for (const vector_step* step = nullptr;
           (step = ahead_.at(at_.place)) != nullptr && step->entry == state_.row &&
           step->exit != 0 && !step->accepts;
           at_.place += vector_bytes) {
        state_ = {step->exit};
      }
      work_ += at_.place - first;
      used_ahead_ += at_.place - first;
      if (3 * used_ahead_ >= ahead_.size()) hot_until_ = 0;
      return at_.place != first;
    }
    return false;
  }

  // Up to the end of an aligned vector, with no branch between the steps. Returns false if it stops
  // before a symbol that it cannot take.
  VYRE_HOST_DEVICE bool step_vector() {
    if (!at_.is_among_vectors()) return false;
    const std::uint64_t first = at_.place / vector_bytes * vector_bytes;
    const vector16 bytes = at_.vector_at<Context>(first);
    const std::uint64_t end = min(first + vector_bytes, at_.vectors.end);
    const std::uint32_t wanted = (1U << (end - first)) - (1U << (at_.place - first));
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
    work_ += reached - at_.place;
    at_.place = reached;
    if (accepted != 0 && matches_.wants_more()) {
      matches_.take(at_, after, {first, accepted});
      at_.skip_if_done();
    }
    return reached == end || at_.place != reached;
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

  // Positions

  // A few steps on the way from the seed, or from a state that lacks the next entry. Returns
  // whether it has come to a built state or to the end.
  VYRE_HOST_DEVICE bool step_positions() {
    const bool is_large = automaton_.words > most_own_words;
    dfa_state from = state_;
    if (!has_set_) {
      std::uint32_t* memory = is_large ? job_.workspace.try_take(ctx_) : own_memory_;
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
      if (set_.size == 0 && !run_.name.searching) at_.place = max(at_.place, at_.stop);
      if (at_.has_ended()) break;
      if (searched <= steps && step_strip()) return false;
      if (steps == steps_in_a_turn) {
        unbuilt_steps_ += steps;
        return false;
      }
      const std::uint32_t next = at_.symbol();
      column = column_of(next);
      set_.step(next);
      if (run_.name.searching) set_.add_starts(automaton_.first_column + column);
      set_.reduce();
      work_ += steps_per_word * (set_.size + 1);
      matches_.take(at_, set_, at_.place);
      at_.advance();
    }
    if (!state_.is_built()) set_.for_each_word(leaver());
    if (state_.is_built() && from.is_built()) cache_.link(ctx_, from, column, state_);
    if (is_large) job_.workspace.give_back(ctx_);
    has_set_ = false;
    return true;
  }

  // A strip visits every word, and those with a start whatever is active.
  VYRE_HOST_DEVICE_RARE bool step_strip() {
    if (!automaton_.steps_strips || !at_.is_among_vectors() ||
        automaton_.words > (set_.size + 1) * (automaton_.has_one_rule() ? 64 : 8))
      return false;
    const std::uint32_t steps = strip_step<Context>{job_, run_.name, at_}.run(set_, at_, matches_);
    set_.reduce();
    work_ += steps + steps_per_word * (set_.size + 1);
    unbuilt_steps_ += steps_in_a_turn;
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
    matches_.take(at_, set, at_.place - 1);
  }

  [[nodiscard]] VYRE_HOST_DEVICE auto leaver() {
    return [this](std::uint32_t word, std::uint32_t bits) {
      if (at_.is_done_with_record) return;
      last_state<Context>{ctx_, run_, job_.data.nfas.words + automaton_.first_word}.leave(
          {word, bits}, outcome_);
    };
  }

  Context& ctx_;
  const sweep_job& job_;
  const sweep_run& run_;
  const sweep_automaton& automaton_;
  state_cache cache_;
  const std::uint8_t* byte_columns_;

  std::uint32_t* own_memory_;
  active_set<Context> set_;
  bool has_set_ = false;
  dfa_state state_;
  sweep_cursor at_;
  sweep_sleep<Context> sleep_;
  sweep_matches<Context> matches_;
  std::uint64_t work_ = 0;
  std::uint64_t unbuilt_steps_ = 0;
  sweep_outcome outcome_;

  // For a lone lane.
  std::conditional_t<Context::lanes == 1, look_ahead, bool> ahead_;
  std::uint64_t used_ahead_ = 0;
  std::uint64_t hot_until_ = 0;
};

template <class Context>
VYRE_HOST_DEVICE_OUTLINED sweep_outcome sweep(Context& ctx, const sweep_job& job,
                                              const sweep_run& run) {
  std::uint32_t own_memory[2 * most_own_words];
  return sweep_reader<Context>{ctx, job, run, own_memory}.read();
}

}  // namespace vyre::scan::detail
