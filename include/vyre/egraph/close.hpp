// Congruence closure: after a batch of unions, and of new nodes, merges every two classes that hold
// nodes with one operator and the same children, and drops the repeated nodes.
#pragma once

#include <cstdint>
#include <utility>

#include <vyre/core/backend.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/egraph/detail/proof/unions.hpp>
#include <vyre/egraph/history.hpp>
#include <vyre/egraph/image.hpp>
#include <vyre/parallel/inspect.hpp>

namespace vyre::egraph {
namespace detail {

struct check_unions {
  span<const class_pair> unions;
  std::uint32_t classes;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, inspection& found) const {
    found.require(unions[index].one < classes && unions[index].other < classes, index);
  }
};

template <class Policy, class Backend>
closed_image close_loose(const Backend& backend, const image_view& graph, loose_rows loose,
                         span<const class_pair> unions, history* past) {
  require_on_device(backend, unions, "unions");
  const inspection found = inspect(backend, unions.size(), check_unions{unions, loose.class_count});
  if (found.any_bad()) throw_no_such_class("unions", found.first_bad, loose.class_count);

  recorder<Backend, policy_or_default<Policy, Backend>> closer{backend, past};
  const ancestry& base = closer.begin(graph, loose);
  stage_links links = unite_classes(closer, loose, base, unions, reason::given);
  traced_image closed =
      closer.close(std::move(loose), base, std::move(links), /*with_row_map=*/true);
  closer.commit(closed);
  return std::move(static_cast<closed_image&>(closed));
}

}  // namespace detail

/// `unions` is in device memory, and `graph` is left as it is. Of congruent rows the first stays.
/// Synchronises once, and once more to check any unions, whatever the depth of the closure.
template <class Policy = void, backend Backend>
[[nodiscard]] closed_image close(const Backend& backend, const image_view& graph,
                                 span<const class_pair> unions = {}) {
  const trace_range range = backend.trace("vyre::egraph::close");
  detail::require_columns(backend, graph);
  return detail::close_loose<Policy>(backend, graph, detail::loose_rows::of(backend, graph), unions,
                                     nullptr);
}

/// As `close`, with `nodes` after the graph's rows. They and `unions` use the graph's class ids,
/// and new ones up to `nodes.class_count`. With a history, they are terms: node i is alone in the
/// ith new class, and its children come before it. Synchronises up to twice more than `close`.
template <class Policy = void, backend Backend>
[[nodiscard]] closed_image extend(const Backend& backend, const image_view& graph, node_list nodes,
                                  span<const class_pair> unions = {}, history* past = nullptr) {
  const trace_range range = backend.trace("vyre::egraph::extend");
  detail::require_columns(backend, graph);
  nodes.class_count = detail::max<std::uint64_t>(nodes.class_count, graph.class_count());
  nodes.operator_count = detail::max<std::uint64_t>(nodes.operator_count, graph.operator_count);
  const std::uint64_t rows = nodes.classes.size();
  const std::uint64_t children = nodes.children.size();
  detail::require_within(graph.rows() + rows, max_ids, "nodes");
  detail::require_within(graph.children.size() + children, max_children, "children");
  detail::require_nodes(backend, nodes);

  auto loose = detail::loose_rows::of(backend, graph, rows, children);
  detail::pack(backend, {nodes, loose.rows.data() + graph.rows(), loose.child_count});
  backend.copy_on_device(nodes.children, loose.children.view().subspan(loose.child_count));
  loose.operator_count = static_cast<std::uint32_t>(nodes.operator_count);
  loose.append(backend, static_cast<std::uint32_t>(rows), static_cast<std::uint32_t>(children),
               static_cast<std::uint32_t>(nodes.class_count - graph.class_count()));
  return detail::close_loose<Policy>(backend, graph, std::move(loose), unions, past);
}

}  // namespace vyre::egraph
