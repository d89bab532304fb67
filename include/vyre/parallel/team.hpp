// Teams: one thread, one warp or one block behind the same few collectives, so that an algorithm
// over a team is written once for all three widths.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>

namespace vyre::detail {

enum class team_kind { thread, warp, block };

/// A scan over a team, as one member sees it.
template <class T>
struct scanned {
  T before;  ///< The fold of the lower ranks.
  T total;   ///< The fold of the whole team.
};

struct plus {
  template <class T>
  VYRE_HOST_DEVICE T operator()(T left, T right) const {
    return left + right;
  }
};

struct larger {
  template <class T>
  VYRE_HOST_DEVICE T operator()(T left, T right) const {
    return max(left, right);
  }
};

// Every team offers:
//   rank(), size(), any(p), sync()
//   scan(value, op)                        for an `op` whose identity is zero
//   carry(generates, propagates, incoming) the members as the digits of one adder
// A thread team has no `carry`. A cohort is the set of threads that must stay in step: the warp,
// or the block for a block team.

template <class Context>
class thread_team {
 public:
  VYRE_HOST_DEVICE explicit thread_team(Context& /*ctx*/) {}

  [[nodiscard]] VYRE_HOST_DEVICE unsigned rank() const { return 0; }
  [[nodiscard]] VYRE_HOST_DEVICE unsigned size() const { return 1; }
  VYRE_HOST_DEVICE bool any(bool predicate) { return predicate; }
  VYRE_HOST_DEVICE void sync() {}

  template <class T, class Op>
  VYRE_HOST_DEVICE scanned<T> scan(T value, Op /*op*/) {
    return {T{}, value};
  }
};

template <class Context>
class warp_team {
 public:
  VYRE_HOST_DEVICE explicit warp_team(Context& ctx) : ctx_{ctx} {}

  [[nodiscard]] VYRE_HOST_DEVICE unsigned rank() const { return ctx_.lane(); }
  [[nodiscard]] VYRE_HOST_DEVICE unsigned size() const { return Context::lanes; }
  VYRE_HOST_DEVICE bool any(bool predicate) { return ctx_.any(predicate); }
  VYRE_HOST_DEVICE void sync() { ctx_.sync_warp(); }

  template <class T, class Op>
  VYRE_HOST_DEVICE scanned<T> scan(T value, Op op) {
    VYRE_UNROLL
    for (unsigned distance = 1; distance < Context::lanes; distance *= 2) {
      const T lower = ctx_.shuffle_up(value, distance);
      if (rank() >= distance) value = op(lower, value);
    }
    const T before = ctx_.shuffle_up(value, 1);
    return {rank() == 0 ? T{} : before, ctx_.shuffle(value, Context::lanes - 1)};
  }

  VYRE_HOST_DEVICE scanned<bool> carry(bool generates, bool propagates, bool incoming) {
    using mask = typename Context::lane_mask;
    const mask generating = ctx_.ballot(generates);
    const mask passing = ctx_.ballot(generates || propagates);
    const auto sum = static_cast<mask>(passing + generating + (incoming ? 1U : 0U));
    const auto entering = static_cast<mask>(sum ^ passing ^ generating);
    const auto leaving = static_cast<mask>(generating | (passing & entering));
    return {((entering >> rank()) & 1U) != 0, ((leaving >> (Context::lanes - 1)) & 1U) != 0};
  }

 private:
  Context& ctx_;
};

/// What a block team takes from the start of shared memory: two rounds of a value for each warp.
inline constexpr unsigned block_team_max_warps = 32;
inline constexpr std::size_t block_team_shared_bytes =
    sizeof(std::uint64_t) * 2 * block_team_max_warps;

template <class Context>
class block_team {
 public:
  VYRE_HOST_DEVICE explicit block_team(Context& ctx) : ctx_{ctx} {}

  [[nodiscard]] VYRE_HOST_DEVICE unsigned rank() const { return ctx_.thread(); }
  [[nodiscard]] VYRE_HOST_DEVICE unsigned size() const { return ctx_.block_threads(); }
  VYRE_HOST_DEVICE bool any(bool predicate) { return ctx_.sync_block_any(predicate); }
  VYRE_HOST_DEVICE void sync() { ctx_.sync_block(); }

  template <class T, class Op>
  VYRE_HOST_DEVICE scanned<T> scan(T value, Op op) {
    const scanned<T> in_warp = warp_team<Context>{ctx_}.scan(value, op);
    if constexpr (Context::lanes == 1) return in_warp;
    const std::uint64_t* totals = publish(in_warp.total);
    const T own = ctx_.lane() < warps() ? static_cast<T>(totals[ctx_.lane()]) : T{};
    const scanned<T> of_warps = warp_team<Context>{ctx_}.scan(own, op);
    return {op(ctx_.shuffle(of_warps.before, ctx_.warp()), in_warp.before), of_warps.total};
  }

  VYRE_HOST_DEVICE scanned<bool> carry(bool generates, bool propagates, bool incoming) {
    warp_team<Context> own{ctx_};
    if constexpr (Context::lanes == 1) return own.carry(generates, propagates, incoming);
    const scanned<bool> without = own.carry(generates, propagates, false);
    const scanned<bool> with = own.carry(generates, propagates, true);
    // Bit i of a warp's entry is what leaves it when i enters.
    const std::uint64_t* leaving = publish((without.total ? 1U : 0U) | (with.total ? 2U : 0U));
    scanned<bool> result{false, incoming};
    VYRE_ROLLED
    for (unsigned warp = 0; warp < warps(); ++warp) {
      if (warp == ctx_.warp()) result.before = result.total ? with.before : without.before;
      result.total = (leaving[warp] & (result.total ? 2U : 1U)) != 0;
    }
    return result;
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE unsigned warps() const { return size() / Context::lanes; }

  // Rounds alternate, so one barrier is enough: nobody still reads the round being overwritten.
  VYRE_HOST_DEVICE const std::uint64_t* publish(std::uint64_t value) {
    round_ ^= block_team_max_warps;
    std::uint64_t* values = reinterpret_cast<std::uint64_t*>(ctx_.shared()) + round_;
    if (ctx_.lane() == 0) values[ctx_.warp()] = value;
    ctx_.sync_block();
    return values;
  }

  Context& ctx_;
  unsigned round_ = 0;
};

template <team_kind Kind, class Context>
using team = std::conditional_t<
    Kind == team_kind::thread, thread_team<Context>,
    std::conditional_t<Kind == team_kind::warp, warp_team<Context>, block_team<Context>>>;

/// Deals tasks out to the teams of a grid. Neighbouring tasks go to different blocks, so that a
/// last, partial round still spreads over the whole device.
struct task_stride {
  std::uint64_t first;  ///< The cohort's first task.
  std::uint64_t step;   ///< The tasks of one round of the grid.
  unsigned member;      ///< This team's place in its cohort.

  template <team_kind Kind, class Context>
  VYRE_HOST_DEVICE static task_stride of(Context& ctx) {
    if constexpr (Kind == team_kind::block) return {ctx.block(), ctx.blocks(), 0};
    constexpr unsigned teams = Kind == team_kind::thread ? Context::lanes : 1;
    return {(ctx.warp() * ctx.blocks() + ctx.block()) * teams,
            ctx.grid_threads() / Context::lanes * teams, ctx.lane() % teams};
  }
};

}  // namespace vyre::detail
