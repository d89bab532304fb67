// The subset construction of a walk's automaton.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/detail/interner.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/plan/dfa.hpp>
#include <vyre/scan/spans/walk_graph.hpp>

namespace vyre::scan::detail::spans {

/// A state is the set of nodes that the next symbol may enter, so finals need none: a state's
/// output is the least rank that each class accepts. State 0 is dead, and state 1 reads the
/// context.
class walk_determiniser {
 public:
  static constexpr std::uint32_t root = 1;

  explicit walk_determiniser(const walk_graph& graph) : graph_{&graph} {
    table_.columns = graph.classes();
    state_of_successors();
    successors_.push_back({graph.first_context, graph.nodes.size() - 1});
    state_of_successors();
  }

  /// Whether the automaton was finished within the limits.
  bool run(std::uint64_t max_states, std::uint64_t max_work) {
    for (std::uint32_t state = 0; state < sets_.size(); ++state) {
      expand(state);
      if (sets_.size() > max_states || work_ > max_work) return false;
    }
    return true;
  }

  dfa finish() && { return std::move(table_); }

 private:
  void expand(std::uint32_t state) {
    ranks_.clear();
    for (std::uint32_t symbol_class = 0; symbol_class < table_.columns; ++symbol_class) {
      ranks_.push_back(step(sets_[state], symbol_class));
      table_.next.push_back(state_of_successors());
    }
    // An output of its own keeps the root's number through minimisation.
    if (state == root) ranks_.push_back(no_rank);
    table_.outputs.push_back(table_.report_codes.intern(ranks_));
  }

  std::uint32_t step(std::span<const std::uint32_t> bounds, std::uint32_t symbol_class) {
    std::uint32_t rank = no_rank;
    for (std::size_t index = 0; index < bounds.size(); index += 2) {
      for (std::uint32_t node = bounds[index]; node <= bounds[index + 1];
           node = graph_->covers_until[node], ++work_) {
        if (!graph_->takes(node, symbol_class)) continue;
        rank = vyre::detail::min(rank, graph_->ranks[node]);
        successors_.append(graph_->nodes.follow(node));
      }
    }
    return rank;
  }

  std::uint32_t state_of_successors() {
    work_ += 1 + 4 * successors_.size();
    regex::detail::coalesce(successors_);
    bounds_.clear();
    for (const interval range : successors_) {
      bounds_.push_back(range.first);
      bounds_.push_back(range.last);
    }
    successors_.clear();
    return sets_.intern(bounds_);
  }

  const walk_graph* graph_;
  dfa table_;
  vyre::detail::interner sets_;
  std::uint64_t work_ = 0;
  // Scratch.
  interval_list successors_;
  lean_vector<std::uint32_t> bounds_;
  lean_vector<std::uint32_t> ranks_;
};

}  // namespace vyre::scan::detail::spans
