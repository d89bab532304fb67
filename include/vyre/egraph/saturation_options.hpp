// The limits of an equality saturation, and its answer.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/egraph/history.hpp>
#include <vyre/egraph/image.hpp>
#include <vyre/egraph/rewrite.hpp>

namespace vyre::egraph {

/// As in egg. A rewrite with more than `match_limit` matches in an iteration applies none of them,
/// and is left out until `ban_length` iterations later. Each ban doubles both for that rewrite.
struct backoff {
  std::uint64_t match_limit = 1000;
  std::uint64_t ban_length = 5;
};

/// It is proved once `right` is present in the class `left` of the input, pruned nodes included.
struct goal {
  class_id left;
  term right;
};

/// Memory is limited by the backend's budget.
struct saturation_options {
  std::uint64_t iterations = unlimited;
  std::uint64_t nodes = unlimited;
  double seconds = std::numeric_limits<double>::infinity();
  std::optional<egraph::backoff> backoff{};
  /// The most nodes that one wave of matches may add. Only time and memory depend on it.
  std::uint64_t wave_nodes = std::uint64_t{1} << 23U;
  /// Called before each wave, if it is not null. What it throws ends the call.
  void (*checkpoint)() = nullptr;
  /// In host memory. If there are any, the call stops once all are proved.
  span<const goal> goals{};
  /// If it is not null, it records why classes merge, for proofs.
  egraph::history* history = nullptr;
};

enum class stop_reason { saturated, iteration_limit, node_limit, time_limit, memory_limit, proved };

[[nodiscard]] constexpr std::string_view to_string(stop_reason reason) {
  constexpr std::string_view names[] = {"saturated",  "iteration_limit", "node_limit",
                                        "time_limit", "memory_limit",    "proved"};
  return names[static_cast<unsigned>(reason)];
}

struct saturation_result {
  image graph;                 ///< Closed, whatever the reason.
  buffer<class_id> class_map;  ///< For each class of the input, its id in `graph`.
  stop_reason stop = stop_reason::saturated;
  /// Those begun, so it includes a last one that changed nothing or was cut.
  std::uint64_t iterations = 0;
  std::vector<bool> proved{};  ///< For each goal.
};

}  // namespace vyre::egraph
