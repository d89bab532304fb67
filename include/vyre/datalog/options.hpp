// The options of an evaluation, and its tuning. No result depends on the tuning.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

namespace vyre::datalog {

struct progress {
  std::size_t stratum;  ///< From 0.
  std::size_t strata;
  std::string_view relations;  ///< Their names, with commas.
  std::uint64_t round;
  std::uint64_t rows;  ///< Of those relations so far.
};

/// Its functions are called on the caller's thread, and may throw to end the evaluation.
struct options {
  /// Counts the rows of `.output` relations, but neither sorts nor keeps them.
  bool sizes_only = false;
  /// Fills `model::rules`, and synchronises after each stratum.
  bool time_rules = false;
  /// As a stratum begins, and between its rounds, some ten times a second.
  std::function<void(const progress&)> on_progress = nullptr;
  /// With lines of text on each stratum's joins and indexes, before it runs.
  std::function<void(std::string_view)> on_plan = nullptr;
};

/// To change a member, derive from this and hide it.
template <class Backend>
struct default_policy {
  static constexpr unsigned block_threads = 1024;
  /// Fewer than the device holds leave room for other work.
  static constexpr unsigned max_blocks = 512;
  /// The rows of candidates that a warp takes before it shares the rest with idle ones.
  static constexpr unsigned patience = Backend::lanes == 1 ? 4096 : 16;
  /// Room for the loops that are shared, for each warp.
  static constexpr unsigned shared_loops = Backend::lanes == 1 ? 1024 : 64;
  /// A round with no more new words runs in one block.
  static constexpr unsigned small_round = Backend::lanes == 1 ? 256 : 128;
  /// The most words that a stratum's tables have room for at first.
  static constexpr unsigned first_words = 1U << 18U;
  /// A larger table with few rows in each word is filled further, to save memory.
  static constexpr unsigned roomy_bytes = Backend::lanes == 1 ? 1U << 18U : 1U << 25U;
  /// A result with more rows is sorted in pieces, to save memory.
  static constexpr unsigned piece_rows = Backend::lanes == 1 ? 1U << 14U : 1U << 21U;
  /// A warp's registers are in shared memory if they take no more bytes for each lane.
  static constexpr unsigned shared_frame_bytes = 800;
};

namespace detail {

/// A policy's values. None shapes a kernel, so one build of those serves every policy.
struct tuning {
  unsigned block_threads;
  unsigned max_blocks;
  unsigned patience;
  unsigned shared_loops;
  unsigned small_round;
  unsigned first_words;
  unsigned roomy_bytes;
  unsigned piece_rows;
  unsigned shared_frame_bytes;
};

template <class Policy>
inline constexpr tuning tuning_of{
    Policy::block_threads, Policy::max_blocks,  Policy::patience,
    Policy::shared_loops,  Policy::small_round, Policy::first_words,
    Policy::roomy_bytes,   Policy::piece_rows,  Policy::shared_frame_bytes};

}  // namespace detail
}  // namespace vyre::datalog
