// Where matches wait between the engines and the sorted list. Each tile of text has a count and a
// few slots; the matches past its slots are found again later, straight into the list.
#pragma once

#include <cstdint>

#include <vyre/core/backend.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/bit_rows.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/team.hpp>
#include <vyre/scan/detail/matches/fired_sink.hpp>
#include <vyre/scan/detail/matches/work_counters.hpp>
#include <vyre/scan/detail/tables/report.hpp>
#include <vyre/scan/detail/text/column_view.hpp>
#include <vyre/scan/match.hpp>

namespace vyre::scan::detail {

using vyre::detail::team_kind;

/// The filter and the sweeps go first, with atomics. Groups then take turns, with one team a tile,
/// and need none.
struct alignas(16) tile_counts {
  std::uint32_t count;         ///< The matches that end in the tile, with a slot or without.
  std::uint32_t count_before;  ///< `count` before the current group, which may read the tile again.
  std::uint32_t spill_group;   ///< The first group to run out of slots, counting from 1; or 0.
  std::uint32_t spill_cursor;  ///< Where that group's matches begin; later, the next group's.
};

struct scan_totals {
  std::uint64_t matches;
  std::uint64_t counted;  ///< The matches that were counted at once, and are in no tile.
  std::uint32_t spilled;  ///< Whether any tile ran out of slots.
  std::uint32_t hard;     ///< Whether the filter has left a rule to a sweep anywhere.
  std::uint32_t cleared;  ///< Whether a tile was emptied for that.
};

struct match_sink {
  /// The turns at the tiles count from 1.
  static constexpr std::uint32_t unordered_group = 1;
  static constexpr std::uint32_t first_engine_group = 2;

  std::uint64_t tile_count;
  std::uint32_t tile_bytes;
  std::uint32_t tile_slots;
  tile_counts* tiles;
  std::uint32_t* slots;
  std::uint64_t* tile_offsets;  ///< Where each tile's matches begin in the list.
  /// The tiles whose matches the filter and the sweeps have to find again.
  vyre::detail::bit_row revisits;
  scan_totals* totals;
  /// By rank: the earliest end so far of a single-match rule. Null in a column, where such a rule
  /// is recorded like any other.
  std::uint64_t* first_ends;
  const std::uint32_t* ids;  ///< By rank.
  /// If it exists, a match belongs to the record that holds the byte before its end.
  column_view column;

  // What is wanted. With none of these, it is the number of matches.
  bool lists;
  match* list;  ///< Null until the matches are counted.
  std::uint64_t list_capacity;
  std::uint64_t* counts;  ///< By rank.
  fired_sink fired;

  work_counters work;

  /// Exact for any place below 2^52.
  std::uint64_t tile_reciprocal = ~std::uint64_t{0} / tile_bytes + 1;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t tile_of(std::uint64_t place) const {
    return static_cast<std::uint64_t>(__uint128_t{place} * tile_reciprocal >> 64U);
  }

  /// Whether all that matters is which rules fire on each record. A match may then come twice, and
  /// none waits in a tile.
  [[nodiscard]] VYRE_HOST_DEVICE bool takes_all_at_once() const { return fired.is_wanted(); }

  /// A kernel that never reads a column says so, and is spared the search for a record.
  template <bool MayBeInColumn = true>
  [[nodiscard]] VYRE_HOST_DEVICE bool takes_at_once(report found) const {
    return (found.single_match() && first_ends != nullptr) ||
           (MayBeInColumn && takes_all_at_once());
  }

  template <bool MayBeInColumn = true, class Context>
  VYRE_HOST_DEVICE void take_at_once(Context& ctx, report found, std::uint64_t end) const {
    if (!MayBeInColumn || first_ends != nullptr)
      return lower_to(ctx, first_ends + found.rank(), end);
    fired.fire(ctx, column.record_of(end - 1), found.rank(), ids[found.rank()]);
  }

  /// Whether a rule's later matches in the same text or record change nothing.
  [[nodiscard]] VYRE_HOST_DEVICE bool wants_only_first(report found) const {
    return found.single_match() || takes_all_at_once();
  }

  /// Otherwise whoever finds each match exactly once may count it at once.
  [[nodiscard]] VYRE_HOST_DEVICE bool wants_ends(report found) const {
    return lists || takes_at_once(found);
  }

  template <class Context>
  VYRE_HOST_DEVICE void count_for(Context& ctx, report found, std::uint64_t matches) const {
    if (counts != nullptr) vyre::detail::relaxed::add(ctx, counts + found.rank(), matches);
  }

  /// Whether a tile with a place from `first` to `last` is to be revisited.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE bool revisits_between(Context& ctx, std::uint64_t first,
                                                       std::uint64_t last) const {
    const auto end = static_cast<std::uint32_t>(min(tile_of(last) + 1, tile_count));
    return revisits.find(ctx, static_cast<std::uint32_t>(tile_of(first)), end) != end;
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool list_fits() const { return totals->matches <= list_capacity; }

  [[nodiscard]] VYRE_HOST_DEVICE bool awaits_spill() const {
    return totals->spilled != 0 && (lists ? list_fits() : counts != nullptr);
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool awaits_spill(std::uint64_t tile, std::uint32_t group) const {
    const std::uint32_t first = tiles[tile].spill_group;
    return first != 0 && first <= group;
  }

  /// Spilled matches wait at the front of their tile's part of the list.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t* spilled_in(std::uint64_t tile) const {
    return reinterpret_cast<std::uint32_t*>(list + tile_offsets[tile]);
  }

  template <class Context>
  VYRE_HOST_DEVICE void spill(Context& ctx, std::uint64_t tile, std::uint32_t index,
                              std::uint32_t packed) const {
    if (lists) {
      spilled_in(tile)[index] = packed;
    } else if (index >= tile_slots) {
      vyre::detail::relaxed::add(ctx, counts + (packed & rank_mask), std::uint64_t{1});
    }
  }
};

enum class recording { off, first, again, spill };

/// Which of a state's reports count: of the matches that end after the symbol just read, and of
/// those that looked ahead at it.
struct wanted_ends {
  bool after_symbol = true;
  bool before_symbol = true;
};

/// Records one team's matches in one tile. Within a group and a tile, the order of the matches
/// depends only on the text, so a spill gives each match the index that it had before.
class tile_recorder {
 public:
  VYRE_HOST_DEVICE tile_recorder(const match_sink& sink, std::uint32_t group)
      : sink_{sink}, group_{group} {}

  [[nodiscard]] VYRE_HOST_DEVICE bool is_open() const { return mode_ != recording::off; }

  VYRE_HOST_DEVICE void open(std::uint64_t tile, recording mode) {
    if (mode == recording::off || tile >= sink_.tile_count) return;
    if (mode == recording::spill && !sink_.awaits_spill(tile, group_)) return;
    const tile_counts counts = sink_.tiles[tile];
    tile_ = tile;
    mode_ = mode;
    count_before_ = mode == recording::first   ? counts.count
                    : mode == recording::again ? counts.count_before
                                               : counts.spill_cursor;
    count_ = count_before_;
  }

  template <class Team>
  VYRE_HOST_DEVICE void close(Team& team) {
    if (!is_open()) return;
    team.sync();
    if (team.rank() == 0) write_back();
    mode_ = recording::off;
  }

  /// A team collective: takes what `machine` reports after `offset` symbols of the tile.
  template <bool MayBeInColumn = true, class Context, class Team, class Machine>
  VYRE_HOST_DEVICE void take(Context& ctx, Team& team, Machine& machine, std::uint32_t offset,
                             wanted_ends wanted = {}) {
    if (team.any(machine.accepts()))
      take_reports<MayBeInColumn>(ctx, team, machine, offset, wanted);
  }

 private:
  template <bool MayBeInColumn, class Context, class Team, class Machine>
  VYRE_HOST_DEVICE_RARE void take_reports(Context& ctx, Team& team, Machine& machine,
                                          std::uint32_t offset, wanted_ends wanted) {
    // The symbols at a tile's edges also find ends that belong to its neighbours.
    const auto is_ours = [&](report found) {
      return offset - found.delay() < sink_.tile_bytes &&
             (found.delay() == 0 ? wanted.after_symbol : wanted.before_symbol);
    };
    std::uint32_t index = count_;
    if constexpr (Machine::team_width != team_kind::thread) {
      std::uint32_t own = 0;
      machine.for_each_report([&](report found) {
        own += is_ours(found) && !sink_.takes_at_once<MayBeInColumn>(found) ? 1U : 0U;
      });
      const auto places = team.scan(own, vyre::detail::plus{});
      index += places.before;
      count_ += places.total;
    }
    machine.for_each_report([&](report found) {
      if (!is_ours(found)) return;
      const std::uint32_t end = offset - found.delay();
      if (sink_.takes_at_once<MayBeInColumn>(found)) {
        sink_.take_at_once<MayBeInColumn>(ctx, found, tile_ * sink_.tile_bytes + end);
      } else {
        put(ctx, index++, pack_match(end, found.rank()));
      }
    });
    if constexpr (Machine::team_width == team_kind::thread) count_ = index;
  }

  template <class Context>
  VYRE_HOST_DEVICE void put(Context& ctx, std::uint32_t index, std::uint32_t packed) const {
    if (mode_ == recording::spill) {
      sink_.spill(ctx, tile_, index, packed);
    } else if (index < sink_.tile_slots) {
      sink_.slots[tile_ * sink_.tile_slots + index] = packed;
    }
  }

  VYRE_HOST_DEVICE void write_back() const {
    tile_counts& counts = sink_.tiles[tile_];
    if (mode_ == recording::spill) {
      counts.spill_cursor = count_;
      return;
    }
    counts.count = count_;
    counts.count_before = count_before_;
    if (count_before_ <= sink_.tile_slots && count_ > sink_.tile_slots) {
      counts.spill_group = group_;
      counts.spill_cursor = count_before_;
    }
  }

  const match_sink& sink_;
  std::uint32_t group_;
  recording mode_ = recording::off;
  std::uint64_t tile_ = 0;
  std::uint32_t count_before_ = 0;
  std::uint32_t count_ = 0;
};

}  // namespace vyre::scan::detail
