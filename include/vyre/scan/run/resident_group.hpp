// One planned group on a backend: its tables in device memory, and its engine's kernel behind an
// interface that no longer names the engine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <numeric>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/scan/engines/memory_word.hpp>
#include <vyre/scan/engines/register_word.hpp>
#include <vyre/scan/engines/table_dfa.hpp>
#include <vyre/scan/plan/group.hpp>
#include <vyre/scan/plan/table_image.hpp>
#include <vyre/scan/plan/word_image.hpp>
#include <vyre/scan/run/scratch_layout.hpp>
#include <vyre/scan/run/transfers.hpp>
#include <vyre/scan/run/walk.hpp>

namespace vyre::scan::detail {

/// The largest block of whole warps, up to `wanted`, that the backend and the policy allow.
template <class Policy, class Backend>
unsigned block_threads(const Backend& backend, unsigned wanted) {
  const unsigned most =
      min(unsigned{Policy::max_block_threads}, backend.traits().max_block_threads);
  return max(min(wanted, most) / Backend::lanes, 1U) * Backend::lanes;
}

template <class Policy, class Backend>
plan_limits limits_of(const Backend& backend) {
  // The rest of shared memory holds the rows of a full block.
  const std::uint64_t table_bytes = std::uint64_t{backend.traits().max_shared_bytes} * 36 / 100;
  return {Backend::lanes, 8 * sizeof(typename Policy::word), Policy::lane_positions,
          block_threads<Policy>(backend, min(Policy::multi_warp_warps * Backend::lanes, 512U)),
          table_bytes};
}

template <class Backend, class Policy>
class resident_group {
 public:
  using word = typename Policy::word;

  resident_group(const Backend& backend, const planned_group& group) {
    needs_.history = group.needed_history();
    if (group.table) {
      load_table(backend, *group.table);
    } else {
      load_words(backend, group);
    }
  }

  [[nodiscard]] const group_needs& needs() const { return needs_; }
  [[nodiscard]] const word* seeds() const { return seeds_; }
  [[nodiscard]] bool hands_on_carriers() const { return positions_.carriers != nullptr; }

  void walk(const Backend& backend, const walk_job<word>& job, std::byte* workspace) const {
    walk_(backend, job, workspace);
  }

  void compose(const Backend& backend, const chunking& cut, const handover<word>& states) const {
    const std::uint64_t items = states.at(std::uint64_t{cut.transfer_count()} * states.probe_count);
    loop_config config{.threads = block_threads<Policy>(backend, 256)};
    config.max_blocks = min(ceil_div(items, std::uint64_t{config.threads}),
                            std::uint64_t{4} * backend.traits().multiprocessors);
    if (!hands_on_carriers()) {
      backend.loop(config, compose_transfers<state_map<word>>{{}, cut, states});
    } else {
      backend.loop(config, compose_transfers<position_map<word>>{positions_, cut, states});
    }
  }

 private:
  static constexpr std::uint64_t max_workspace_bytes = 8U << 20;
  static constexpr auto narrow_shapes = thread_shapes(8 * sizeof(word));
  static constexpr auto wide_shapes = warp_shapes(Policy::lane_positions);

  template <class As, class T>
  const As* keep(const Backend& backend, const std::vector<T>& table) {
    if (table.empty()) return nullptr;
    tables_.push_back(to_device(backend, std::as_bytes(std::span{table})));
    return reinterpret_cast<const As*>(tables_.back().data());
  }

  void load_table(const Backend& backend, const table_plan& plan) {
    needs_.state_bytes = sizeof(word);
    if (needs_.history.has_loops()) {
      std::vector<word> states(plan.table.states());
      std::iota(states.begin(), states.end(), word{0});
      seeds_ = keep<word>(backend, states);
      needs_.probe_count += plan.table.states();
    }
    const table_image host{plan.table, plan.layout};
    const auto bind_as = [&]<table_layout Layout>(std::integral_constant<table_layout, Layout>) {
      if (plan.layout != Layout) return;
      bind(backend,
           table_dfa<word, Layout>{keep<vector16>(backend, host.image),
                                   static_cast<std::uint32_t>(host.image.size() * sizeof(vector16)),
                                   host.row_bytes, host.first_mark_column, host.first_accepting,
                                   keep<report_link>(backend, host.reports)},
           0);
    };
    bind_as(std::integral_constant<table_layout, table_layout::direct>{});
    bind_as(std::integral_constant<table_layout, table_layout::classed>{});
    bind_as(std::integral_constant<table_layout, table_layout::global>{});
  }

  void load_words(const Backend& backend, const planned_group& group) {
    const word_image<word> host{group};
    needs_.state_bytes = host.state_words * sizeof(word);
    if (needs_.history.has_loops()) {
      const carrier_image<word> carriers{group, host.state_words};
      positions_ = {keep<word>(backend, carriers.carriers),
                    keep<carrier_phase>(backend, carriers.phases),
                    keep<std::uint32_t>(backend, carriers.class_offsets),
                    keep<std::uint32_t>(backend, carriers.class_members)};
      // Seeds grow with the square of the rule. Past this, its spans are joined by one team.
      if (carriers.largest_class * needs_.state_bytes <= max_workspace_bytes) {
        seeds_ = keep<word>(backend, carriers.seeds());
        needs_.probe_count += static_cast<std::uint32_t>(carriers.largest_class);
      }
    }
    const word_tables<word> tables{group.word.parts,
                                   keep<word>(backend, host.masks),
                                   keep<word>(backend, host.roles),
                                   keep<report>(backend, host.reports),
                                   keep<word>(backend, host.near_jumps),
                                   keep<std::uint32_t>(backend, host.jump_offsets),
                                   keep<jump_target<word>>(backend, host.jump_targets)};
    if (group.word.in_memory) {
      bind(backend, memory_word<word, Policy::lane_positions>{{tables}, nullptr},
           limits_of<Policy>(backend).multi_warp_threads);
      return;
    }
    bind_register_word<narrow_shapes>(backend, group.word, tables, host.roles);
    if constexpr (Backend::lanes > 1) {
      bind_register_word<wide_shapes>(backend, group.word, tables, host.roles);
    }
  }

  template <const auto& Shapes, std::size_t Index = 0>
  void bind_register_word(const Backend& backend, const word_plan& plan,
                          const word_tables<word>& tables, const std::vector<word>& roles) {
    if constexpr (Index < Shapes.size()) {
      constexpr word_shape shape = Shapes[Index];
      if (plan.shape != shape) {
        return bind_register_word<Shapes, Index + 1>(backend, plan, tables, roles);
      }
      register_word<word, shape.team_width, shape.part_bits, shape.step, shape.linked> engine{
          {tables}, {}};
      std::memcpy(&engine.first_roles, roles.data(), sizeof engine.first_roles);
      bind(backend, engine, shape.team_width == team_kind::block ? plan.parts : 0);
    }
  }

  // `team_threads` is the size of a block team; other engines take the block that suits them.
  template <class Engine>
  void bind(const Backend& backend, const Engine& engine, unsigned team_threads) {
    using kernel = walk_kernel<Engine, Policy::row_bytes>;
    constexpr unsigned lanes = Backend::lanes;
    constexpr bool has_workspace = requires { engine.workspace; };
    constexpr std::uint32_t staged_bytes =
        stages_text(Engine::team_width, lanes) ? staged_row_bytes(Policy::row_bytes) : 0;

    launch_config config{};
    config.threads = team_threads;
    if (team_threads == 0) {
      std::uint64_t wanted =
          Engine::team_width == team_kind::warp ? 4 * lanes : Engine::max_block_threads;
      if constexpr (staged_bytes > 0) {
        wanted = min(wanted, (backend.traits().max_shared_bytes - engine.shared_bytes(0)) /
                                 std::uint64_t{staged_bytes});
      }
      config.threads = block_threads<Policy>(backend, static_cast<unsigned>(wanted));
    }
    const std::uint32_t staging_at = engine.shared_bytes(config.threads);
    config.shared_bytes = staging_at + config.threads * staged_bytes;
    config.blocks =
        backend.template attributes<kernel>(config.threads, config.shared_bytes).resident_blocks;
    if constexpr (has_workspace) {
      const std::uint64_t block_bytes = 2 * needs_.state_bytes;
      config.blocks = min(config.blocks, max(max_workspace_bytes / block_bytes, std::uint64_t{1}));
      needs_.workspace_bytes = config.blocks * block_bytes;
    }
    const std::uint32_t cohort_teams = Engine::team_width == team_kind::thread ? lanes : 1;
    const std::uint32_t block_cohorts =
        Engine::team_width == team_kind::block ? 1 : config.threads / lanes;
    needs_.resident_teams = config.blocks * block_cohorts * cohort_teams;

    walk_ = [=](const Backend& on, const walk_job<word>& job, std::byte* workspace) {
      launch_config grid = config;
      grid.blocks = min(grid.blocks, std::uint64_t{ceil_div(job.task_count(), cohort_teams)});
      on.launch(grid, kernel{with_workspace(engine, workspace), job, staging_at});
    };
  }

  template <class Engine>
  static Engine with_workspace(Engine engine, [[maybe_unused]] std::byte* workspace) {
    if constexpr (requires { engine.workspace; }) {
      engine.workspace = reinterpret_cast<typename Engine::bits*>(workspace);
    }
    return engine;
  }

  std::vector<buffer<std::byte>> tables_;
  group_needs needs_;
  const word* seeds_ = nullptr;
  position_map<word> positions_{};
  std::function<void(const Backend&, const walk_job<word>&, std::byte*)> walk_;
};

}  // namespace vyre::scan::detail
