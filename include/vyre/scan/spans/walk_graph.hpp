// Framed rules united into the one automaton that a walk runs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <vyre/core/detail/interner.hpp>
#include <vyre/core/lean_vector.hpp>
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
    vyre::detail::interner seen;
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

}  // namespace vyre::scan::detail::spans
