// The kernels of `checked_view`. Each finds the first fault in the columns, and `refuse` puts it
// into words.
#pragma once

#include <cstdint>

#include <vyre/egraph/view.hpp>
#include <vyre/parallel/inspect.hpp>

namespace vyre::egraph::detail {

/// A finding is a row, or in `class_offsets` a class, with one of these in its low bits.
struct view_fault {
  enum kind : std::uint8_t {
    class_offset,
    class_range,
    grouping,
    operator_range,
    child_offset,
    child_count,
    overlap,
    child_range,
    signature,
    kinds,
  };

  static VYRE_HOST_DEVICE void require(inspection& found, bool holds, std::uint64_t index,
                                       kind fault) {
    found.require(holds, index * kinds + fault);
  }

  /// `cause` and `remedy` replace the fault's own.
  [[noreturn]] static void refuse(std::uint64_t first_bad, const char* cause = nullptr,
                                  const char* remedy = nullptr);
};

struct check_class_offsets : view_fault {
  image_view graph;

  VYRE_HOST_DEVICE void operator()(std::uint64_t id, inspection& found) const {
    const row_id first = graph.class_offsets[id];
    const bool rises = id == 0 ? first == 0 : first >= graph.class_offsets[id - 1];
    const bool fits = id == graph.class_count() ? first == graph.rows() : first <= graph.rows();
    require(found, rises && fits, id, class_offset);
  }
};

/// Reads nothing through a value that it has not checked.
struct check_rows : view_fault {
  image_view graph;
  std::uint64_t signature_mask;

  VYRE_HOST_DEVICE void operator()(std::uint64_t row, inspection& found) const {
    const auto holds = [&](bool condition, kind fault) {
      require(found, condition, row, fault);
      return condition;
    };
    const auto end_of = [&](std::uint64_t at) {
      return std::uint64_t{graph.child_offsets[at]} + graph.child_counts[at];
    };
    const class_id owner = graph.classes[row];
    if (holds(owner < graph.class_count(), class_range))
      holds(graph.class_offsets[owner] <= row && row < graph.class_offsets[owner + 1], grouping);
    holds(graph.operators[row] < graph.operator_count, operator_range);
    if (!holds(graph.child_offsets[row] <= graph.children.size(), child_offset) ||
        !holds(end_of(row) <= graph.children.size(), child_count) ||
        !holds(row == 0 || end_of(row - 1) <= graph.child_offsets[row], overlap))
      return;
    const span<const class_id> children = graph.children_of(static_cast<row_id>(row));
    for (const class_id child : children) holds(child < graph.class_count(), child_range);
    holds(graph.signatures[row] ==
              (egraph::signature(graph.operators[row], children) & signature_mask),
          signature);
  }
};

/// The views have the same sizes, and `original` is sound.
struct compare_views : view_fault {
  image_view graph;
  image_view original;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, inspection& found) const {
    const auto same = [&](auto column, auto expected, std::uint64_t at, kind fault) {
      require(found, column[at] == expected[at], index, fault);
    };
    if (index < graph.class_offsets.size())
      same(graph.class_offsets, original.class_offsets, index, class_offset);
    if (index >= graph.rows()) return;
    same(graph.classes, original.classes, index, class_range);
    same(graph.operators, original.operators, index, operator_range);
    same(graph.child_offsets, original.child_offsets, index, child_offset);
    same(graph.child_counts, original.child_counts, index, child_count);
    same(graph.signatures, original.signatures, index, signature);
    for (std::uint32_t child = 0; child < original.child_counts[index]; ++child)
      same(graph.children, original.children, original.child_offsets[index] + child, child_range);
  }
};

}  // namespace vyre::egraph::detail
