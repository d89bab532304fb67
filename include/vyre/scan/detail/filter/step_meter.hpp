// What a warp has spent on verifying each batch of rules. Past its budget, a batch falls back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/filter/filter_job.hpp>

namespace vyre::scan::detail {

/// A warp of many lanes has a small share of any text, and wide atomics would slow it.
template <unsigned Lanes>
using step_count = std::conditional_t<Lanes == 1, std::uint64_t, std::uint32_t>;

template <class Context>
class step_meter {
 public:
  /// A run is billed when it ends, and whenever it has taken this many more steps.
  static constexpr std::uint32_t long_run = 1024;

  /// A warp collective. `shared` has room for a `step_count` for each batch.
  VYRE_HOST_DEVICE step_meter(Context& ctx, const filter_job& job, std::byte* shared)
      : ctx_{ctx}, job_{job}, spent_{reinterpret_cast<count*>(shared)} {
    const std::uint32_t skipped = job.skipped_batches();
    for (std::uint32_t batch = ctx.lane(); batch < batch_count; batch += Context::lanes) {
      spent_[batch] = ((skipped >> batch) & 1U) != 0 ? exhausted : 0;
    }
    ctx.sync_warp();
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool has_fallen_back(std::uint32_t batch) const {
    return ctx_.atomic_load(spent_ + batch, memory_order::relaxed, memory_scope::block) >=
           exhausted;
  }

  /// Returns whether the batch may go on.
  VYRE_HOST_DEVICE bool pay(std::uint32_t batch, std::uint32_t steps) const {
    if (job_.kind != filter_pass::attempt) return true;
    const std::uint32_t bill =
        steps < long_run ? steps + 1 : steps * lone_run_factor<Context::lanes>;
    const std::uint64_t spent =
        ctx_.atomic_add(spent_ + batch, bill, memory_order::relaxed, memory_scope::block);
    if (spent <= min(job_.step_budgets[batch], std::uint64_t{exhausted / 2})) return true;
    fall_back(batch);
    return false;
  }

  VYRE_HOST_DEVICE void fall_back(std::uint32_t batch) const {
    if (ctx_.atomic_or(spent_ + batch, exhausted, memory_order::relaxed, memory_scope::block) <
        exhausted) {
      job_.fall_back(ctx_, 1U << batch);
    }
  }

 private:
  using count = step_count<Context::lanes>;
  static constexpr count exhausted = ~(~count{0} >> 1U);

  Context& ctx_;
  const filter_job& job_;
  count* spent_;
};

}  // namespace vyre::scan::detail
