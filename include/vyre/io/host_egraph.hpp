// An e-graph in host memory, as the readers give it and the writers take it, and the ways to the
// device and back.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/egraph/close.hpp>
#include <vyre/egraph/image.hpp>

namespace vyre::io {

/// The arrays are those of `egraph::node_list`.
struct host_egraph {
  std::uint32_t class_count = 0;
  std::vector<egraph::class_id> classes;
  std::vector<egraph::operator_id> operators;
  std::vector<std::uint32_t> child_offsets{0};
  std::vector<egraph::class_id> children;
  std::vector<egraph::class_id> roots;

  [[nodiscard]] std::uint32_t nodes() const { return static_cast<std::uint32_t>(classes.size()); }

  [[nodiscard]] std::span<const egraph::class_id> children_of(std::uint32_t node) const {
    return {children.data() + child_offsets[node], children.data() + child_offsets[node + 1]};
  }
};

namespace detail {

/// Nodes and unions on the device, with their class ids raised by `first_class`.
class resident_nodes {
 public:
  template <class Backend>
  resident_nodes(const Backend& backend, const host_egraph& graph, egraph::class_id first_class,
                 std::span<const egraph::class_pair> unions = {})
      : classes_{raised(backend, graph.classes, first_class)},
        operators_{to_device(backend, graph.operators)},
        child_offsets_{to_device(backend, graph.child_offsets)},
        children_{raised(backend, graph.children, first_class)},
        class_count_{std::uint64_t{first_class} + graph.class_count} {
    for (const egraph::operator_id op : graph.operators)
      operator_count_ = std::max(operator_count_, op + std::uint64_t{1});
    std::vector<egraph::class_pair> pairs(unions.begin(), unions.end());
    for (egraph::class_pair& each : pairs)
      each = {first_class + each.one, first_class + each.other};
    unions_ = to_device(backend, pairs);
  }

  [[nodiscard]] egraph::node_list view() const {
    return {class_count_, operator_count_, classes_, operators_, child_offsets_, children_};
  }
  [[nodiscard]] span<const egraph::class_pair> unions() const { return unions_; }

 private:
  template <class Backend>
  static buffer<egraph::class_id> raised(const Backend& backend,
                                         const std::vector<egraph::class_id>& ids,
                                         egraph::class_id by) {
    if (by == 0) return to_device(backend, ids);
    std::vector<egraph::class_id> copy = ids;
    for (egraph::class_id& id : copy) id += by;
    return to_device(backend, copy);
  }

  buffer<egraph::class_id> classes_;
  buffer<egraph::operator_id> operators_;
  buffer<std::uint32_t> child_offsets_;
  buffer<egraph::class_id> children_;
  buffer<egraph::class_pair> unions_;
  std::uint64_t class_count_;
  std::uint64_t operator_count_ = 0;
};

}  // namespace detail

/// As `egraph::load`. Class ids stay as they are, and so the roots hold for the image too.
template <backend Backend>
[[nodiscard]] egraph::loaded_image load_egraph(const Backend& backend, const host_egraph& graph) {
  return egraph::load(backend, detail::resident_nodes{backend, graph, 0}.view());
}

/// As `egraph::extend`, for nodes and unions in host memory that number their own classes from 0.
/// In the class map, those come after the image's.
template <backend Backend>
[[nodiscard]] egraph::closed_image extend_egraph(const Backend& backend,
                                                 const egraph::image_view& image,
                                                 const host_egraph& more,
                                                 std::span<const egraph::class_pair> unions = {},
                                                 egraph::history* past = nullptr) {
  const detail::resident_nodes nodes{backend, more, image.class_count(), unions};
  return egraph::extend(backend, image, nodes.view(), nodes.unions(), past);
}

/// Node n is row n, and there are no roots. It takes no device memory.
template <backend_handle Backend>
[[nodiscard]] host_egraph fetch_egraph(const Backend& backend, const egraph::image_view& image) {
  host_egraph graph;
  graph.class_count = image.class_count();
  graph.classes = to_host(backend, image.classes);
  graph.operators = to_host(backend, image.operators);
  const auto offsets = to_host(backend, image.child_offsets);
  const auto counts = to_host(backend, image.child_counts);
  const auto children = to_host(backend, image.children);
  graph.child_offsets.reserve(offsets.size() + 1);
  graph.children.reserve(children.size());
  for (std::size_t row = 0; row < offsets.size(); ++row) {
    const auto first = children.begin() + offsets[row];
    graph.children.insert(graph.children.end(), first, first + counts[row]);
    graph.child_offsets.push_back(static_cast<std::uint32_t>(graph.children.size()));
  }
  return graph;
}

}  // namespace vyre::io
