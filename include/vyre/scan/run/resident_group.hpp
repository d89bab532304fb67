// One planned group on a backend: its tables in device memory, and the grid of its kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/construct.hpp>
#include <vyre/scan/plan/group.hpp>
#include <vyre/scan/plan/table_image.hpp>
#include <vyre/scan/plan/word_image.hpp>
#include <vyre/scan/run/engine_catalogue.hpp>
#include <vyre/scan/run/grids.hpp>
#include <vyre/scan/run/scratch_layout.hpp>
#include <vyre/scan/run/table_store.hpp>
#include <vyre/scan/run/transfers.hpp>

namespace vyre::scan::detail {

template <class Policy, class Backend>
plan_limits limits_of(const Backend& backend) {
  // The rest of shared memory holds the rows of a full block.
  const std::uint64_t table_bytes = std::uint64_t{backend.traits().max_shared_bytes} * 36 / 100;
  return {Backend::lanes, thread_shapes<Backend::lanes, 8 * sizeof(typename Policy::word)>,
          Policy::lane_positions,
          block_threads<Policy>(backend, min(Policy::multi_warp_warps * Backend::lanes, 512U)),
          table_bytes};
}

/// What a group's rules can see of the end of a record.
inline boundary_map watch_of(const rule_list& rules) {
  boundary_map map{};
  for (const rule_profile* rule : rules) {
    for (const regex::detail::position& own : rule->positions->positions) {
      map.watches_newline |= own.symbols[regex::detail::final_newline] != own.symbols['\n'];
      map.watched |= map.watches_newline || own.symbols[regex::detail::text_end];
    }
  }
  return map;
}

template <class Backend, class Policy>
class resident_group {
 public:
  using word = typename Policy::word;

  resident_group(const Backend& backend, const planned_group& group)
      : choice_{group},
        kernel_{engine_catalogue<Backend, Policy>::kernel_for(choice_)},
        watch_{watch_of(group.rules)} {
    needs_.history = history_of(group.rules);
    if (group.has_table()) {
      load_table(backend, group.table);
    } else {
      load_words(backend, group);
    }
    choose_grid(backend, group.word);
  }

  [[nodiscard]] const group_needs& needs() const { return needs_; }
  [[nodiscard]] const word* seeds() const { return seeds_; }
  [[nodiscard]] bool hands_on_carriers() const { return positions_.carriers != nullptr; }

  /// Needed before a walk over a column. Only its callers compile those kernels.
  void prepare_for_columns(const Backend& backend) {
    if (column_kernel_ != nullptr) return;
    column_kernel_ = &engine_catalogue<Backend, Policy, true>::kernel_for(choice_);
    column_blocks_ = min(grid_.blocks, column_kernel_->resident_blocks(backend, grid_));
  }

  void walk(const Backend& backend, const walk_job<word>& job, std::byte* workspace) const {
    walk_arguments<word> arguments{data_, job, staging_at_};
    arguments.data.workspace = workspace;
    arguments.job.boundaries = watch_;
    arguments.job.boundaries.words = job.book.column.boundaries;
    const bool in_column = job.book.column.exists();
    launch_config grid = grid_;
    grid.blocks = min(in_column ? column_blocks_ : grid.blocks,
                      std::uint64_t{ceil_div(job.task_count(), cohort_teams())});
    (in_column ? *column_kernel_ : kernel_).launch(backend, grid, arguments);
  }

  void compose(const Backend& backend, const chunking& cut, const handover<word>& states) const {
    const loop_config config = loop_over<Policy>(
        backend, states.at(std::uint64_t{cut.transfer_count()} * states.probe_count));
    if (!hands_on_carriers()) {
      backend.loop(config, compose_transfers<state_map<word>>{{}, cut, states});
    } else {
      backend.loop(config, compose_transfers<position_map<word>>{positions_, cut, states});
    }
  }

 private:
  static constexpr std::uint64_t max_workspace_bytes = 8U << 20;

  void load_table(const Backend& backend, const table_plan& plan) {
    needs_.state_bytes = sizeof(word);
    if (needs_.history.has_loops()) {
      lean_vector<word> states;
      for (word state = 0; state < plan.automaton.states(); ++state) states.push_back(state);
      seeds_ = tables_.keep(backend, states);
      needs_.probe_count += plan.automaton.states();
    }
    const auto host = construct<table_image>(plan.automaton, plan.layout);
    data_.table = {tables_.keep(backend, host.image),
                   static_cast<std::uint32_t>(host.image.size() * sizeof(vector16)),
                   host.row_bytes,
                   host.first_mark_column,
                   host.first_accepting,
                   tables_.keep(backend, host.reports)};
  }

  void load_words(const Backend& backend, const planned_group& group) {
    const auto host = construct<word_image<word>>(group);
    needs_.state_bytes = host.state_words * sizeof(word);
    if (needs_.history.has_loops()) {
      const auto carriers = construct<carrier_image<word>>(group, host.state_words);
      positions_ = {tables_.keep(backend, carriers.carriers),
                    tables_.keep(backend, carriers.phases),
                    tables_.keep(backend, carriers.class_offsets),
                    tables_.keep(backend, carriers.class_members)};
      // Seeds grow with the square of the rule. Past this, its spans are joined by one team.
      if (carriers.largest_class * needs_.state_bytes <= max_workspace_bytes) {
        seeds_ = tables_.keep(backend, carriers.seeds());
        needs_.probe_count += static_cast<std::uint32_t>(carriers.largest_class);
      }
    }
    data_.words = {group.word.parts,
                   tables_.keep(backend, host.masks),
                   tables_.keep(backend, host.roles),
                   tables_.keep(backend, host.reports),
                   tables_.keep(backend, host.near_jumps),
                   tables_.keep(backend, host.jump_offsets),
                   tables_.keep(backend, host.jump_targets)};
    std::memcpy(data_.first_roles, host.roles.data(),
                min(sizeof data_.first_roles, host.roles.size() * sizeof(word)));
  }

  [[nodiscard]] std::uint32_t cohort_teams() const {
    return kernel_.team_width == team_kind::thread ? Backend::lanes : 1;
  }

  void choose_grid(const Backend& backend, const word_plan& plan) {
    const std::uint32_t staged_bytes =
        kernel_.stages_text ? staged_row_bytes(Policy::row_bytes) : 0;
    if (kernel_.team_width == team_kind::block) {
      grid_.threads = plan.in_memory ? limits_of<Policy>(backend).multi_warp_threads : plan.parts;
    } else if (staged_bytes == 0) {
      grid_.threads = block_threads<Policy>(backend, 4 * Backend::lanes);
    } else {
      // As many threads as have room for their rows share one copy of the table.
      const std::uint64_t room = backend.traits().max_shared_bytes - kernel_.shared_bytes(data_, 0);
      grid_.threads = block_threads<Policy>(
          backend, static_cast<unsigned>(
                       min(room / staged_bytes, std::uint64_t{kernel_.max_block_threads})));
    }
    staging_at_ = kernel_.shared_bytes(data_, grid_.threads);
    grid_.shared_bytes = staging_at_ + grid_.threads * staged_bytes;
    grid_.blocks = kernel_.resident_blocks(backend, grid_);
    if (plan.in_memory) {
      const std::uint64_t block_bytes = 2 * needs_.state_bytes;
      grid_.blocks = min(grid_.blocks, max(max_workspace_bytes / block_bytes, std::uint64_t{1}));
      needs_.workspace_bytes = grid_.blocks * block_bytes;
    }
    const std::uint32_t cohorts =
        kernel_.team_width == team_kind::block ? 1 : grid_.threads / Backend::lanes;
    needs_.resident_teams = grid_.blocks * cohorts * cohort_teams();
  }

  engine_choice choice_;
  engine_kernel<Backend, word> kernel_;
  const engine_kernel<Backend, word>* column_kernel_ = nullptr;
  std::uint64_t column_blocks_ = 0;
  boundary_map watch_;
  table_store tables_;
  engine_data<word> data_{};
  const word* seeds_ = nullptr;
  position_map<word> positions_{};
  launch_config grid_;
  std::uint32_t staging_at_ = 0;
  group_needs needs_;
};

}  // namespace vyre::scan::detail
