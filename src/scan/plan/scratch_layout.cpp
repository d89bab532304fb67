#include <vyre/scan/detail/tables/scratch_layout.hpp>

#include <algorithm>
#include <bit>

#include <vyre/parallel/bitset.hpp>
#include <vyre/scan/detail/matches/match_sink.hpp>
#include <vyre/scan/detail/sweep/wake_map.hpp>

namespace vyre::scan::detail {
namespace {

using vyre::detail::words_for;

constexpr std::uint64_t mebibyte = 1U << 20;
constexpr std::uint64_t min_tile_bytes = 256;
constexpr std::uint64_t max_chunk_bytes = 1U << 30;
constexpr std::uint64_t max_tasks = 1U << 31;
// Enough to even out a last, partial round.
constexpr std::uint64_t chunks_per_team = 8;
// One thread reads these in turn, so more would delay a state that needs the transfers anyway.
constexpr std::uint32_t most_followed_bytes = 4096;
// Whoever forces small chunks wants every pass to be reached.
constexpr std::uint32_t forced_follow_chunks = 3;

/// Lays arrays end to end, each aligned like an allocation.
struct arena {
  std::uint64_t bytes = 0;

  /// Returns the array's offset.
  std::uint64_t carve(std::uint64_t count, std::uint64_t size) {
    const std::uint64_t offset = bytes;
    const std::uint64_t wanted = vyre::detail::checked_mul(count, size, "scratch memory");
    bytes =
        vyre::detail::checked_add(bytes, round_up(wanted, allocation_alignment), "scratch memory");
    return offset;
  }
};

/// With a bit for each unit of text.
std::uint32_t row_words(std::uint64_t last_place, std::uint32_t shift) {
  return static_cast<std::uint32_t>((last_place >> shift) / 32 + 1);
}

/// Makes tiles, chunks and segments larger until their arrays fit their allowances.
class size_chooser {
 public:
  size_chooser(scratch_layout& out, std::uint64_t places) : out_{out}, places_{places} {}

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
        allowance(128, 8 * mebibyte) / (sizeof(tile_counts) + sizeof(std::uint64_t));
    size = min(max(size, ceil_div(places_, most_tiles)), std::uint64_t{max_tile_bytes});
    out_.tile_bytes = round_up(static_cast<std::uint32_t>(size), needs.row_bytes);
    const std::uint64_t affordable =
        (allowance(8, 16 * mebibyte) - min(wake_bytes(needs.sweeps), wake_allowance())) /
        sizeof(std::uint32_t) / shaped_tiles();
    // Whole 32-byte sectors.
    out_.tile_slots =
        static_cast<std::uint32_t>(min(affordable, std::uint64_t{out_.tile_bytes} / 2) / 8 * 8);
  }

  void choose_sweeps(const scan_needs& needs) {
    const sweep_needs& sweeps = needs.sweeps;
    scratch_layout::sweep_layout& own = out_.sweeps;
    own.region_shift = shift_for(sweeps.filtered_rules + 1, sweeps.least_region_bytes,
                                 allowance(128, 2 * mebibyte));
    own.cell_shift =
        shift_for(sweeps.wake_rows, needs.row_bytes << wake_map::spot_bits, wake_allowance() / 2);
    const std::uint64_t cells = std::uint64_t{sweeps.wake_rows} * ((places_ >> own.cell_shift) + 1);
    own.spot_words = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
        min(2 * cells, wake_allowance() / 2 / sizeof(std::uint32_t)), 1, max_tasks));
    own.counter_bits = static_cast<std::uint32_t>(
        std::clamp<std::uint64_t>(std::bit_width(places_ / 1024), 6, 18));
    const std::uint64_t chunks =
        min(ceil_div(places_, sweeps.least_chunk_bytes), sweeps.most_chunks);
    own.blocks = std::clamp<std::uint64_t>(
        allowance(64, 16 * mebibyte) / max(sweeps.block_workspace_bytes, std::uint64_t{1}), 1,
        min(sweeps.most_blocks,
            ceil_div(chunks * sweeps.automata, std::uint64_t{sweeps.block_warps})));
    // More states make shorter chunks, so they take the place of a workspace that is not needed.
    const std::uint64_t state_bytes =
        allowance(32, (sweeps.block_workspace_bytes == 0 ? 15 : 8) * mebibyte);
    own.state_words = std::clamp(state_bytes / sizeof(std::uint32_t), sweeps.state_words,
                                 4 * sweeps.state_words * chunks);
  }

  [[nodiscard]] std::uint64_t shaped_tiles() const {
    return ceil_div(places_, std::uint64_t{out_.tile_bytes});
  }

  [[nodiscard]] chunking choose_chunks(const scan_needs& needs, const group_needs& group,
                                       std::uint64_t looping_groups) const {
    const lookback& past = group.lookback;
    const bool forced = needs.forced_chunk_bytes != 0;
    const std::uint32_t warm_up = round_up(max(past.head_length, 1U), needs.row_bytes);
    const std::uint64_t wanted =
        forced ? needs.forced_chunk_bytes
               : max(places_ / (group.resident_teams * chunks_per_team), std::uint64_t{warm_up});
    // What the transfers leave out, the tails, must not outlive a chunk.
    std::uint64_t chunk_tiles =
        ceil_div(max(wanted, std::uint64_t{past.tail_length}), std::uint64_t{out_.tile_bytes});
    std::uint64_t most_chunks = max_tasks;
    if (past.has_loops()) {
      const std::uint64_t bytes =
          needs.sweeps.state_words == 0 ? allowance(32, 8 * mebibyte) : allowance(64, 2 * mebibyte);
      most_chunks = bytes / ((looping_groups + 1) * group.state_bytes);
    }
    chunk_tiles = max(chunk_tiles,
                      ceil_div(shaped_tiles(), min(max(most_chunks, std::uint64_t{1}), max_tasks)));
    chunk_tiles = min(chunk_tiles, min(shaped_tiles(), max_chunk_bytes / out_.tile_bytes));

    chunking chunked{};
    chunked.chunk_count = static_cast<std::uint32_t>(ceil_div(out_.tile_count, chunk_tiles));
    chunked.chunk_tiles = static_cast<std::uint32_t>(chunk_tiles);
    chunked.chunk_bytes = chunked.chunk_tiles * out_.tile_bytes;
    chunked.warm_up_bytes = warm_up;
    chunked.follow_chunks =
        max(forced ? forced_follow_chunks : most_followed_bytes / chunked.chunk_bytes, 1U);
    // Time for a guess to run off the end of any path without a loop.
    chunked.converge_bytes =
        round_up(past.head_length + past.carriers + past.tail_length + 1, needs.row_bytes);
    chunked.segment_chunks = static_cast<std::uint32_t>(choose_segment(group, chunked, forced));
    chunked.segment_count = ceil_div(chunked.chunk_count, chunked.segment_chunks);
    chunked.most_guesses = static_cast<std::uint32_t>(
        forced ? max_tasks : min(group.resident_teams * chunked.transfer_count(), max_tasks));
    return chunked;
  }

 private:
  /// The least units of text, as a power of two, for which rows with a bit for each fit `bytes`.
  [[nodiscard]] std::uint32_t shift_for(std::uint64_t rows, std::uint32_t least_unit,
                                        std::uint64_t bytes) const {
    auto shift = static_cast<std::uint32_t>(std::bit_width(least_unit - 1));
    while ((places_ >> shift) >= max_tasks ||
           (row_words(places_, shift) > 1 && rows * row_words(places_, shift) * 4 > bytes)) {
      ++shift;
    }
    return shift;
  }

  // The wake map takes what it needs from the slots.
  [[nodiscard]] std::uint64_t wake_allowance() const { return allowance(16, 8 * mebibyte); }
  [[nodiscard]] std::uint64_t wake_bytes(const sweep_needs& sweeps) const {
    return sizeof(std::uint32_t) *
           (std::uint64_t{sweeps.wake_rows} * row_words(places_, out_.sweeps.cell_shift) +
            out_.sweeps.spot_words);
  }

  [[nodiscard]] std::uint64_t choose_segment(const group_needs& group, const chunking& chunked,
                                             bool forced) const {
    const std::uint64_t chunks = ceil_div(shaped_tiles(), std::uint64_t{chunked.chunk_tiles});
    const std::uint64_t guesses = group.guess_count;
    if (guesses == 1) return chunks;
    const std::uint64_t segment_bytes =
        guesses * 2 * (group.state_bytes + sizeof(std::uint32_t)) + group.state_bytes;
    const std::uint64_t most_segments =
        min(allowance(16, 16 * mebibyte) / segment_bytes, max_tasks / guesses);
    // Converging every guess should cost no more than two passes over the text.
    const std::uint64_t least_bytes = chunked.converge_bytes * (forced ? 1 : guesses / 2);
    return min(chunks, max(ceil_div(chunks, max(most_segments, std::uint64_t{1})),
                           ceil_div(least_bytes, std::uint64_t{chunked.chunk_bytes})));
  }

  scratch_layout& out_;
  std::uint64_t places_;
};

}  // namespace

scratch_layout::scratch_layout(const scan_needs& needs, std::uint64_t end,
                               std::uint64_t shaped_for) {
  size_chooser sizes{*this, shaped_for + 1};
  const bool has_sweeps = needs.sweeps.state_words != 0;
  if (has_sweeps) sizes.choose_sweeps(needs);
  sizes.choose_tiles(needs);
  tile_count = end / tile_bytes + 1;
  arena kept;
  totals = kept.carve(1, sizeof(scan_totals));
  tiles = kept.carve(tile_count, sizeof(tile_counts));
  revisits = kept.carve(words_for(static_cast<std::uint32_t>(tile_count)), sizeof(std::uint32_t));
  if (has_sweeps) {
    const auto carve_words = [&](std::uint64_t count) {
      return kept.carve(count, sizeof(std::uint32_t));
    };
    const std::uint64_t filtered = needs.sweeps.filtered_rules;
    sweeps.region_words = row_words(end + 1, sweeps.region_shift);
    sweeps.hard_rows = carve_words((filtered + 1) * sweeps.region_words);
    sweeps.hard_counts = carve_words(filtered);
    sweeps.matched_rules = carve_words(words_for(needs.sweeps.filtered_rules));
    sweeps.counters = carve_words(filtered == 0 ? 0 : 1U << sweeps.counter_bits);
    sweeps.cell_words = row_words(end + 1, sweeps.cell_shift);
    sweeps.wake_rows = carve_words(std::uint64_t{needs.sweeps.wake_rows} * sweeps.cell_words);
    sweeps.used_rows = carve_words(words_for(needs.sweeps.wake_rows));
    sweeps.wake_spots = carve_words(sweeps.spot_words);
    sweeps.locks = carve_words(sweeps.blocks * needs.sweeps.block_warps);
  }
  cleared_bytes = kept.bytes;
  sweeps.entries = kept.carve(sweeps.state_words, sizeof(std::uint32_t));
  tile_offsets = kept.carve(tile_count, sizeof(std::uint64_t));
  slots = kept.carve(tile_count * tile_slots, sizeof(std::uint32_t));

  std::uint64_t looping_groups = 0;
  for (const group_needs& group : needs.groups)
    looping_groups += group.lookback.has_loops() ? 1U : 0U;
  groups.resize(needs.groups.size());
  for (std::size_t index = 0; index < groups.size(); ++index) {
    groups[index].chunked = sizes.choose_chunks(needs, needs.groups[index], looping_groups);
    groups[index].entries =
        kept.carve(groups[index].chunked.chunk_count, needs.groups[index].handed_bytes());
  }
  arena filter_turn = kept;
  candidate_count =
      min(needs.queued_candidates, sizes.allowance(16, 16 * mebibyte) / sizeof(candidate));
  candidates = filter_turn.carve(candidate_count, sizeof(candidate));
  arena sweep_turn = kept;
  sweeps.exits = sweep_turn.carve(sweeps.state_words, sizeof(std::uint32_t));
  sweeps.workspace = sweep_turn.carve(sweeps.blocks, needs.sweeps.block_workspace_bytes);
  bytes = max(filter_turn.bytes, sweep_turn.bytes);
  for (std::size_t index = 0; index < groups.size(); ++index) {
    const group_needs& group = needs.groups[index];
    group_layout& places = groups[index];
    const std::uint64_t guesses =
        std::uint64_t{places.chunked.transfer_count()} * group.guess_count;
    arena turn = kept;
    places.exits = turn.carve(places.chunked.chunk_count, group.handed_bytes());
    places.transfers = turn.carve(2 * guesses, group.handed_bytes());
    places.leaders = turn.carve(guesses, sizeof(std::uint32_t));
    places.queue = turn.carve(guesses, sizeof(std::uint32_t));
    places.segment_entries = turn.carve(places.chunked.segment_count, group.handed_bytes());
    places.workspace = turn.carve(group.workspace_bytes, 1);
    bytes = max(bytes, turn.bytes);
  }
}

}  // namespace vyre::scan::detail
