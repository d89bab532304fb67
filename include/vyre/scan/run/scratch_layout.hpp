// Cuts a text into tiles, chunks and spans, and finds each array its place in the scratch memory.
// Every array has an allowance, and together they stay under a quarter of the text plus 64 MiB.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/filter/filter_data.hpp>
#include <vyre/scan/filter/hit_queue.hpp>
#include <vyre/scan/plan/lifetimes.hpp>
#include <vyre/scan/run/chunks.hpp>
#include <vyre/scan/run/ledger.hpp>
#include <vyre/scan/run/text.hpp>

namespace vyre::scan::detail {

struct group_needs {
  detail::history history;
  std::uint64_t state_bytes = 0;
  std::uint32_t probe_count = 1;  ///< 1 if the group has no transfers.
  std::uint64_t resident_teams = 1;
  std::uint64_t workspace_bytes = 0;
  std::uint32_t batch_bit = 0;  ///< Of the filter's rules that the group stands by for, if it does.

  [[nodiscard]] std::uint64_t handed_bytes() const { return history.has_loops() ? state_bytes : 0; }

  /// Whether a stream stores the state between its pieces. Otherwise the history gives it. The
  /// filter has a place in it for each rule that is not a phrase.
  [[nodiscard]] bool keeps_stream_state() const {
    return history.has_loops() || history.head_length > history_bytes / 2 ||
           batch_bit % (1U << phrase_batch) != 0;
  }
};

struct scan_needs {
  lean_vector<group_needs> groups;
  std::uint32_t row_bytes = 0;
  std::uint64_t device_threads = 1;
  std::uint64_t forced_chunk_bytes = 0;
  std::uint64_t queued_hits = 0;  ///< As many as the filter can use.
};

/// Lays arrays end to end, each aligned like an allocation.
struct arena {
  std::uint64_t bytes = 0;

  /// Returns the array's offset.
  std::uint64_t carve(std::uint64_t count, std::uint64_t size) {
    const std::uint64_t offset = bytes;
    const std::uint64_t wanted = vyre::detail::checked_mul(count, size, "scratch memory");
    bytes =
        vyre::detail::checked_add(bytes, round_up(wanted, std::uint64_t{256}), "scratch memory");
    return offset;
  }
};

/// Byte offsets into the scratch memory, and the sizes behind them.
class scratch_layout {
 public:
  struct group_layout {
    chunking cut;
    std::uint64_t
        entries;  ///< Kept for the spill. The groups take turns at the memory of the rest.
    std::uint64_t exits;
    std::uint64_t transfers;
    std::uint64_t leaders;
    std::uint64_t queue;
    std::uint64_t span_entries;
    std::uint64_t workspace;
  };

  std::uint64_t tile_count = 0;
  std::uint32_t tile_bytes = 0;
  std::uint32_t tile_slots = 0;
  lean_vector<group_layout> groups;
  std::uint64_t tiles = 0;
  std::uint64_t tile_offsets = 0;
  std::uint64_t slots = 0;
  std::uint64_t hits = 0;  ///< The filter has its turn at this memory first.
  std::uint64_t hit_count = 0;
  std::uint64_t bytes = 0;

  /// For a text that ends at place `end`, with the sizes that suit one that ends at `shaped_for`.
  /// With the same `shaped_for`, a smaller `end` never takes more bytes.
  scratch_layout(const scan_needs& needs, std::uint64_t end, std::uint64_t shaped_for)
      : places_{shaped_for + 1} {
    choose_tiles(needs);
    tile_count = end / tile_bytes + 1;
    arena kept;
    tiles = kept.carve(tile_count, sizeof(tile_record));
    tile_offsets = kept.carve(tile_count, sizeof(std::uint64_t));
    slots = kept.carve(tile_count * tile_slots, sizeof(std::uint32_t));

    std::uint64_t looping_groups = 0;
    for (const group_needs& group : needs.groups)
      looping_groups += group.history.has_loops() ? 1U : 0U;
    groups.resize(needs.groups.size());
    for (std::size_t index = 0; index < groups.size(); ++index) {
      groups[index].cut = choose_cut(needs, needs.groups[index], looping_groups);
      groups[index].entries =
          kept.carve(groups[index].cut.chunk_count, needs.groups[index].handed_bytes());
    }
    arena filter_turn = kept;
    hit_count = min(needs.queued_hits, allowance(16, 16 * mebibyte) / sizeof(factor_hit));
    hits = filter_turn.carve(hit_count, sizeof(factor_hit));
    bytes = filter_turn.bytes;
    for (std::size_t index = 0; index < groups.size(); ++index) {
      const group_needs& group = needs.groups[index];
      group_layout& places = groups[index];
      const std::uint64_t probes = std::uint64_t{places.cut.transfer_count()} * group.probe_count;
      arena turn = kept;
      places.exits = turn.carve(places.cut.chunk_count, group.handed_bytes());
      places.transfers = turn.carve(2 * probes, group.handed_bytes());
      places.leaders = turn.carve(probes, sizeof(std::uint32_t));
      places.queue = turn.carve(probes, sizeof(std::uint32_t));
      places.span_entries = turn.carve(places.cut.span_count, group.handed_bytes());
      places.workspace = turn.carve(group.workspace_bytes, 1);
      bytes = max(bytes, turn.bytes);
    }
  }

 private:
  static constexpr std::uint64_t mebibyte = 1U << 20;
  static constexpr std::uint64_t min_tile_bytes = 256;
  static constexpr std::uint64_t max_chunk_bytes = 1U << 30;
  static constexpr std::uint64_t max_tasks = 1U << 31;
  // Enough to even out a last, partial round.
  static constexpr std::uint64_t chunks_per_team = 8;

  // A share of the text, plus a fixed amount of which a small text gets only part.
  [[nodiscard]] std::uint64_t allowance(std::uint64_t one_in, std::uint64_t fixed) const {
    return places_ / one_in + min(fixed, 2 * min(places_, fixed) + fixed / 64);
  }

  void choose_tiles(const scan_needs& needs) {
    // A thread takes as long over a tile on an idle device as on a full one, so rounds are kept
    // full.
    const std::uint64_t rounds = ceil_div(places_, needs.device_threads * max_tile_bytes);
    std::uint64_t size = max(ceil_div(places_, needs.device_threads * rounds), min_tile_bytes);
    if (needs.forced_chunk_bytes != 0) size = needs.forced_chunk_bytes;
    const std::uint64_t most_tiles =
        allowance(128, 8 * mebibyte) / (sizeof(tile_record) + sizeof(std::uint64_t));
    size = min(max(size, ceil_div(places_, most_tiles)), std::uint64_t{max_tile_bytes});
    tile_bytes = round_up(static_cast<std::uint32_t>(size), needs.row_bytes);
    const std::uint64_t affordable =
        allowance(8, 16 * mebibyte) / sizeof(std::uint32_t) / shaped_tiles();
    // Whole 32-byte sectors.
    tile_slots = static_cast<std::uint32_t>(min(affordable, std::uint64_t{tile_bytes} / 2) / 8 * 8);
  }

  [[nodiscard]] std::uint64_t shaped_tiles() const {
    return ceil_div(places_, std::uint64_t{tile_bytes});
  }

  [[nodiscard]] chunking choose_cut(const scan_needs& needs, const group_needs& group,
                                    std::uint64_t looping_groups) const {
    const history& past = group.history;
    const bool forced = needs.forced_chunk_bytes != 0;
    const std::uint32_t warm_up = round_up(max(past.head_length, 1U), needs.row_bytes);
    const std::uint64_t wanted =
        forced ? needs.forced_chunk_bytes
               : max(places_ / (group.resident_teams * chunks_per_team), std::uint64_t{warm_up});
    // What the transfers leave out, the tails, must not outlive a chunk.
    std::uint64_t chunk_tiles =
        ceil_div(max(wanted, std::uint64_t{past.tail_length}), std::uint64_t{tile_bytes});
    std::uint64_t most_chunks = max_tasks;
    if (past.has_loops()) {
      most_chunks = allowance(32, 8 * mebibyte) / ((looping_groups + 1) * group.state_bytes);
    }
    chunk_tiles = max(chunk_tiles,
                      ceil_div(shaped_tiles(), min(max(most_chunks, std::uint64_t{1}), max_tasks)));
    chunk_tiles = min(chunk_tiles, min(shaped_tiles(), max_chunk_bytes / tile_bytes));

    chunking cut{};
    cut.chunk_count = static_cast<std::uint32_t>(ceil_div(tile_count, chunk_tiles));
    cut.chunk_tiles = static_cast<std::uint32_t>(chunk_tiles);
    cut.chunk_bytes = cut.chunk_tiles * tile_bytes;
    cut.warm_up_bytes = warm_up;
    // Time for a probe to run off the end of any path without a loop.
    cut.settle_bytes =
        round_up(past.head_length + past.carriers + past.tail_length + 1, needs.row_bytes);
    cut.span_chunks = static_cast<std::uint32_t>(choose_span(group, cut, forced));
    cut.span_count = ceil_div(cut.chunk_count, cut.span_chunks);
    cut.most_probes = static_cast<std::uint32_t>(
        forced ? max_tasks : min(group.resident_teams * cut.transfer_count(), max_tasks));
    return cut;
  }

  [[nodiscard]] std::uint64_t choose_span(const group_needs& group, const chunking& cut,
                                          bool forced) const {
    const std::uint64_t chunks = ceil_div(shaped_tiles(), std::uint64_t{cut.chunk_tiles});
    const std::uint64_t probes = group.probe_count;
    if (probes == 1) return chunks;
    const std::uint64_t span_bytes =
        probes * 2 * (group.state_bytes + sizeof(std::uint32_t)) + group.state_bytes;
    const std::uint64_t most_spans =
        min(allowance(16, 16 * mebibyte) / span_bytes, max_tasks / probes);
    // Settling every probe should cost no more than two passes over the text.
    const std::uint64_t least_bytes = cut.settle_bytes * (forced ? 1 : probes / 2);
    return min(chunks, max(ceil_div(chunks, max(most_spans, std::uint64_t{1})),
                           ceil_div(least_bytes, std::uint64_t{cut.chunk_bytes})));
  }

  std::uint64_t places_;
};

}  // namespace vyre::scan::detail
