// The seed and the limits of a DAG extraction.
#pragma once

#include <cstdint>

namespace vyre::egraph {

/// The answer depends on the first three, and never on the backend or its budget.
struct dag_options {
  std::uint64_t seed = 0;
  /// About how many children and rows each chain may visit. With 0 that follows from the size of
  /// the problem, and the search ends early once it stops gaining.
  std::uint64_t steps = 0;
  /// With 0 there are 256, or fewer if they would take more than 256 MiB.
  std::uint32_t chains = 0;
  /// Called before each stage, if it is not null. What it throws ends the call.
  void (*checkpoint)() = nullptr;
};

}  // namespace vyre::egraph
