// The check of a view that the caller put together, after which the algorithms can trust it.
#pragma once

#include <cstdint>
#include <string>

#include <vyre/core/backend.hpp>
#include <vyre/core/error.hpp>
#include <vyre/egraph/image.hpp>
#include <vyre/egraph/signature.hpp>
#include <vyre/parallel/inspect.hpp>

namespace vyre::egraph {
namespace detail {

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

  static VYRE_HOST_DEVICE void require(vyre::detail::findings& found, bool holds,
                                       std::uint64_t index, kind fault) {
    found.require(holds, index * kinds + fault);
  }

  /// `cause` and `remedy` replace the fault's own.
  [[noreturn]] static void refuse(std::uint64_t first_bad, const char* cause = nullptr,
                                  const char* remedy = nullptr) {
    static constexpr const char* words[kinds][3] = {
        {"class_offsets, class ", "the offsets do not rise from 0 to the number of rows",
         "give each class's first row, and then the number of rows"},
        {"classes, row ", "there is no such class", "give class_offsets an entry for every class"},
        {"classes, row ", "class_offsets puts the row in another class", "group the rows by class"},
        {"operators, row ", "it is not below operator_count",
         "count every operator in operator_count"},
        {"child_offsets, row ", "it is past the end of children", "keep the range within children"},
        {"child_counts, row ", "the range runs past the end of children",
         "keep the range within children"},
        {"child_offsets, row ", "the children start before those of the last row end",
         "give each row a range of its own, in the order of the rows"},
        {"children, row ", "there is no such class", "give class_offsets an entry for every class"},
        {"signatures, row ", "it is not that of the row's operator and children",
         "fill the column with egraph::signature, under the same policy"}};
    const std::uint64_t index = first_bad / kinds;
    const auto& own = words[first_bad % kinds];
    throw error{errc::invalid_argument, own[0] + std::to_string(index),
                cause != nullptr ? cause : own[1], remedy != nullptr ? remedy : own[2]}
        .at_item(index);
  }
};

struct check_class_offsets : view_fault {
  image_view graph;

  VYRE_HOST_DEVICE void operator()(std::uint64_t id, vyre::detail::findings& found) const {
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

  VYRE_HOST_DEVICE void operator()(std::uint64_t row, vyre::detail::findings& found) const {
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

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, vyre::detail::findings& found) const {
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

}  // namespace detail

/// Returns `graph` if it is sound, and else names the column and the first row that is not. Rows
/// may come in any order within their class. Their ranges of children must ascend and not overlap,
/// but may leave gaps. Synchronises twice.
template <class Policy = void, backend Backend>
[[nodiscard]] image_view checked_view(const Backend& backend, const image_view& graph) {
  const trace_range range = backend.trace("vyre::egraph::checked_view");
  detail::require_within(graph.classes.size(), max_ids, "classes");
  detail::require_within(graph.class_offsets.size(), max_ids + 1, "class_offsets");
  detail::require_within(graph.operator_count, max_ids, "operator_count");
  detail::require_within(graph.children.size(), max_children, "children");
  detail::require_reachable(backend, graph);
  const auto run = [&](std::uint64_t count, const auto& check) {
    const vyre::detail::findings found = vyre::detail::inspect(backend, count, check);
    if (found.any_bad()) detail::view_fault::refuse(found.first_bad);
  };
  constexpr unsigned bits = detail::policy_or_default<Policy, Backend>::signature_bits;
  run(graph.class_offsets.size(), detail::check_class_offsets{{}, graph});
  run(graph.rows(), detail::check_rows{{}, graph, detail::signature_mask(bits)});
  return graph;
}

/// Returns `graph` if it holds what `original` does, in place or as a copy. Synchronises once.
template <backend Backend>
[[nodiscard]] image_view checked_view(const Backend& backend, const image_view& graph,
                                      const image& original) {
  const trace_range range = backend.trace("vyre::egraph::checked_view");
  const char* const remedy = "take the view from this image again";
  const image_view own = original.view();
  detail::require_reachable(backend, own);
  detail::require_array(backend, graph.classes, own.rows(), "classes");
  detail::require_array(backend, graph.children, own.children.size(), "children");
  detail::require_array(backend, graph.class_offsets, own.class_offsets.size(), "class_offsets");
  detail::require_reachable(backend, graph);
  if (graph.operator_count != own.operator_count) {
    throw error{errc::invalid_argument, "operator_count",
                "the image has " + std::to_string(own.operator_count), remedy};
  }
  const vyre::detail::findings found = vyre::detail::inspect(
      backend, vyre::detail::max<std::uint64_t>(own.rows(), own.class_offsets.size()),
      detail::compare_views{{}, graph, own});
  if (found.any_bad())
    detail::view_fault::refuse(found.first_bad, "it differs from the image's", remedy);
  return graph;
}

}  // namespace vyre::egraph
