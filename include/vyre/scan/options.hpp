// The choices a caller has: options at run time, and a tuning policy at compile time. None of them
// changes the matches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace vyre::scan {

enum class engine {
  automatic,        ///< The planner picks for each group of rules.
  table,            ///< Table-driven DFAs.
  bit_parallel,     ///< Any of the three below.
  thread_word,      ///< A thread holds the active positions in its registers.
  warp_word,        ///< A warp holds them, a few words in each lane.
  multi_warp_word,  ///< A block holds them, in memory if need be. It takes any rule.
  lazy_dfa,         ///< DFAs whose states are built as the text needs them. It takes any rule.
};

constexpr std::string_view name(engine value) {
  constexpr std::string_view names[]{"automatic", "table",           "bit-parallel", "thread word",
                                     "warp word", "multi-warp word", "lazy DFA"};
  const auto index = static_cast<std::size_t>(value);
  return index < std::size(names) ? names[index] : "unknown";
}

/// The filter looks for the literals that rules require, and runs a rule only where it finds one.
enum class filter {
  automatic,  ///< For the rules that should be faster behind it, unless an engine is forced.
  on,         ///< For every rule that has such literals.
  off,
};

struct options {
  /// A rule too large for a forced engine is an error.
  scan::engine engine = scan::engine::automatic;
  /// The bytes that one thread, warp or block reads at a stretch; 0 derives them from the text and
  /// the device. Rounded up where the rules or the bound on scratch memory need more.
  std::uint64_t chunk_bytes = 0;
  scan::filter filter = scan::filter::automatic;
};

/// What `reserve` makes room for.
struct limits {
  std::uint64_t text_bytes = 0;
  std::uint64_t records = 0;  ///< For a record scanner.
};

/// Derive from this to change some of it.
template <class Backend>
struct default_policy {
  /// The lane word of the bit-parallel engines: std::uint32_t or std::uint64_t.
  using word =
      std::conditional_t<requires { requires Backend::lanes == 1; }, std::uint64_t, std::uint32_t>;
  /// The positions in each lane of a warp word: 64 or 128, or 32 with 32-bit words.
  static constexpr unsigned lane_positions = 128;
  /// The warps of a multi-warp word. Larger automata keep their positions in memory.
  static constexpr unsigned multi_warp_warps = 8;
  /// The bytes of its chunk that a thread has at hand: a power of two from 16 to 128.
  static constexpr unsigned row_bytes = 128;
  /// An upper bound on the size of any block.
  static constexpr unsigned max_block_threads = 1024;
  /// How far one of the filter's hits is verified before a lazy DFA takes over: in bytes on either
  /// side, and in steps of an NFA. It is also the least size of a region, and scales the steps that
  /// a rule's hits may take there.
  static constexpr unsigned filter_grace_steps = 4096;
  /// The most memory for the states that lazy DFAs build: a power of two. `fired` may take as
  /// much for its matrix, besides a quarter of the text.
  static constexpr std::uint64_t state_cache_bytes =
      (requires { requires Backend::lanes == 1; } ? 32U : 128U) << 20U;
};

}  // namespace vyre::scan
