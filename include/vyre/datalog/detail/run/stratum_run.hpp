// One stratum on the device: uploads its code, and launches its loop until the fixed point, with
// more memory or a word of progress between launches.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <vyre/datalog/detail/kernels/fixed_point.hpp>
#include <vyre/datalog/detail/run/growing_tables.hpp>
#include <vyre/datalog/options.hpp>

namespace vyre::datalog::detail {

struct stratum_outcome {
  std::vector<table_store> words;  ///< As `stratum_code::growing`.
  buffer<key_field> fields;
  std::uint64_t rounds = 0;
  std::vector<std::uint64_t> ticks;
};

template <class Backend>
class stratum_run {
  using machine = fixed_point<Backend::lanes>;
  using phase = typename machine::phase;
  using loop_body = phase_loop<machine, 1024>;
  using clock = std::chrono::steady_clock;

 public:
  stratum_run(const Backend& backend, const schedule& program, const stratum_code& code,
              const measures& measured, const std::vector<sorted_relation>& sorted,
              const sorted_relation* dictionaries, bool is_recursive, bool is_timed,
              const tuning& tuned)
      : backend_{backend},
        program_{program},
        code_{code},
        instructions_{to_device(backend, code.instructions)},
        fields_{to_device(backend, code.fields)},
        accesses_{to_device(backend, code.accesses)},
        steps_{to_device(backend, code.steps)},
        seeds_{to_device(backend, code.seeds)},
        stages_{to_device(backend, code.stages)},
        sorted_{to_device(backend, sorted)},
        ticks_{filled<std::uint64_t>(backend, is_timed ? code.steps.size() : 0, 0)},
        records_{backend, phase_records},
        outcome_{backend, 1},
        growing_{backend,
                 program,
                 code,
                 measured,
                 fields_.data(),
                 is_recursive,
                 first_words(sorted, tuned),
                 tuned.roomy_bytes} {
    machine_.tables = {instructions_.data(), fields_.data(),    accesses_.data(),
                       steps_.data(),        dictionaries,      sorted_.data(),
                       growing_.relations(), growing_.indexes()};
    machine_.seeds = seeds_.data();
    machine_.stages = stages_.data();
    machine_.stage_count = static_cast<std::uint32_t>(code.stages.size());
    machine_.is_recursive = is_recursive;
    machine_.patience = tuned.patience;
    machine_.small_round = tuned.small_round;
    machine_.ticks = ticks_.data();
    machine_.outcome = outcome_.data();
    shape_grid(tuned);
  }

  /// If `is_watched`, calls `report(round, rows)` now and then.
  template <class Report>
  stratum_outcome run(bool is_watched, Report report) {
    typename machine::state at;
    for (std::uint64_t rounds = 8; at.resumes_at != phase::fixed;) {
      const clock::time_point began = clock::now();
      at.now = phase::start;
      machine_.initial = at;
      machine_.last_round = is_watched ? at.round + rounds : unlimited;
      backend_.loop(grid_, loop_body{machine_, records_.data()});
      at = read_element(backend_, outcome_.data());
      if (at.resumes_at == phase::fixed) break;
      if (at.round > machine_.last_round)
        rounds = clock::now() - began < pause_after ? 2 * rounds : rounds / 2;
      rounds = max<std::uint64_t>(rounds, 1);
      const std::uint64_t rows = growing_.read_counts();
      if (is_watched) report(at.round, rows);
      make_room(at);
    }
    return {growing_.take_words(), std::move(fields_), at.round, to_host(backend_, ticks_)};
  }

 private:
  static constexpr std::chrono::milliseconds pause_after{50};
  static constexpr std::uint64_t most_frame_bytes = std::uint64_t{256} << 20U;

  /// A relation is often as large as one that it is made from.
  [[nodiscard]] std::uint32_t first_words(const std::vector<sorted_relation>& sorted,
                                          const tuning& tuned) const {
    std::uint32_t rows = 256;
    for (const sorted_relation& each : sorted) rows = max(rows, each.rows.rows);
    const auto tables = static_cast<std::uint32_t>(code_.growing.size() + code_.buckets.size());
    return max(min(rows, tuned.first_words / tables), 2U);
  }

  void shape_grid(const tuning& tuned) {
    constexpr unsigned lanes = Backend::lanes;
    const backend_traits& traits = backend_.traits();
    machine_.shared_offset = static_cast<std::uint32_t>(round_up(loop_body::shared_bytes, 16U));
    machine_.warp_cells = slot_pile<lanes>::room + code_.registers * lanes;
    const std::uint64_t warp_bytes = sizeof(std::uint32_t) * machine_.warp_cells;
    const std::uint64_t fitting = (traits.max_shared_bytes - machine_.shared_offset) / warp_bytes;
    const bool is_shared =
        fitting != 0 && sizeof(std::uint32_t) * code_.registers <= tuned.shared_frame_bytes;
    std::uint64_t warps =
        max(min(min(traits.max_block_threads, tuned.block_threads), loop_body::max_block_threads) /
                lanes,
            1U);
    warps = min(warps, is_shared ? fitting : max<std::uint64_t>(most_frame_bytes / warp_bytes, 1));
    std::uint64_t blocks = min<std::uint64_t>(min(traits.multiprocessors, tuned.max_blocks),
                                              loop_list::most_threads / (warps * lanes));
    if (!is_shared) blocks = min(blocks, most_frame_bytes / (warps * warp_bytes));
    blocks = max<std::uint64_t>(blocks, 1);
    grid_ = {.threads = static_cast<unsigned>(warps * lanes),
             .shared_bytes = machine_.shared_offset + (is_shared ? warps * warp_bytes : 0),
             .max_blocks = blocks};
    if (!is_shared) frames_ = {backend_, blocks * warps * machine_.warp_cells};
    machine_.frames = frames_.data();

    const auto room = static_cast<std::uint32_t>(
        min<std::uint64_t>(blocks * warps * tuned.shared_loops, loop_list::most_room));
    const std::uint32_t width = loop_list::first_register + code_.most_inherited;
    slices_before_ = {backend_, std::uint64_t{2} * room};
    list_cells_ = {backend_, std::uint64_t{2} * room * width};
    for (std::uint64_t list = 0; list < 2; ++list)
      machine_.lists[list] = {slices_before_.data() + list * room,
                              list_cells_.data() + list * room * width, room, width};
  }

  void make_room(typename machine::state& at) {
    std::uint32_t& raised = at.counted.signals;
    if (raised == 0) return;
    const stage& own = code_.stages[at.stage];
    if (at.resumes_at == phase::join || at.resumes_at == phase::relist) {
      growing_.make_room_for_words(own, static_cast<std::uint32_t>(at.round % 2),
                                   at.resumes_at == phase::relist,
                                   (raised & signals::regrown) != 0);
    } else {
      growing_.make_room_for_entries(own);
    }
    raised = (raised & ~std::uint32_t{signals::overflowed}) | signals::regrown;
  }

  Backend backend_;
  const schedule& program_;
  const stratum_code& code_;
  buffer<instruction> instructions_;
  buffer<key_field> fields_;
  buffer<access> accesses_;
  buffer<step> steps_;
  buffer<seed> seeds_;
  buffer<stage> stages_;
  buffer<sorted_relation> sorted_;
  buffer<std::uint64_t> ticks_;
  buffer<phase_record<machine>> records_;
  buffer<typename machine::state> outcome_;
  growing_tables<Backend> growing_;
  buffer<std::uint32_t> frames_;
  buffer<std::uint64_t> slices_before_;
  buffer<std::uint32_t> list_cells_;
  machine machine_{};
  loop_config grid_;
};

}  // namespace vyre::datalog::detail
