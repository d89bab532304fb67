// Framed rules united into the one automaton that a walk runs, and its subset construction.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <vyre/core/checked.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/plan/dfa.hpp>
#include <vyre/scan/plan/interner.hpp>
#include <vyre/scan/plan/symbol_classes.hpp>
#include <vyre/scan/spans/framed_rule.hpp>
#include <vyre/scan/spans/walk_image.hpp>

namespace vyre::scan::detail::spans {

using regex::detail::symbol_count;
using regex::detail::symbol_set;

struct walk_graph {
  automaton nodes;
  std::uint32_t first_context = 0;  ///< The contexts come last.
  /// By node: its rule's rank if it is a final, or `no_rank`.
  lean_vector<std::uint32_t> ranks;
  /// By node: the end of the run of nodes that have its symbols and only successors that it has
  /// too. The first active node of a run of optional positions thus stands for the others.
  lean_vector<std::uint32_t> covers_until;
  /// Symbols that no node tells apart share a class.
  std::array<std::uint16_t, symbol_count> class_of{};
  lean_vector<std::uint16_t> samples;  ///< A symbol of each class.

  [[nodiscard]] std::uint32_t classes() const { return static_cast<std::uint32_t>(samples.size()); }
  [[nodiscard]] bool takes(std::uint32_t node, std::uint32_t symbol_class) const {
    return nodes.positions[node].symbols[samples[symbol_class]];
  }
};

class walk_graph_builder {
 public:
  void add(const automaton& framed, std::uint32_t rank) {
    const std::uint32_t base = graph_.nodes.size();
    check_walk_size(std::size_t{base} + framed.size(), max_walk_positions, "positions");
    for (std::uint32_t index = 0; index < framed.size(); ++index) {
      const regex::detail::position& own = framed.positions[index];
      // Like contexts become one, and leave nodes behind that take no symbol.
      interval_list& successors = own.starts ? context_for(own.symbols) : successors_;
      for (const interval to : framed.follow(index)) {
        successors.push_back({base + to.first, base + to.last});
      }
      add_node(own.starts ? symbol_set{} : own.symbols, own.accepts ? rank : no_rank, successors_);
    }
  }

  [[nodiscard]] walk_graph finish() && {
    graph_.first_context = graph_.nodes.size();
    for (context& each : contexts_) add_node(each.symbols, no_rank, each.successors);
    divide_symbols();
    find_runs();
    return std::move(graph_);
  }

 private:
  struct context {
    symbol_set symbols;
    interval_list successors;
  };

  interval_list& context_for(const symbol_set& symbols) {
    for (context& each : contexts_) {
      if (each.symbols == symbols) return each.successors;
    }
    return contexts_.emplace_back(context{symbols, {}}).successors;
  }

  void add_node(const symbol_set& symbols, std::uint32_t rank, interval_list& successors) {
    graph_.nodes.positions.push_back({symbols});
    graph_.ranks.push_back(rank);
    add_row(graph_.nodes, successors);
  }

  void divide_symbols() {
    interner seen;
    for (const regex::detail::position& node : graph_.nodes.positions) {
      const std::uint32_t fresh = seen.size();
      if (seen.intern(words_of(node.symbols)) == fresh)
        split_classes(graph_.class_of, node.symbols);
    }
    for (std::uint16_t symbol = 0; symbol < symbol_count; ++symbol) {
      if (graph_.class_of[symbol] == graph_.classes()) graph_.samples.push_back(symbol);
    }
  }

  void find_runs() {
    graph_.covers_until.resize(graph_.nodes.size());
    for (std::uint32_t node = graph_.nodes.size(); node-- > 0;) {
      const bool runs_on = node + 1 < graph_.first_context && covers_next(node);
      graph_.covers_until[node] = runs_on ? graph_.covers_until[node + 1] : node + 1;
    }
  }

  [[nodiscard]] bool covers_next(std::uint32_t node) const {
    const automaton& nodes = graph_.nodes;
    return graph_.ranks[node] == no_rank && graph_.ranks[node + 1] == no_rank &&
           nodes.positions[node].symbols == nodes.positions[node + 1].symbols &&
           regex::detail::includes(nodes.follow(node), nodes.follow(node + 1));
  }

  walk_graph graph_;
  lean_vector<context> contexts_;
  interval_list successors_;
};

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
  interner sets_;
  std::uint64_t work_ = 0;
  // Scratch.
  interval_list successors_;
  lean_vector<std::uint32_t> bounds_;
  lean_vector<std::uint32_t> ranks_;
};

}  // namespace vyre::scan::detail::spans
