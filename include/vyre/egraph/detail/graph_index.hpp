// What conditions, goals and analyses ask of a closed image: the row of a given node, and a class's
// leaves. Each half is built only if something will ask.
#pragma once

#include <cstdint>

#include <vyre/core/buffer.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/egraph/constant.hpp>
#include <vyre/egraph/view.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/hash_index.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::egraph::detail {

/// The first row of each sort in a class, or `none`.
struct class_leaves {
  row_id constant;
  row_id symbol;
};

/// A `constant_table` in device memory. It is null if no leaf is a constant.
struct constant_view {
  const constant* values = nullptr;
  const operator_id* canonical = nullptr;
};

struct indexed_graph {
  image_view graph;
  hash_index table;
  std::uint64_t signature_mask;
  const class_leaves* leaves;
  constant_view constants;

  /// The row with these children, or `none`. `child(i)` need not be a class.
  template <class Child>
  [[nodiscard]] VYRE_HOST_DEVICE row_id find(operator_id op, std::uint32_t arity,
                                             Child child) const {
    return table.find(signature_of(op, arity, child, signature_mask), [&](row_id row) {
      bool same = graph.operators[row] == op && graph.child_counts[row] == arity;
      for (std::uint32_t index = 0; same && index < arity; ++index)
        same = graph.children_of(row)[index] == child(index);
      return same;
    });
  }

  /// The class of that row, or `none`.
  [[nodiscard]] VYRE_HOST_DEVICE class_id find_class(operator_id op,
                                                     span<const class_id> children) const {
    const row_id row = find(op, static_cast<std::uint32_t>(children.size()),
                            [&](std::uint32_t index) { return children[index]; });
    return row == none ? none : graph.classes[row];
  }

  [[nodiscard]] VYRE_HOST_DEVICE constant constant_of_leaf(operator_id op) const {
    return constants.values != nullptr ? constants.values[op] : constant{};
  }

  [[nodiscard]] VYRE_HOST_DEVICE constant constant_of(class_id id) const {
    const row_id row = constants.values != nullptr ? leaves[id].constant : none;
    return row == none ? constant{} : constants.values[graph.operators[row]];
  }
};

struct enter_rows {
  indexed_graph index;
  class_leaves* leaves;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t number) const {
    const image_view& graph = index.graph;
    const auto row = static_cast<row_id>(number);
    if (index.table.size != 0) index.table.insert_distinct(ctx, graph.signatures[row], row);
    if (leaves == nullptr || graph.child_counts[row] != 0) return;
    class_leaves& own = leaves[graph.classes[row]];
    const bool is_constant = index.constant_of_leaf(graph.operators[row]).exists();
    relaxed::lower(ctx, is_constant ? &own.constant : &own.symbol, row);
  }
};

struct index_needs {
  bool lookups = false;
  bool leaves = false;
};

/// The image must outlive it.
class graph_index {
 public:
  graph_index() = default;

  /// With `constants`, the leaves are always found.
  template <class Backend>
  graph_index(const Backend& backend, const image_view& graph, index_needs needs,
              std::uint64_t signature_mask, constant_view constants)
      : slots_{filled<std::uint64_t>(backend,
                                     needs.lookups ? hash_index::size_for(graph.rows()) : 0, 0xFF)},
        leaves_{filled<class_leaves>(
            backend, needs.leaves || constants.values != nullptr ? graph.class_count() : 0, 0xFF)},
        view_{graph, {slots_.data(), slots_.size()}, signature_mask, leaves_.data(), constants} {
    if (!slots_.empty() || !leaves_.empty())
      for_each_index(backend, graph.rows(), enter_rows{view_, leaves_.data()});
  }

  [[nodiscard]] const indexed_graph& view() const { return view_; }

 private:
  buffer<std::uint64_t> slots_;
  buffer<class_leaves> leaves_;
  indexed_graph view_{};
};

}  // namespace vyre::egraph::detail
