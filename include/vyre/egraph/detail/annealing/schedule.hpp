// What the chains do in each stage, and when they stop. It all follows from the problem, the
// options and the chains' answers, and so is the same on every backend.
//
// Chains form islands, each with a leader: the cheapest DAG that it has found. Islands search
// apart, so that they do not all settle in one valley, and merge in pairs until one is left.
// Before all that, the starting DAGs merge into one in the same way.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <vyre/core/detail/checked.hpp>
#include <vyre/egraph/dag_options.hpp>
#include <vyre/egraph/detail/annealing/problem.hpp>
#include <vyre/egraph/detail/annealing/random_stream.hpp>

namespace vyre::egraph::detail::annealing {

struct stage {
  std::vector<chain_task> tasks;
  std::vector<class_id> windows;
  std::uint64_t steps;  ///< For each chain.
  std::uint64_t group;  ///< So many neighbouring chains leave one leader. A power of two.
};

class schedule {
 public:
  /// Keeps a reference to `reduced`.
  schedule(const problem& reduced, const dag_options& options);

  /// In any stage that is still to come.
  [[nodiscard]] std::uint64_t most_tasks() const;
  [[nodiscard]] std::uint64_t islands() const { return ceil_div(chains_, island_chains_); }

  /// The leaders' states. When there is no next stage, the answer's come first.
  [[nodiscard]] span<const class_state> leaders() const { return leaders_.states; }

  [[nodiscard]] std::optional<stage> next();

  /// Takes what a stage has left: the summaries of its chains, and the new leaders' states.
  void finish(const stage& done, span<const chain_summary> summaries,
              std::vector<class_state> states);

 private:
  /// The live classes that have more than one row.
  [[nodiscard]] std::vector<class_id> choices_of(std::uint64_t leader) const;
  [[nodiscard]] stage annealing_stage();
  [[nodiscard]] stage merging_stage() const;
  void plan_next_merge();

  const problem* problem_;
  random_stream random_;
  leader_set leaders_;
  std::uint32_t chains_;
  std::uint64_t island_chains_ = 1;
  std::uint64_t window_ = 0;
  bool may_end_early_;

  // In the steps of one chain.
  std::uint64_t steps_;
  std::uint64_t stage_steps_ = 0;
  std::uint64_t used_ = 0;
  std::uint64_t next_merge_ = 0;

  // In stages that annealed.
  std::uint32_t stages_ = 0;
  std::uint32_t last_gain_ = 0;
  std::uint32_t agreements_ = 0;  ///< Those that left all leaders at the least cost known before.
};

}  // namespace vyre::egraph::detail::annealing
