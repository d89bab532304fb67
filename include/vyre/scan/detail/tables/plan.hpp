// The line between the host and the device. The planner, in src/scan, decides which rules go behind
// the filter and which run on which engine. It hands over tables in device memory, and kernels read
// nothing else of a program.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/scan/detail/tables/engine_tables.hpp>
#include <vyre/scan/detail/tables/filter_tables.hpp>
#include <vyre/scan/detail/tables/scratch_layout.hpp>
#include <vyre/scan/detail/tables/sweep_tables.hpp>
#include <vyre/scan/detail/text/record_boundaries.hpp>
#include <vyre/scan/group_summary.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/program.hpp>
#include <vyre/scan/work.hpp>

namespace vyre::scan::detail {

/// The words that one thread can hold, cheapest first. Each is a kernel to compile, so there are
/// few. With one lane nothing else holds many rules, and wide words spread the cost of a pass over
/// more.
template <unsigned Lanes, unsigned WordBits>
inline constexpr auto thread_shapes = [] {
  constexpr team_kind thread = team_kind::thread;
  if constexpr (Lanes == 1) {
    return std::array<word_shape, 3>{{{thread, WordBits, step_kind::general, false},
                                      {thread, max_thread_bits, step_kind::skip, false},
                                      {thread, max_thread_bits, step_kind::general, false}}};
  } else {
    return std::array<word_shape, 5>{{{thread, WordBits, step_kind::shift, false},
                                      {thread, WordBits, step_kind::general, false},
                                      {thread, 128, step_kind::skip, false},
                                      {thread, 128, step_kind::general, false},
                                      {thread, max_thread_bits, step_kind::general, false}}};
  }
}();

constexpr std::array<word_shape, 5> warp_shapes(unsigned lane_positions) {
  return {{{team_kind::warp, lane_positions, step_kind::shift, false},
           {team_kind::warp, lane_positions, step_kind::skip, false},
           {team_kind::warp, lane_positions, step_kind::general, false},
           {team_kind::warp, lane_positions, step_kind::general, true},
           {team_kind::block, lane_positions, step_kind::general, true}}};
}

/// What the backend and the policy allow.
struct plan_limits {
  unsigned lanes;
  std::span<const word_shape> thread_shapes;
  unsigned lane_positions;
  unsigned multi_warp_threads;
  std::uint64_t table_shared_bytes;
  /// For the prefilter's bitmap: if all its rules are fixed strings, and if some need verifying.
  std::array<std::size_t, 2> bitmap_bytes{};

  [[nodiscard]] unsigned word_bits() const { return thread_shapes.front().part_bits; }
  /// The positions of a thread word that several rules share.
  [[nodiscard]] unsigned packed_thread_bits() const { return lanes == 1 ? max_thread_bits : 128; }
};

/// Copies a table to the device.
struct uploader {
  const void* backend;
  buffer<std::byte> (*copy)(const void* backend, span<const std::byte> table);

  /// `backend` must outlive the result.
  template <class Backend>
  static uploader to(const Backend& backend) {
    return {&backend, [](const void* held, span<const std::byte> table) {
              return to_device(*static_cast<const Backend*>(held), table);
            }};
  }
};

/// Owns the tables that some views point into.
class table_store {
 public:
  template <class T>
  const T* keep(uploader device, const std::vector<T>& table) {
    tables_.push_back(device.copy(device.backend, std::as_bytes(std::span{table})));
    return reinterpret_cast<const T*>(tables_.back().data());
  }

 private:
  std::vector<buffer<std::byte>> tables_;
};

/// What picks a group's kernel.
struct engine_choice {
  bool has_table;
  table_layout layout;
  word_shape shape;
  bool in_memory;
};

/// Past this, a group does without what would grow with the square of its rules.
inline constexpr std::uint64_t max_workspace_bytes = 8U << 20;

/// A group is the rules that one engine runs in one pass over the text.
template <class Word>
struct group_tables {
  engine_choice choice{};
  group_needs needs;
  std::uint64_t state_offset = 0;  ///< In a stream's state.
  boundary_map boundaries{};       ///< Less its words, which are a column's.
  engine_data<Word> data{};
  const Word* seeds = nullptr;
  carrier_tables<Word> carriers{};
  table_store memory;
};

struct filter_tables {
  filter_data data{};
  table_store memory;
};

struct sweep_tables {
  sweep_data data{};
  sweep_needs needs;
  table_store memory;
};

/// Whose each counter of work is. The first is the filter's; then come the sweeps' automata, and
/// the groups.
struct work_owners {
  struct share {
    std::uint32_t counter;
    std::uint32_t id;
    double steps;  ///< For each one counted.
  };

  std::uint32_t automata = 0;
  std::uint32_t counters = 0;
  std::vector<share> shares;

  [[nodiscard]] work_report report(std::span<const std::uint64_t> counted) const;
};

template <class Word>
struct scan_plan {
  std::optional<filter_tables> filter;
  std::optional<sweep_tables> sweeps;  ///< They own the NFAs that the filter verifies with.
  std::vector<group_tables<Word>> groups;
  std::uint64_t state_bytes = 0;  ///< In a stream's state: the sweeps', and then the groups'.
  std::vector<group_summary> summary;
  work_owners owners;
};

// `Word` is the policy's.

template <class Word>
[[nodiscard]] scan_plan<Word> plan_scan(const program& rules, const options& choices,
                                        const plan_limits& limits, uploader device);

/// A rule that matches at offset 0 before some symbols.
struct empty_match_rule {
  std::uint32_t id;
  std::uint32_t rank;
  std::uint32_t symbols[ceil_div(symbol_count, 32U)];

  [[nodiscard]] VYRE_HOST_DEVICE bool matches_before(unsigned symbol) const {
    return (symbols[symbol / 32] >> symbol % 32 & 1U) != 0;
  }
};

/// Ascending by id.
[[nodiscard]] std::vector<empty_match_rule> empty_match_rules(const program& rules);

}  // namespace vyre::scan::detail
