// The check of a view that the caller put together, after which the algorithms can trust it.
#pragma once

#include <cstdint>
#include <string>

#include <vyre/core/backend.hpp>
#include <vyre/core/error.hpp>
#include <vyre/egraph/detail/view_checks.hpp>
#include <vyre/egraph/image.hpp>

namespace vyre::egraph {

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
  detail::require_columns(backend, graph);
  const auto run = [&](std::uint64_t count, const auto& check) {
    const detail::inspection found = detail::inspect(backend, count, check);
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
  detail::require_columns(backend, own);
  detail::require_array(backend, graph.classes, own.rows(), "classes");
  detail::require_array(backend, graph.children, own.children.size(), "children");
  detail::require_array(backend, graph.class_offsets, own.class_offsets.size(), "class_offsets");
  detail::require_columns(backend, graph);
  if (graph.operator_count != own.operator_count) {
    throw error{errc::invalid_argument, "operator_count",
                "the image has " + std::to_string(own.operator_count), remedy};
  }
  const detail::inspection found =
      detail::inspect(backend, detail::max<std::uint64_t>(own.rows(), own.class_offsets.size()),
                      detail::compare_views{{}, graph, own});
  if (found.any_bad())
    detail::view_fault::refuse(found.first_bad, "it differs from the image's", remedy);
  return graph;
}

}  // namespace vyre::egraph
