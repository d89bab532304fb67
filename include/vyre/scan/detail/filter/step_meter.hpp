// What verifying each rule has cost in each region. Past its budget the rule is hard there, and its
// hits are dropped. The counts are estimates: they change who finds a match, and never whether.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/scan/detail/filter/filter_job.hpp>

namespace vyre::scan::detail {

template <class Context>
class step_meter {
 public:
  /// `any_hard` is the block's, and says whether it has reason to look a hit up.
  VYRE_HOST_DEVICE step_meter(Context& ctx, const filter_data& data, const filter_job& job,
                              std::uint32_t* any_hard)
      : ctx_{ctx}, data_{data}, job_{job}, any_hard_{any_hard} {}

  /// Whether its rule is hard there. A later pass also spares it if the rule had no match in the
  /// first, or if no tile near it was cleared.
  [[nodiscard]] VYRE_HOST_DEVICE bool is_spared(const candidate& hit) const {
    if (!job_.is_first() && !job_.matched_rules.seems_to_have(ctx_, rule_of(hit))) return true;
    if (job_.tiles == recorded_tiles::cleared && !job_.revisits_from(ctx_, hit.place, 0))
      return true;
    return ctx_.atomic_load(any_hard_, memory_order::relaxed, memory_scope::block) != 0 &&
           job_.hard.covers(ctx_, rule_of(hit), hit.place);
  }

  VYRE_HOST_DEVICE void note_match(const candidate& hit) const {
    if (!job_.sink.takes_all_at_once()) job_.matched_rules.set(ctx_, rule_of(hit));
  }

  /// Whether an NFA's run has taken too many steps in all. A GPU waits for its longest.
  [[nodiscard]] VYRE_HOST_DEVICE bool is_overlong(const candidate& hit, std::uint32_t steps) const {
    return steps > job_.budget.run_steps &&
           (steps > job_.text.end / bytes_per_crowded_step || !is_crowded(hit.place));
  }

  /// For a run that has come to `place`. Returns whether it may go on.
  VYRE_HOST_DEVICE bool pay(const candidate& hit, std::uint64_t place, std::uint32_t steps,
                            bool is_overlong) const {
    if (!job_.is_first() && !job_.sink.work.is_wanted()) return true;
    const bool must_stop =
        is_overlong || max(place, hit.place) - min(place, hit.place) > job_.budget.run_steps;
    // Few of the short runs touch a counter, and pay for the others.
    const bool is_sampled = !must_stop && steps < short_run;
    if (is_sampled &&
        vyre::detail::hash_of_cell(0, static_cast<std::uint32_t>(hit.place)) >= ~0U / sampling)
      return true;
    const std::uint32_t bill = (steps + steps_to_begin) * (is_sampled ? sampling : 1);
    job_.sink.work.add_to_automaton(ctx_, rule_of(hit), bill);
    if (!job_.is_first() || (!must_stop && count(hit, bill))) return true;
    job_.hard.add(ctx_, rule_of(hit), hit.place);
    ctx_.atomic_store(any_hard_, 1U, memory_order::relaxed, memory_scope::block);
    return false;
  }

  /// For a forward run that has come to the end of its text. A sweep takes it over a stream's edge.
  VYRE_HOST_DEVICE void run_out(const candidate& hit) const {
    if (job_.has_exit && job_.is_first() && data_.factors[hit.factor].behind.keeps_state)
      job_.hard.add(ctx_, rule_of(hit), job_.text.to - 1);
  }

 private:
  static constexpr std::uint32_t short_run = Context::lanes == 1 ? 96 : 256;
  static constexpr std::uint32_t sampling = Context::lanes == 1 ? 8 : 16;
  static constexpr std::uint32_t steps_to_begin = 16;
  /// A hard rule costs a tile that runs out of slots another pass for all the rules.
  static constexpr std::uint32_t budgets_when_crowded = 4;
  /// Such a pass over this much text takes as long as a lane does over one step of a run.
  static constexpr std::uint64_t bytes_per_crowded_step = 8192;
  /// A counter has a tag in its low bits, and goes to whoever last found another's there.
  static constexpr std::uint32_t tag_values = 1U << 8U;
  static constexpr std::uint32_t most_steps = ~0U / tag_values / 2;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t rule_of(const candidate& hit) const {
    return Context::load_readonly(&data_.factors[hit.factor].rule);
  }

  VYRE_HOST_DEVICE bool count(const candidate& hit, std::uint32_t steps) const {
    const std::uint32_t hash =
        vyre::detail::hash_of_cell(rule_of(hit), job_.hard.region_of(hit.place));
    std::uint32_t* counter = job_.budget.counters + (hash >> job_.budget.counter_shift);
    const std::uint32_t tag = hash % tag_values;
    const std::uint32_t held = vyre::detail::relaxed::add(ctx_, counter, steps * tag_values);
    if (held % tag_values == tag) {
      steps += held / tag_values;
    } else {
      vyre::detail::relaxed::store(ctx_, counter, steps * tag_values + tag);
    }
    const auto is_within = [&](std::uint64_t budgets) {
      return steps <= min(budgets * job_.budget.region_steps, std::uint64_t{most_steps});
    };
    return is_within(1) || (is_within(budgets_when_crowded) && is_crowded(hit.place));
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_crowded(std::uint64_t place) const {
    const match_sink& sink = job_.sink;
    const std::uint64_t tile = min(sink.tile_of(place), sink.tile_count - 1);
    return vyre::detail::relaxed::load(ctx_, &sink.tiles[tile].count) > sink.tile_slots / 4;
  }

  Context& ctx_;
  const filter_data& data_;
  const filter_job& job_;
  std::uint32_t* any_hard_;
};

}  // namespace vyre::scan::detail
