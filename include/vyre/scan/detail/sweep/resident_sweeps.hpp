// The sweeps on a backend: their cache of states, their grid and their launch.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/scan/detail/matches/grids.hpp>
#include <vyre/scan/detail/sweep/sweep_machine.hpp>
#include <vyre/scan/detail/tables/plan.hpp>

namespace vyre::scan::detail {

template <class Backend, class Policy>
class resident_sweeps {
 public:
  resident_sweeps(const Backend& backend, sweep_tables tables, std::uint64_t forced_chunk_bytes)
      : tables_{std::move(tables)},
        swept_{backend, tables_.data.automaton_count},
        progress_{backend, 1},
        threads_{block_threads<Policy>(backend, max_block_threads)},
        are_chunks_forced_{forced_chunk_bytes != 0} {
    backend.fill_bytes(progress_.view(), 0);
    if (tables_.needs.most_words > most_own_words) {
      tables_.needs.block_workspace_bytes =
          std::uint64_t{threads_} / Backend::lanes * set_words() * sizeof(std::uint32_t);
    }
    tables_.needs.least_region_bytes = max(unsigned{Policy::filter_grace_steps}, 32U);
    tables_.needs.block_warps = threads_ / Backend::lanes;
    tables_.needs.most_blocks = std::uint64_t{backend.traits().multiprocessors} *
                                (Backend::lanes == 1 ? 1 : blocks_per_multiprocessor);
    tables_.needs.least_chunk_bytes =
        are_chunks_forced_ ? forced_chunk_bytes
                           : std::uint64_t{Backend::lanes == 1 ? 128U : 8U} * Policy::row_bytes;
    tables_.needs.most_chunks = most_chunks(tables_.needs.most_blocks);
  }

  [[nodiscard]] const sweep_needs& needs() const { return tables_.needs; }

  /// The cache grows with the text that its automata have had, so that a short job does not pay for
  /// clearing it. It takes under a fourteenth of the budget that is left. With `is_final` it takes
  /// its full size, and never moves again.
  void expect(const Backend& backend, std::uint64_t text_bytes, bool is_final) {
    if (is_cache_final_) return;
    bytes_seen_ =
        min(bytes_seen_ + min(text_bytes, std::uint64_t{most_cache_words}) * likely_swept(),
            std::uint64_t{most_cache_words});
    const std::uint64_t affordable =
        std::bit_floor((backend.budget() - backend.bytes_in_use()) / 64);
    const std::uint64_t most =
        min(std::bit_ceil(tables_.needs.position_words * cache_words_per_word),
            min(affordable, std::uint64_t{most_cache_words}));
    const std::uint64_t wanted =
        max(is_final ? most : min(std::bit_ceil(bytes_seen_ + first_cache_words), most),
            least_cache_words);
    // Growing loses the states, so it takes long steps.
    if (wanted >= std::uint64_t{4} * pool_words_ || (wanted > pool_words_ && wanted == most))
      replace_cache(backend, wanted);
    is_cache_final_ = is_final;
  }

  void run(const Backend& backend, const unordered_recorder& out, piece_edges<std::uint32_t> edges,
           const hard_regions& hard, const wake_map& wakes,
           const scratch_layout::sweep_layout& places, std::byte* scratch) {
    const std::uint32_t slots = pool_words_ / words_per_slot;
    std::uint32_t* const empty_states = cache_.data() + pool_words_ + slots;
    std::uint32_t* const used_by = empty_states + tables_.data.automaton_count;
    const sweep_machine machine{
        {tables_.data,
         out,
         edges,
         hard,
         wakes,
         {cache_.data(), pool_words_, likely_swept(), slots, cache_.data() + pool_words_,
          empty_states, used_by, used_by + tables_.data.automaton_count},
         {array_at<std::uint32_t>(scratch, places.workspace),
          array_at<std::uint32_t>(scratch, places.locks), set_words()},
         &progress_.data()->unbuilt_steps},
        {swept_.data(), array_at<std::uint32_t>(scratch, places.entries),
         array_at<std::uint32_t>(scratch, places.exits), places.state_words},
        &progress_.data()->last,
        {tables_.needs.least_chunk_bytes, most_chunks(places.blocks), most_tasks(places.blocks)},
        cache_.view()};
    backend.loop({threads_, loop::shared_bytes, places.blocks},
                 loop{machine, progress_.data()->records});
  }

 private:
  static constexpr unsigned max_block_threads = 256;
  static constexpr unsigned blocks_per_multiprocessor = 3;
  /// One block joins an automaton's chunks.
  static constexpr std::uint64_t max_chunks = 1U << 17U;
  static constexpr std::uint32_t words_per_slot = 8;
  /// For each word of positions.
  static constexpr std::uint64_t cache_words_per_word = 1U << 16U;
  static constexpr std::uint64_t most_cache_words =
      Policy::state_cache_bytes / sizeof(std::uint32_t);
  static constexpr std::uint64_t least_cache_words = min(most_cache_words, std::uint64_t{1} << 13U);
  static constexpr std::uint64_t first_cache_words = 1U << 14U;
  static_assert(std::has_single_bit(most_cache_words) && most_cache_words >= 512 &&
                    most_cache_words <= 1U << 30U,
                "state_cache_bytes is a power of two from 2 KiB to 4 GiB");

  /// The bound is what leaves registers for that many blocks.
  using loop =
      vyre::detail::phase_loop<sweep_machine, max_block_threads * blocks_per_multiprocessor>;

  struct progress {
    vyre::detail::phase_record<sweep_machine> records[vyre::detail::phase_records];
    sweep_machine::state last;
    std::uint64_t unbuilt_steps;
  };

  void replace_cache(const Backend& backend, std::uint64_t pool_words) {
    cache_ = {};
    pool_words_ = 0;
    cache_ =
        buffer<std::uint32_t>{backend, pool_words + pool_words / words_per_slot +
                                           std::uint64_t{2} * tables_.data.automaton_count + 1};
    pool_words_ = static_cast<std::uint32_t>(pool_words);
    backend.fill_bytes(cache_.view(), 0);
  }

  [[nodiscard]] std::uint32_t set_words() const { return 2 * tables_.needs.most_words; }

  [[nodiscard]] std::uint32_t likely_swept() const {
    const std::uint32_t filtered = tables_.data.filtered_count;
    return tables_.data.automaton_count - filtered + ceil_div(filtered, 16U);
  }

  /// Each chunk costs a warm-up, so there are no more than it takes to even out the threads' work.
  [[nodiscard]] std::uint64_t most_tasks(std::uint64_t blocks) const {
    if (Backend::lanes == 1 || are_chunks_forced_)
      return most_chunks(blocks) * tables_.data.automaton_count;
    return 12 * blocks * threads_;
  }

  [[nodiscard]] std::uint64_t most_chunks(std::uint64_t blocks) const {
    if (Backend::lanes > 1 || are_chunks_forced_) return max_chunks;
    return blocks == 1 ? 1 : 8 * blocks;
  }

  sweep_tables tables_;
  buffer<swept_automaton> swept_;
  buffer<progress> progress_;
  buffer<std::uint32_t> cache_;
  std::uint32_t pool_words_ = 0;
  std::uint64_t bytes_seen_ = 0;
  bool is_cache_final_ = false;
  unsigned threads_;
  bool are_chunks_forced_;
};

}  // namespace vyre::scan::detail
