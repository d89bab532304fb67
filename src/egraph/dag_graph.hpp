// The form in which the host rewrites an e-graph before a DAG extraction, and two ways through it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include <vyre/core/span.hpp>
#include <vyre/egraph/detail/annealing/tables.hpp>

namespace vyre::egraph::detail::annealing {

struct working_row {
  fixed_cost cost;
  row_id origin;  ///< In the e-graph.
  class_id owner;
  std::uint32_t first_child;
  std::uint32_t arity;
};

/// Built a class at a time, in the order of their ids.
struct working_graph {
  std::vector<row_id> class_offsets{0};
  std::vector<working_row> rows;
  std::vector<class_id> children;  ///< Those of a row ascend, and the rows' follow each other.

  [[nodiscard]] std::uint32_t classes() const {
    return static_cast<std::uint32_t>(class_offsets.size() - 1);
  }
  [[nodiscard]] span<const working_row> rows_of(class_id id) const {
    return {rows.data() + class_offsets[id], class_offsets[id + 1] - class_offsets[id]};
  }
  [[nodiscard]] span<const class_id> children_of(const working_row& row) const {
    return {children.data() + row.first_child, row.arity};
  }

  /// A function from a class that has rows to the children of them all.
  [[nodiscard]] auto all_children() const {
    return [this](class_id id) -> span<const class_id> {
      const std::uint32_t first = rows[class_offsets[id]].first_child;
      const working_row& last = rows[class_offsets[id + 1] - 1];
      return {children.data() + first, last.first_child + last.arity - first};
    };
  }

  /// Sorts `needed` and drops its repeats. A row that needs its own class is left out.
  void add_row(row_id origin, fixed_cost cost, std::vector<class_id>& needed) {
    std::sort(needed.begin(), needed.end());
    needed.erase(std::unique(needed.begin(), needed.end()), needed.end());
    if (!std::binary_search(needed.begin(), needed.end(), classes())) append(origin, cost, needed);
  }
  void copy_row(const working_graph& from, const working_row& row) {
    append(row.origin, row.cost, from.children_of(row));
  }
  void end_class() { class_offsets.push_back(static_cast<row_id>(rows.size())); }

 private:
  void append(row_id origin, fixed_cost cost, span<const class_id> needed) {
    rows.push_back({cost, origin, classes(), static_cast<std::uint32_t>(children.size()),
                    static_cast<std::uint32_t>(needed.size())});
    for (const class_id child : needed) children.push_back(child);
  }
};

/// For each class the rows that need it, in ascending order. That of a `use_index` is not fixed.
struct ordered_uses {
  std::vector<std::uint32_t> offsets;
  std::vector<use_entry> entries;

  explicit ordered_uses(const working_graph& graph)
      : offsets(graph.classes() + 1), entries(graph.children.size()) {
    for (const class_id child : graph.children) ++offsets[child];
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    for (auto row = static_cast<row_id>(graph.rows.size()); row-- != 0;) {
      for (const class_id child : graph.children_of(graph.rows[row]))
        entries[--offsets[child]] = {graph.rows[row].owner, row};
    }
  }

  [[nodiscard]] span<const use_entry> of(class_id id) const {
    return {entries.data() + offsets[id], offsets[id + 1] - offsets[id]};
  }
};

/// The classes that `starts` reach, each after its `children_of(id)` unless a cycle forbids it.
template <class ChildrenOf>
std::vector<class_id> post_order(std::size_t classes, span<const class_id> starts,
                                 ChildrenOf children_of) {
  std::vector<class_id> order;
  std::vector<bool> is_seen(classes);
  std::vector<std::pair<class_id, span<const class_id>>> path{{none, starts}};
  while (true) {
    auto& [id, left] = path.back();
    if (left.empty()) {
      if (id == none) return order;
      order.push_back(id);
      path.pop_back();
      continue;
    }
    const class_id next = left[0];
    left = left.subspan(1);
    if (is_seen[next]) continue;
    is_seen[next] = true;
    path.emplace_back(next, children_of(next));
  }
}

}  // namespace vyre::egraph::detail::annealing
