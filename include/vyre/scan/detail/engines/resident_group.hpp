// One planned group on a backend: the grid of its engine's kernel, and the passes that make its
// matches exact across chunks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <vyre/scan/detail/engines/catalogue.hpp>
#include <vyre/scan/detail/engines/transfers.hpp>
#include <vyre/scan/detail/matches/grids.hpp>
#include <vyre/scan/detail/tables/plan.hpp>

namespace vyre::scan::detail {

/// One group's share of a scan.
struct group_input {
  std::uint32_t number;  ///< Its turn at the tiles.
  const text_view& text;
  piece_edges<std::byte> edges;
  const match_sink& sink;
  const scratch_layout::group_layout& places;
  std::byte* scratch;
  chunk_flags* flags;
};

template <class Backend, class Policy>
class resident_group {
 public:
  using word = typename Policy::word;
  using launcher = engine_launcher<Backend, word>;
  using catalogue = const launcher& (*)(const engine_choice&);

  static plan_limits limits(const Backend& backend) {
    // The rest of shared memory holds the rows of a full block.
    const std::uint64_t table_bytes = std::uint64_t{backend.traits().max_shared_bytes} * 36 / 100;
    return {Backend::lanes, thread_shapes<Backend::lanes, 8 * sizeof(word)>, Policy::lane_positions,
            block_threads<Policy>(backend, min(Policy::multi_warp_warps * Backend::lanes, 512U)),
            table_bytes};
  }

  resident_group(const Backend& backend, group_tables<word> tables)
      : tables_{std::move(tables)},
        kernel_{engine_catalogue<Backend, Policy>::launcher_for(tables_.choice)} {
    choose_grid(backend);
  }

  [[nodiscard]] const group_needs& needs() const { return tables_.needs; }

  void use_for_columns(const Backend& backend, catalogue launcher_for) {
    if (column_kernel_ != nullptr) return;
    column_kernel_ = &launcher_for(tables_.choice);
    column_blocks_ = min(grid_.blocks, column_kernel_->resident_blocks(backend, grid_));
  }

  /// On ordinary text the first `validate` finds no misprediction, and the kernels after it return
  /// at once. The host cannot know that without waiting, so it launches them all.
  void record(const Backend& backend, const group_input& input) const {
    const chunking& chunked = input.places.chunked;
    launch(backend, input, pass::speculate);
    if (!needs().lookback.has_loops() || chunked.chunk_count == 1) return;
    launch(backend, input, pass::validate);
    if (chunked.is_followed()) launch(backend, input, pass::follow);
    if (chunked.segment_count == 1) return launch(backend, input, pass::rescan);

    const chunk_states<word> states = states_in(input);
    const std::uint64_t guesses = std::uint64_t{chunked.transfer_count()} * states.guess_count;
    launch(backend, input, pass::converge);
    backend.loop(loop_over<Policy>(backend, guesses), elect_leaders<word>{chunked, states});
    launch(backend, input, pass::enumerate);
    const loop_config config = loop_over<Policy>(backend, states.at(guesses));
    if (tables_.choice.has_table) {
      backend.loop(config, compose_transfers<state_map<word>>{{}, chunked, states});
      return launch(backend, input, pass::rescan);
    }
    backend.loop(config,
                 compose_transfers<position_map<word>>{{tables_.carriers}, chunked, states});
    launch(backend, input, pass::rescan);
    // These transfers hand on only the carriers; the tails follow from them.
    launch(backend, input, pass::validate);
  }

  void spill(const Backend& backend, const group_input& input) const {
    launch(backend, input, pass::spill);
  }

 private:
  [[nodiscard]] chunk_states<word> states_in(const group_input& input) const {
    if (!needs().lookback.has_loops()) return {};
    return {static_cast<std::uint32_t>(needs().state_bytes / sizeof(word)),
            needs().guess_count,
            tables_.seeds,
            array_at<word>(input.scratch, input.places.entries),
            array_at<word>(input.scratch, input.places.exits),
            input.flags,
            array_at<word>(input.scratch, input.places.transfers),
            array_at<std::uint32_t>(input.scratch, input.places.leaders),
            array_at<std::uint32_t>(input.scratch, input.places.queue),
            array_at<word>(input.scratch, input.places.segment_entries)};
  }

  void launch(const Backend& backend, const group_input& input, pass kind) const {
    piece_edges<word> edges;
    if (needs().lookback.keeps_stream_state())
      edges = edges_at<word>(input.edges, tables_.state_offset);
    // Without a stored state, the engine takes a begin mark too far back to have any effect.
    const text_view text =
        input.text.with_history(edges.entry != nullptr ? 0 : max(needs().lookback.head_length, 1U));
    pass_arguments<word> arguments{tables_.data,
                                   {kind, input.number, text, edges, input.places.chunked,
                                    states_in(input), input.sink, tables_.boundaries},
                                   staging_at_};
    arguments.data.workspace = input.scratch + input.places.workspace;
    arguments.job.boundaries.words = input.sink.column.boundaries;
    const bool in_column = input.sink.column.exists();
    launch_config grid = grid_;
    grid.blocks = min(in_column ? column_blocks_ : grid.blocks,
                      std::uint64_t{ceil_div(arguments.job.task_count(), cohort_teams())});
    (in_column ? *column_kernel_ : kernel_).launch(backend, grid, arguments);
  }

  /// A *cohort* is the teams that read in step: a warp's threads, or one wider team.
  [[nodiscard]] std::uint32_t cohort_teams() const {
    return kernel_.team_width == team_kind::thread ? Backend::lanes : 1;
  }

  void choose_grid(const Backend& backend) {
    const bool in_memory = tables_.choice.in_memory;
    const std::uint32_t staged_bytes =
        kernel_.stages_text ? staged_row_bytes(Policy::row_bytes) : 0;
    if (kernel_.team_width == team_kind::block) {
      grid_.threads = in_memory ? limits(backend).multi_warp_threads : tables_.data.words.parts;
    } else if (staged_bytes == 0) {
      grid_.threads = block_threads<Policy>(backend, 4 * Backend::lanes);
    } else {
      // As many threads as have room for their rows share one copy of the table.
      const std::uint64_t room =
          backend.traits().max_shared_bytes - kernel_.shared_bytes(tables_.data, 0);
      grid_.threads = block_threads<Policy>(
          backend, static_cast<unsigned>(
                       min(room / staged_bytes, std::uint64_t{kernel_.max_block_threads})));
    }
    staging_at_ = kernel_.shared_bytes(tables_.data, grid_.threads);
    grid_.shared_bytes = staging_at_ + grid_.threads * staged_bytes;
    grid_.blocks = kernel_.resident_blocks(backend, grid_);
    if (in_memory) {
      const std::uint64_t block_bytes = 2 * needs().state_bytes;
      grid_.blocks = min(grid_.blocks, max(max_workspace_bytes / block_bytes, std::uint64_t{1}));
      tables_.needs.workspace_bytes = grid_.blocks * block_bytes;
    }
    const std::uint32_t cohorts =
        kernel_.team_width == team_kind::block ? 1 : grid_.threads / Backend::lanes;
    tables_.needs.resident_teams = grid_.blocks * cohorts * cohort_teams();
  }

  group_tables<word> tables_;
  launcher kernel_;
  const launcher* column_kernel_ = nullptr;
  std::uint64_t column_blocks_ = 0;
  launch_config grid_;
  std::uint32_t staging_at_ = 0;
};

}  // namespace vyre::scan::detail
