// Load-balanced expansion: a visit to each item of many segments of any size. A warp shares its
// lanes' short segments at once. Long ones are listed, and the next phase shares them among all.
#pragma once

#include <cstdint>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/phase_loop.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/warp_segments.hpp>
#include <vyre/parallel/warp_set.hpp>
#include <vyre/parallel/warp_stack.hpp>

namespace vyre::detail {

// A job visits an item in three stages, so that `unroll` items a lane can wait for memory together:
//   segment_of(ctx, id)      a `segment`
//   load(ctx, cursor, rank)  an `item`, from loads that depend on nothing else
//   test(ctx, item&)         loads that depend on those
//   take(ctx, item)          a warp collective; a lane without an item passes `item{}`

/// A job's `unroll` member, or 1.
template <class Job>
inline constexpr unsigned unroll_of = 1;
template <class Job>
  requires requires { Job::unroll; }
inline constexpr unsigned unroll_of<Job> = Job::unroll;

/// `cursor` is whatever finds the segment's items. It is shuffled, so it should be small.
template <class Cursor, class Size>
struct segment {
  Cursor cursor;
  Size size;
};

/// A warp collective: the `value` of another lane.
template <class Context, class T>
VYRE_HOST_DEVICE T from_lane(Context& ctx, const T& value, unsigned lane) {
  if constexpr (Context::lanes == 1) return value;
  static_assert(sizeof(T) % sizeof(std::uint32_t) == 0);
  struct {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a value may be one word.
    std::uint32_t word[sizeof(T) / sizeof(std::uint32_t)];
  } words = copy_bits<decltype(words)>(&value);
  VYRE_UNROLL
  for (std::uint32_t& word : words.word) word = ctx.shuffle(word, lane);
  return copy_bits<T>(&words);
}

struct long_segment {
  std::uint32_t id;
  std::uint32_t slices_before;
};

/// Segments of more than `Longest` items wait in a list, measured in slices.
template <unsigned Longest>
struct expansion {
  static constexpr unsigned longest = Longest;
  static constexpr unsigned slice_items = 32;
  /// So that the list's slices can be counted in 32 bits.
  static constexpr std::uint64_t max_items = (std::uint64_t{1} << 31U) * min(slice_items, Longest);

  long_segment* list;  ///< Room for `list_room` entries.

  static constexpr std::uint64_t list_room(std::uint64_t segments, std::uint64_t items) {
    return min(segments, items / (Longest + 1));
  }

  /// A warp collective: visits or lists the segment of each lane that has an id. `*listed` counts
  /// entries above slices, so that one atomic leaves the list with its prefix sums.
  template <class Context, class Job>
  VYRE_HOST_DEVICE void expand(Context& ctx, Job& job, std::uint32_t id,
                               std::uint64_t* listed) const {
    using segment_type = decltype(job.segment_of(ctx, id));
    const segment_type own = id == no_id ? segment_type{} : job.segment_of(ctx, id);
    const bool is_long = own.size > Longest;
    postpone(ctx, id, is_long ? own.size : 0, listed);

    const warp_segments shared{ctx, is_long ? 0 : static_cast<std::uint32_t>(own.size)};
    for (std::uint32_t row = 0; row < shared.total(); row += unroll_of<Job> * Context::lanes) {
      visit_rows(ctx, job, [&](unsigned i) {
        if (row + i * Context::lanes >= shared.total()) return typename Job::item{};
        const segment_item place = shared.item_of(ctx, row + i * Context::lanes);
        const auto cursor = from_lane(ctx, own.cursor, place.owner);
        return place.exists ? job.load(ctx, cursor, place.rank) : typename Job::item{};
      });
    }
  }

  /// A warp collective: lists the segment of each lane whose `size` is not 0.
  template <class Context>
  VYRE_HOST_DEVICE void postpone(Context& ctx, std::uint32_t id, std::uint64_t size,
                                 std::uint64_t* listed) const {
    const auto adding = ctx.ballot(size != 0);
    if (adding == 0) return;
    const scanned<std::uint32_t> slices = warp_team<Context>{ctx}.scan(
        static_cast<std::uint32_t>(ceil_div(size, slice_items)), plus{});
    std::uint64_t before = 0;
    if (ctx.lane() == 0)
      before =
          relaxed::add(ctx, listed, std::uint64_t{Context::popcount(adding)} << 32U | slices.total);
    before = ctx.shuffle(before, 0);
    if (size != 0)
      list[(before >> 32U) + lanes_below(ctx, adding)] = {
          id, static_cast<std::uint32_t>(before) + slices.before};
  }

  /// The second phase: each warp takes an equal run of the slices. A segment may have shrunk.
  template <class Context, class Job>
  VYRE_HOST_DEVICE void expand_listed(Context& ctx, warp_set workers, Job& job,
                                      std::uint64_t listed) const {
    const auto entries = static_cast<std::uint32_t>(listed >> 32U);
    const auto slices = static_cast<std::uint32_t>(listed);
    const std::uint64_t share = ceil_div(slices, workers.warps);
    std::uint64_t slice = workers.warp * share;
    const std::uint64_t end = min<std::uint64_t>(slice + share, slices);
    if (slice >= end) return;

    for (std::uint32_t index = entry_of(ctx, entries, slice); slice < end; ++index) {
      const long_segment current = list[index];
      const std::uint64_t stop =
          index + 1 < entries ? min<std::uint64_t>(end, list[index + 1].slices_before) : end;
      const auto whole = from_lane(ctx, job.segment_of(ctx, current.id), 0);
      const std::uint64_t last =
          min<std::uint64_t>((stop - current.slices_before) * slice_items, whole.size);
      for (std::uint64_t row = (slice - current.slices_before) * slice_items; row < last;
           row += unroll_of<Job> * Context::lanes) {
        visit_rows(ctx, job, [&](unsigned i) {
          const std::uint64_t rank = row + i * Context::lanes + ctx.lane();
          return rank < last ? job.load(ctx, whole.cursor, static_cast<decltype(whole.size)>(rank))
                             : typename Job::item{};
        });
      }
      slice = stop;
    }
  }

  static VYRE_HOST_DEVICE std::uint64_t items_in(std::uint64_t listed) {
    return (listed & UINT32_MAX) * slice_items;
  }

 private:
  template <class Context, class Job, class Load>
  VYRE_HOST_DEVICE static void visit_rows(Context& ctx, Job& job, Load load) {
    typename Job::item items[unroll_of<Job>];
    VYRE_UNROLL
    for (unsigned i = 0; i < unroll_of<Job>; ++i) items[i] = load(i);
    VYRE_UNROLL
    for (auto& item : items) job.test(ctx, item);
    VYRE_UNROLL
    for (const auto& item : items) job.take(ctx, item);
  }

  /// The entry that holds a slice. Each round of the search has a pivot for each lane.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t entry_of(Context& ctx, std::uint32_t entries,
                                          std::uint64_t slice) const {
    std::uint32_t low = 0;
    for (std::uint32_t count = entries; count > 1;) {
      const std::uint32_t stride = ceil_div(count, Context::lanes + 1);
      const std::uint64_t pivot = std::uint64_t{ctx.lane() + 1} * stride;
      const std::uint32_t skipped =
          stride *
          Context::popcount(ctx.ballot(pivot < count && list[low + pivot].slices_before <= slice));
      low += skipped;
      count = min(stride, count - skipped);
    }
    return low;
  }
};

/// A machine for `run_phases` that expands the segments 0 to `count` - 1.
template <class Expansion, class Job>
struct expand_all {
  enum class phase : std::uint32_t { start, expand, expand_listed, done };
  struct state {
    phase now;
    std::uint64_t listed;
  };
  using counters = std::uint64_t;

  Expansion balancer;
  Job job;
  std::uint32_t count;

  [[nodiscard]] VYRE_HOST_DEVICE state first() const { return {phase::start, 0}; }

  [[nodiscard]] VYRE_HOST_DEVICE state next(state at, counters listed) const {
    if (at.now == phase::start) return {phase::expand, 0};
    return {listed != 0 ? phase::expand_listed : phase::done, listed};
  }

  template <class Context>
  VYRE_HOST_DEVICE void run(Context& ctx, warp_set workers, state at, counters* listed) const {
    if (at.now == phase::expand) {
      workers.warp_for_each(ctx, count, workers.even_share<Context>(count),
                            [&](std::uint32_t id) { balancer.expand(ctx, job, id, listed); });
    } else if (at.now == phase::expand_listed) {
      balancer.expand_listed(ctx, workers, job, at.listed);
    }
  }
};

}  // namespace vyre::detail
