// A load-balanced join of any depth. Each warp runs the nested loops depth first, its lanes sharing
// the candidates of one level at a time, so partial matches take no memory beyond the warp's frame.
// Once others are idle, a busy warp gives its open loops away, and the next phase shares those out.
#pragma once

#include <cstdint>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/partition_point.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/warp_segments.hpp>
#include <vyre/parallel/warp_set.hpp>
#include <vyre/parallel/warp_stack.hpp>

namespace vyre::detail {

// The levels of one join have consecutive numbers. A job offers:
//   level(number)                     a `join_level`
//   visit(ctx, number, item, index)   a warp collective. A lane whose item exists tries candidate
//                                     `index` for the partial match of lane `item.owner`, and
//                                     returns the range of its own candidates at the next level, or
//                                     at the last `whole_match()`
//   has_given_up()                    the same in every lane

/// A warp's registers: a cell for each lane in each.
template <unsigned Lanes>
struct join_frame {
  std::uint32_t* cells;

  VYRE_HOST_DEVICE std::uint32_t& operator()(std::uint32_t number, unsigned lane) const {
    return cells[number * Lanes + lane];
  }
};

VYRE_HOST_DEVICE constexpr index_range whole_match() {
  return {no_id, no_id};
}

struct join_level {
  std::uint32_t
      first_inherited;  ///< In the frame: the partial matches that the level before has made,
  std::uint32_t end_inherited;  ///< and from here on its own loop, while a deeper one runs.
  bool is_existential = false;  ///< Whether one whole match is enough for a partial one. Then it is
                                ///< for deeper levels too.
};

/// A level's loop as one lane sees it.
struct join_loop {
  /// A longer range is taken in parts, so that a warp's sum fits 32 bits.
  static constexpr std::uint32_t longest_part = 1U << 20U;

  index_range own;
  warp_segments part;
  std::uint32_t row;
  std::uint32_t began;   ///< The rows that the warp had taken by then, at all levels.
  std::uint32_t is_met;  ///< At an existential level.

  template <class Context>
  VYRE_HOST_DEVICE static join_loop over(Context& ctx, index_range own, std::uint32_t began,
                                         bool is_met = false) {
    return {own, {ctx, min(own.size(), longest_part)}, 0, began, is_met ? 1U : 0U};
  }

  [[nodiscard]] VYRE_HOST_DEVICE index_range rest() const {
    return {own.first + part.own_before(row), own.end};
  }
};

inline constexpr std::uint32_t join_loop_registers = sizeof(join_loop) / sizeof(std::uint32_t);

/// Loops that were given away, each with its partial match, and measured in slices. One word counts
/// entries above slices, so that one atomic leaves the list with its prefix sums.
struct loop_list {
  /// Each thread may overshoot the room by an entry, and an entry has at most 2^24 slices. Within
  /// these limits, both counts fit.
  static constexpr std::uint32_t most_room = 1U << 18U;
  static constexpr std::uint32_t most_threads = 1U << 19U;
  static constexpr unsigned slice_bits = 44;
  /// Where an entry has what.
  enum : std::uint32_t { level, first, end, first_register };

  std::uint64_t* slices_before;
  std::uint32_t* cells;
  std::uint32_t room;
  std::uint32_t width;

  VYRE_HOST_DEVICE static std::uint32_t slice_items(std::uint32_t items) {
    return items >> 29U == 0 ? 32 : 256;
  }
  VYRE_HOST_DEVICE static std::uint32_t entries_in(std::uint64_t listed) {
    return static_cast<std::uint32_t>(listed >> slice_bits);
  }
  VYRE_HOST_DEVICE static std::uint64_t slices_in(std::uint64_t listed) {
    return listed & ((std::uint64_t{1} << slice_bits) - 1);
  }

  VYRE_HOST_DEVICE std::uint32_t* operator[](std::uint32_t entry) const {
    return cells + std::uint64_t{entry} * width;
  }
};

/// What the warps of a phase tell each other. It starts at zero.
struct join_counts {
  std::uint64_t listed;
  std::uint32_t idle_blocks;  ///< Going by the last warp of each.
};

template <class Context, class Job>
class warp_join {
  static constexpr unsigned lanes = Context::lanes;

 public:
  /// A loop with up to `patience` rows ahead, those below it included, is never shared. A longer
  /// one is, once three quarters of the grid are idle, as it always is if this block `is_alone`.
  VYRE_HOST_DEVICE warp_join(Context& ctx, Job& job, join_frame<lanes> frame,
                             const loop_list& given_away, join_counts* counts,
                             std::uint32_t patience, bool is_alone)
      : ctx_{ctx},
        job_{job},
        frame_{frame},
        list_{given_away},
        counts_{counts},
        patience_{patience},
        rows_until_look_{is_alone ? others_are_idle : 0} {}

  /// Runs the loops from level `base` down, over each lane's own range.
  VYRE_HOST_DEVICE void run(std::uint32_t base, index_range own) {
    std::uint32_t level = base;
    join_loop loop = join_loop::over(ctx_, own, rows_taken_);
    while (!job_.has_given_up()) {
      const bool is_over = loop.row >= loop.part.total();
      if (is_over && loop.row >= join_loop::longest_part && ctx_.any(loop.rest().size() != 0)) {
        loop = join_loop::over(ctx_, loop.rest(), rows_taken_, loop.is_met != 0);
        continue;
      }
      // The first level takes one row at least, so that each phase gets somewhere.
      if (is_over || ((level != base || loop.row != 0) && give_away(level, loop))) {
        if (level == base) return;
        const bool is_met = loop.is_met != 0;
        loop = resume(--level);
        end_if_met(level, loop, is_met);
        continue;
      }

      const segment_item item = loop.part.item_of(ctx_, loop.row);
      const std::uint32_t index = ctx_.shuffle(loop.own.first, item.owner) + item.rank;
      loop.row += lanes;
      ++rows_taken_;
      ctx_.sync_warp();
      const index_range next = job_.visit(ctx_, level, item, index);
      if (!ctx_.any(next.size() != 0)) {
        end_if_met(level, loop, next.first == no_id);
        continue;
      }
      suspend(level++, loop);
      loop = join_loop::over(ctx_, next, rows_taken_);
    }
  }

  /// After a warp's last run of the phase.
  VYRE_HOST_DEVICE void finish() {
    if (ctx_.thread() + 1 == ctx_.block_threads() && rows_until_look_ != others_are_idle)
      relaxed::add(ctx_, &counts_->idle_blocks, 1);
  }

  /// Gives each lane one of the slices from `first` up to `end` of an earlier phase's list, as far
  /// as they are of one level, and says where to `run`. Returns the slice to go on from.
  VYRE_HOST_DEVICE std::uint64_t take(const loop_list& list, std::uint64_t listed,
                                      std::uint64_t first, std::uint64_t end, std::uint32_t& base,
                                      index_range& own) {
    const std::uint64_t slice = min(first + ctx_.lane(), end - 1);
    const std::uint32_t index =
        partition_point<std::uint32_t>(
            1, min(loop_list::entries_in(listed), list.room),
            [&](std::uint32_t each) { return list.slices_before[each] <= slice; }) -
        1;
    const std::uint32_t* const entry = list[index];
    base = ctx_.shuffle(entry[loop_list::level], 0);
    const auto left = ctx_.ballot(first + ctx_.lane() >= end || entry[loop_list::level] != base);
    const unsigned taken = min(Context::countr_zero(left), lanes);

    // Slices that were counted but found no room lie past the last entry's end.
    const index_range whole{entry[loop_list::first], entry[loop_list::end]};
    const std::uint32_t items = loop_list::slice_items(whole.size());
    const std::uint64_t start = whole.first + (slice - list.slices_before[index]) * items;
    const std::uint64_t stop = min<std::uint64_t>(start + items, whole.end);
    own = {};
    ctx_.sync_warp();
    if (ctx_.lane() < taken && start < stop) {
      own = {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(stop)};
      const join_level kept = job_.level(base);
      const std::uint32_t* value = entry + loop_list::first_register;
      for (std::uint32_t number = kept.first_inherited; number < kept.end_inherited; ++number)
        frame_(number, ctx_.lane()) = *value++;
    }
    return first + taken;
  }

 private:
  static constexpr std::uint32_t others_are_idle = UINT32_MAX;

  struct loop_words {
    std::uint32_t word[join_loop_registers];
  };

  VYRE_HOST_DEVICE void suspend(std::uint32_t level, const join_loop& loop) {
    const auto words = copy_bits<loop_words>(&loop);
    const std::uint32_t first = job_.level(level).end_inherited;
    VYRE_UNROLL
    for (unsigned i = 0; i < join_loop_registers; ++i)
      frame_(first + i, ctx_.lane()) = words.word[i];
  }

  VYRE_HOST_DEVICE join_loop resume(std::uint32_t level) {
    loop_words words;
    const std::uint32_t first = job_.level(level).end_inherited;
    VYRE_UNROLL
    for (unsigned i = 0; i < join_loop_registers; ++i)
      words.word[i] = frame_(first + i, ctx_.lane());
    return copy_bits<join_loop>(&words);
  }

  /// `has_match` is whether this lane's candidate of the last row led to a whole match.
  VYRE_HOST_DEVICE void end_if_met(std::uint32_t level, join_loop& loop, bool has_match) {
    if (!job_.level(level).is_existential || !ctx_.any(has_match)) return;
    const bool is_met = loop.part.unite(ctx_, loop.row - lanes, {}, has_match) || loop.is_met != 0;
    loop = join_loop::over(ctx_, is_met ? index_range{} : loop.rest(), rows_taken_, is_met);
  }

  VYRE_HOST_DEVICE bool is_wanted() {
    if (rows_until_look_ == others_are_idle) return true;
    if (rows_until_look_-- != 0) return false;
    const std::uint64_t idle = ctx_.shuffle(relaxed::load(ctx_, &counts_->idle_blocks), 0);
    rows_until_look_ = 4 * (idle + 1) > 3 * ctx_.blocks() ? others_are_idle : patience_ / 2;
    return rows_until_look_ == others_are_idle;
  }

  /// How many entries the list may have for a loop of so many rows to join them. Short loops leave
  /// room, so that they never take the place of a hub or of the loop around them.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t entries_allowed(std::uint64_t rows) const {
    const unsigned bits = 64 - Context::countl_zero(rows);
    return list_.room * min(min(bits * bits, 150 + 4 * bits), 256U) / 256;
  }

  /// Lists the rest of every lane's loop if that pays, and returns whether it did. Each row ahead
  /// is taken to cost what those so far have.
  VYRE_HOST_DEVICE bool give_away(std::uint32_t level, const join_loop& loop) {
    const std::uint32_t spent = rows_taken_ - loop.began;
    const std::uint64_t ahead = std::uint64_t{loop.part.total() - loop.row} * max(spent, 1U);
    const std::uint32_t behind = max(loop.row, lanes);
    if (ahead <= std::uint64_t{patience_} * behind) return false;
    // A match may end it at any moment.
    if ((spent <= patience_ && job_.level(level).is_existential) || !is_wanted()) return false;
    const std::uint32_t allowed = entries_allowed(ahead / behind);
    if (seen_entries_ >= allowed) return false;
    const std::uint64_t seen = ctx_.shuffle(relaxed::load(ctx_, &counts_->listed), 0);
    seen_entries_ = loop_list::entries_in(seen);
    if (seen_entries_ >= allowed) return false;

    const index_range rest = loop.rest();
    const auto adding = ctx_.ballot(rest.size() != 0);
    const scanned<std::uint64_t> slices = warp_team<Context>{ctx_}.scan(
        std::uint64_t{ceil_div(rest.size(), loop_list::slice_items(rest.size()))}, plus{});
    const std::uint32_t entries = Context::popcount(adding);
    std::uint64_t before = 0;
    if (ctx_.lane() == 0)
      before = relaxed::add(ctx_, &counts_->listed,
                            std::uint64_t{entries} << loop_list::slice_bits | slices.total);
    before = ctx_.shuffle(before, 0);

    const bool fits = loop_list::entries_in(before) + entries <= list_.room;
    const std::uint32_t index = loop_list::entries_in(before) + lanes_below(ctx_, adding);
    if (rest.size() != 0 && index < list_.room) {
      list_.slices_before[index] = loop_list::slices_in(before) + slices.before;
      std::uint32_t* entry = list_[index];
      entry[loop_list::level] = level;
      entry[loop_list::first] = rest.first;
      entry[loop_list::end] = fits ? rest.end : rest.first;
      entry += loop_list::first_register;
      const join_level kept = job_.level(level);
      for (std::uint32_t number = kept.first_inherited; number < kept.end_inherited; ++number)
        *entry++ = frame_(number, ctx_.lane());
    }
    return fits;
  }

  Context& ctx_;
  Job& job_;
  join_frame<lanes> frame_;
  const loop_list& list_;
  join_counts* counts_;
  std::uint32_t patience_;
  std::uint32_t rows_until_look_;
  std::uint32_t seen_entries_ = 0;
  std::uint32_t rows_taken_ = 0;
};

}  // namespace vyre::detail
