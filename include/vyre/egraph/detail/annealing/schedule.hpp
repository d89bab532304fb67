// What the chains do in each stage, and when they stop. It all follows from the problem, the
// options and the chains' answers, and so is the same on every backend.
//
// Chains form islands, each with a leader: the cheapest DAG that it has found. Islands search
// apart, so that they do not all settle in one valley, and merge in pairs until one is left.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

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

  /// Neither grows.
  [[nodiscard]] std::uint32_t chains() const { return chains_; }
  [[nodiscard]] std::uint64_t islands() const { return costs_.size(); }

  /// The leaders' states, one after another. When there is no next stage there is one leader.
  [[nodiscard]] span<const class_state> leaders() const { return leaders_; }

  [[nodiscard]] std::optional<stage> next();

  /// Takes what a stage has left: the summaries of its chains, and the new leaders.
  void finish(const stage& done, span<const chain_summary> summaries,
              std::vector<class_state> leaders);

 private:
  /// The live classes that have more than one row.
  [[nodiscard]] std::vector<class_id> choices_of(std::uint32_t leader) const;
  [[nodiscard]] stage annealing_stage();
  [[nodiscard]] stage merging_stage();

  const problem* problem_;
  random_stream random_;
  std::vector<class_state> leaders_;
  std::vector<fixed_cost> costs_;  ///< The leaders'.
  std::uint32_t chains_;
  std::uint64_t island_chains_;
  std::uint32_t window_;
  bool may_end_early_;

  std::uint64_t steps_;
  std::uint64_t stage_steps_;
  std::uint64_t used_ = 0;
  std::uint64_t next_merge_ = 0;  ///< When `used_` reaches it.
  std::uint32_t stages_ = 0;      ///< Those that annealed.
  std::uint32_t last_gain_ = 0;   ///< The stage that found the least cost.
  bool have_agreed_ = false;  ///< Whether a stage left all leaders at the one cost that they had.
};

}  // namespace vyre::egraph::detail::annealing
