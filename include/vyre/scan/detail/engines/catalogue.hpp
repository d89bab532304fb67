// From a planned group to its engine's kernel. This is the only place that instantiates them.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <vyre/core/backend.hpp>
#include <vyre/scan/detail/engines/memory_word.hpp>
#include <vyre/scan/detail/engines/pass_kernel.hpp>
#include <vyre/scan/detail/engines/register_word.hpp>
#include <vyre/scan/detail/engines/table_dfa.hpp>
#include <vyre/scan/detail/tables/plan.hpp>

namespace vyre::scan::detail {

/// An engine's kernel, with the engine's type erased.
template <class Backend, class Word>
struct engine_launcher {
  team_kind team_width;
  unsigned max_block_threads;
  bool stages_text;
  std::uint32_t (*shared_bytes)(const engine_data<Word>& data, unsigned threads);
  std::uint64_t (*resident_blocks)(const Backend& backend, launch_config config);
  void (*launch)(const Backend& backend, launch_config config,
                 const pass_arguments<Word>& arguments);
};

/// The kernels for columns are a second set, compiled only where records are scanned.
template <class Backend, class Policy, bool InColumn = false>
class engine_catalogue {
 public:
  using word = typename Policy::word;
  using kernel = engine_launcher<Backend, word>;

  static_assert(std::is_same_v<word, std::uint32_t> || std::is_same_v<word, std::uint64_t>,
                "the lane word has 32 or 64 bits");
  static_assert(std::has_single_bit(Policy::lane_positions) &&
                    Policy::lane_positions >= 8 * sizeof(word) && Policy::lane_positions <= 128,
                "lane_positions is a power of two from one word to 128");
  static_assert(std::has_single_bit(Policy::row_bytes) && Policy::row_bytes >= 16 &&
                    Policy::row_bytes <= 128,
                "row_bytes is a power of two from 16 to 128");

  static const kernel& launcher_for(const engine_choice& chosen) {
    if (chosen.has_table) {
      if constexpr (Backend::lanes > 1) {
        if (chosen.layout == table_layout::direct) return of<table_dfa<word, table_layout::direct>>;
      }
      return chosen.layout == table_layout::classed ? of<table_dfa<word, table_layout::classed>>
                                                    : of<table_dfa<word, table_layout::global>>;
    }
    if (chosen.in_memory) return of<memory_word<word, Policy::lane_positions>>;
    if constexpr (Backend::lanes > 1) {
      if (chosen.shape.team_width != team_kind::thread) return among<wide_shapes>(chosen.shape);
    }
    return among<narrow_shapes>(chosen.shape);
  }

 private:
  static constexpr auto narrow_shapes = thread_shapes<Backend::lanes, 8 * sizeof(word)>;
  static constexpr auto wide_shapes = warp_shapes(Policy::lane_positions);

  template <class Kernel>
  static std::uint64_t resident_blocks(const Backend& backend, launch_config config) {
    return backend.template attributes<Kernel>(config.threads, config.shared_bytes).resident_blocks;
  }

  template <class Kernel>
  static void launch(const Backend& backend, launch_config config,
                     const pass_arguments<word>& arguments) {
    backend.launch(config, Kernel{arguments});
  }

  template <class Engine>
  static constexpr kernel of{Engine::team_width,
                             Engine::max_block_threads,
                             stages_text<Engine, Backend::lanes>,
                             Engine::shared_bytes,
                             resident_blocks<pass_kernel<Engine, Policy::row_bytes, InColumn>>,
                             launch<pass_kernel<Engine, Policy::row_bytes, InColumn>>};

  // `wanted` is one of the shapes.
  template <const auto& Shapes, std::size_t Index = 0>
  static const kernel& among(word_shape wanted) {
    constexpr word_shape shape = Shapes[Index];
    if constexpr (Index + 1 < Shapes.size()) {
      if (wanted != shape) return among<Shapes, Index + 1>(wanted);
    }
    return of<register_word<word, shape.team_width, shape.part_bits, shape.step, shape.linked>>;
  }
};

}  // namespace vyre::scan::detail
