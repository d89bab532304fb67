// Verifying cannot read bytes that are gone or still to come, so at the two edges of a stream's
// piece each rule's automaton runs without waiting for a hit, in a thread of its own.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/scan/detail/engines/sparse_machine.hpp>
#include <vyre/scan/detail/filter/filter_job.hpp>

namespace vyre::scan::detail {

/// One rule at the edges of one piece. Its state is its bits in that of its fallback group, so
/// either can take over from the other.
template <class Context>
class boundary_run {
 public:
  VYRE_HOST_DEVICE boundary_run(Context& ctx, const filter_data& data, const filter_job& job,
                                piece_edges<std::uint32_t> edges, std::uint32_t index,
                                std::uint64_t first_bit, std::uint64_t budget, std::uint32_t* spare)
      : ctx_{ctx},
        job_{job},
        edges_{edges},
        rule_{data.rules[index]},

        first_bit_{first_bit},
        budget_{min(budget, std::uint64_t{1} << 30U)},
        forwards_{data.nfas, {spare}},
        backwards_{data.nfas, {spare}} {}

  /// Reports the ends that only the matches which began in earlier pieces have.
  VYRE_HOST_DEVICE void finish_old_matches() {
    bool accepted = enter([](std::uint32_t /*word*/, std::uint32_t /*active*/) {});
    for (std::uint64_t place = job_.text.from;; ++place) {
      if (accepted && earliest_start(&sparse_word::starts, place, true) == place) {
        job_.record(ctx_, rule_.found, place - rule_.found.delay());
      }
      if (place == job_.text.to || forwards_.is_dead() || is_over_budget()) return;
      accepted = forwards_.step(job_.text.symbol_at(place));
    }
  }

  /// Adds the rule's bits to the exit state, by running from where they can first have a cause.
  VYRE_HOST_DEVICE void leave_state() {
    const std::uint64_t to = job_.text.to;
    std::uint64_t place = earliest_start(&sparse_word::undominated, to, false);
    const auto write_if_last = [&](std::uint32_t word, std::uint32_t active) {
      if (place == to) write_exit(word, active);
    };
    forwards_.enabled = {rule_.first_word, 0};
    if (edges_.entry != nullptr && !backwards_.is_dead()) {
      place = job_.text.from;
      enter(write_if_last);
    }
    std::uint32_t start_words = rule_.words();
    while (forwards_.table(start_words - 1).starts == 0) --start_words;
    while (place < to && !is_over_budget()) {
      forwards_.enable_all(&sparse_word::starts, start_words);
      forwards_.step(job_.text.symbol_at(place++), write_if_last);
    }
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t bill() const {
    return (std::uint64_t{forwards_.words_stepped} + backwards_.words_stepped) *
           lone_run_factor<Context::lanes>;
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_over_budget() const {
    return job_.kind == filter_pass::attempt && bill() > budget_;
  }

 private:
  static constexpr std::uint32_t bits = sparse_word::bits;

  // Takes up the entry state. Returns whether it accepts.
  template <class See>
  VYRE_HOST_DEVICE bool enter(See see) {
    forwards_.enabled = {rule_.first_word, 0};
    for (std::uint32_t word = 0; word < rule_.words(); ++word) {
      const std::uint64_t bit = first_bit_ + std::uint64_t{word} * bits;
      const std::uint64_t last_bit = min(bit + bits, first_bit_ + rule_.positions) - 1;
      const std::uint64_t pair =
          std::uint64_t{edges_.entry[last_bit / bits]} << bits | edges_.entry[bit / bits];
      forwards_.enable(word, static_cast<std::uint32_t>(pair >> (bit % bits)));
    }
    return forwards_.step(sparse_word::any_symbol, see);
  }

  VYRE_HOST_DEVICE void write_exit(std::uint32_t word, std::uint32_t active) {
    std::uint32_t* target = edges_.exit + first_bit_ / bits + word;
    for (std::uint64_t rest = std::uint64_t{active} << (first_bit_ % bits); rest != 0;
         rest >>= bits, ++target) {
      vyre::detail::relaxed::set_bits(ctx_, target, static_cast<std::uint32_t>(rest));
    }
  }

  // Where in the piece a path begins that reads the symbol before `stop` at a position of `set`;
  // `stop` if none does. With `any_will_do`, not always the earliest.
  VYRE_HOST_DEVICE std::uint64_t earliest_start(std::uint32_t sparse_word::* set,
                                                std::uint64_t stop, bool any_will_do) {
    backwards_.enabled = {rule_.first_reversed_word(), machine_spare_words};
    backwards_.enable_all(set, rule_.words());
    std::uint64_t start = stop;
    for (std::uint64_t place = stop;
         place > job_.first_symbol && !backwards_.is_dead() && !is_over_budget();) {
      if (backwards_.step(job_.text.symbol_at(--place))) start = place;
      if (any_will_do && start != stop) break;
    }
    return start;
  }

  Context& ctx_;
  const filter_job& job_;
  piece_edges<std::uint32_t> edges_;
  verify_rule rule_;

  std::uint64_t first_bit_;
  std::uint64_t budget_;
  sparse_machine<Context> forwards_;
  sparse_machine<Context> backwards_;
};

/// The rules take different paths, so each has a warp to itself.
struct piece_boundary_kernel {
  static constexpr unsigned max_block_threads = 256;
  static constexpr std::uint64_t usual_bill = 256;

  filter_data data;
  filter_job job;
  piece_edges<std::uint32_t> edges;  ///< The fallback groups' bits of `exit` are clear.
  const std::uint64_t* first_bits;   ///< By rule.

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    if (ctx.lane() != 0 || !job.is_needed()) return;
    std::uint32_t spare[2 * machine_spare_words];
    std::uint64_t spent[batch_count]{};
    for (std::uint64_t task = ctx.global_thread() / Context::lanes;
         task < 2 * std::uint64_t{data.rule_count}; task += ctx.grid_threads() / Context::lanes) {
      const auto index = static_cast<std::uint32_t>(task / 2);
      const std::uint32_t batch = data.rules[index].batch;
      const std::uint32_t fallbacks = vyre::detail::relaxed::load(ctx, &job.sink.totals->fallbacks);
      if (batch == phrase_batch || ((fallbacks >> batch) & 1U) != 0) continue;
      const std::uint64_t budget =
          job.step_budgets[batch] - min(spent[batch], job.step_budgets[batch]);
      boundary_run<Context> run{ctx, data, job, edges, index, first_bits[index], budget, spare};
      if (task % 2 == 0) {
        if (edges.entry != nullptr) run.finish_old_matches();
      } else if (edges.exit != nullptr && job.kind == filter_pass::attempt) {
        run.leave_state();
      }
      // Steps that any rule takes at any edge say nothing about the text.
      if (run.bill() > usual_bill) spent[batch] += run.bill();
      if (run.is_over_budget()) job.fall_back(ctx, 1U << batch);
    }
  }
};

}  // namespace vyre::scan::detail
