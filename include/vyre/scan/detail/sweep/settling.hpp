// Where a sweep can begin without knowing the text before. The state at a place is *settled* if no
// path reaches it from further back than a short window. A boundary is *clean* for a filtered rule
// if no path there has passed the cut either, so that each side can find its matches its own way.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/sweep/sweep_reader.hpp>

namespace vyre::scan::detail {

template <class Context>
class settling {
 public:
  static constexpr std::uint64_t unsettled = sweep_run::never;

  VYRE_HOST_DEVICE settling(Context& ctx, const sweep_job& job, std::uint32_t automaton)
      : ctx_{ctx}, job_{job}, automaton_{automaton} {}

  /// The first symbol of a warm-up that gives the true state at `place`, if one of `most` is known
  /// to. Without `by_trial`, that follows only from the rules or from where a record begins.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t warm_up_for(std::uint64_t place, std::uint64_t most,
                                                           bool by_trial) const {
    return search(place, most, lowest_for(place), sees_begin_mark(), by_trial);
  }

  /// The first symbol of a warm-up of `bytes`, or of all that there are.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t warm_up_of(std::uint64_t place,
                                                          std::uint64_t bytes) const {
    return place - min(bytes, place - lowest_for(place));
  }

  /// This much gives the state at a clean boundary between regions.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t clean_window() const {
    return min(job_.hard.begin_of(1), std::uint64_t{1024});
  }

  /// The first symbol of the warm-up for the text's `from`, without an `entry`.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t first_symbol() const {
    return job_.out.text.begin - (sees_begin_mark() ? 1 : 0);
  }

  /// Of a stream's piece, where the next one has nothing but the history.
  VYRE_HOST_DEVICE void mark_edges() const {
    const sweep_automaton& own = job_.data.automata[automaton_];
    const text_view& text = job_.out.text;
    if (own.state_word == absent) return;
    if (entry() != nullptr) job_.hard.add(ctx_, automaton_, text.from);
    if (job_.edges.exit != nullptr && may_cross_unseen())
      job_.hard.add(ctx_, automaton_, text.to - 1);
  }

  /// The state that the piece before has left, unless the history gives it.
  [[nodiscard]] VYRE_HOST_DEVICE const std::uint32_t* entry() const {
    const sweep_automaton& own = job_.data.automata[automaton_];
    if (job_.edges.entry == nullptr || own.state_word == absent) return nullptr;
    const std::uint32_t* state = job_.edges.entry + own.state_word;
    for (std::uint32_t word = 0; word < own.words; ++word) {
      if (state[word] != 0) return state;
    }
    return nullptr;
  }

  /// Widens a hard stretch back from `region` to a clean boundary, or to a hard region from which
  /// another thread goes on. Any clean one will do, so the strides grow.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t clean_beginning(std::uint32_t region) const {
    const hard_regions& hard = job_.hard;
    const vyre::detail::bit_row row = hard.by_rule[automaton_];
    std::uint32_t first = region;
    while (first > hard.first && !row.has(ctx_, first - 1) && !is_clean(first)) {
      const std::uint32_t old = first;
      first = row.find_back(ctx_, old - min(stride_after(region - old), old - hard.first), old);
      hard.add(ctx_, automaton_, first, old);
    }
    return first;
  }

  /// The same forwards, for one that ends before `region`.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t clean_end(std::uint32_t region) const {
    const hard_regions& hard = job_.hard;
    const vyre::detail::bit_row row = hard.by_rule[automaton_];
    std::uint32_t end = region;
    while (end <= hard.last && !row.has(ctx_, end) && !is_clean(end)) {
      const std::uint32_t old = end;
      end = row.find(ctx_, old, old + min(stride_after(old - region), hard.last + 1 - old));
      hard.add(ctx_, automaton_, old, end);
    }
    return end;
  }

 private:
  static constexpr std::uint64_t least_window = 16;

  // A long stride may miss the one byte that ends a run, and the stretch then takes in the next.
  // But a GPU sweeps far faster than one of its threads tries boundaries.
  [[nodiscard]] VYRE_HOST_DEVICE static std::uint32_t stride_after(std::uint32_t covered) {
    return 1 + (Context::lanes == 1 ? covered / 2 : 2 * covered);
  }

  // The filter marks the edge for a path that has read a whole literal. Any other is lost if it is
  // longer than the history, and was then before the cut where the history begins.
  [[nodiscard]] VYRE_HOST_DEVICE bool may_cross_unseen() const {
    const text_view& text = job_.out.text;
    if (text.to - text.begin < history_bytes)
      return !is_clean(search(text.to, history_bytes, text.begin, false, true), text.to);
    return !job_.data.automata[automaton_].cuts_early &&
           sweep(ctx_, job_,
                 {.name = {automaton_, false},
                  .symbols = {text.to - history_bytes, text.to},
                  .seed_kind = &sparse_word::before_cut})
               .is_alive;
  }

  // A begin mark before a stream's history is false, but too far back for a rule without a state.
  [[nodiscard]] VYRE_HOST_DEVICE bool sees_begin_mark() const {
    return job_.edges.entry == nullptr || job_.data.automata[automaton_].state_word == absent;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t lowest_for(std::uint64_t place) const {
    const std::uint64_t begin = job_.out.text_around(max(place - 1, job_.out.text.begin)).begin;
    return min(sees_begin_mark() ? begin - 1 : begin, place);
  }

  // A trial runs over a window whatever could come from before it. A path that began more than a
  // head earlier is on a carrier or a tail, and tails soon end. So where there is room for both,
  // the carriers are enough, and they are far fewer.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t search(std::uint64_t place, std::uint64_t most,
                                                      std::uint64_t lowest, bool is_mark,
                                                      bool by_trial) const {
    const sweep_automaton& own = job_.data.automata[automaton_];
    const std::uint64_t reach = min(most, place - lowest);
    if (own.carrier_words == 0 && own.head_length <= reach) return place - own.head_length;
    const std::uint64_t tail = max(std::uint64_t{own.tail_length}, least_window);
    const bool reaches_mark = is_mark && reach == place - lowest;
    const std::uint64_t untried = reaches_mark ? lowest : unsettled;
    if (!by_trial || own.never_settles || (reaches_mark && reach <= own.head_length + 8 * tail))
      return untried;
    const bool from_carriers = own.head_length + tail <= reach && own.carrier_words != 0;
    const std::uint64_t head = from_carriers ? own.head_length : 0;
    VYRE_ROLLED
    for (std::uint64_t window = from_carriers ? tail : least_window;; window *= 4) {
      const std::uint64_t first = place - min(window, reach - head);
      const sweep_run trial{
          .name = {automaton_, false},
          .symbols = {first, place},
          .seed_kind = from_carriers ? &sparse_word::carriers : &sparse_word::undominated};
      if (!sweep(ctx_, job_, trial).is_alive) return first - head;
      if (window >= reach - head) return untried;
    }
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_clean(std::uint64_t warm_up, std::uint64_t place) const {
    return warm_up != unsettled &&
           !sweep(ctx_, job_, {.name = {automaton_, true}, .symbols = {warm_up, place}})
                .is_past_cut;
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_clean(std::uint32_t region) const {
    const std::uint64_t place = job_.hard.begin_of(region);
    return is_clean(warm_up_for(place, clean_window(), true), place);
  }

  Context& ctx_;
  const sweep_job& job_;
  std::uint32_t automaton_;
};

}  // namespace vyre::scan::detail
