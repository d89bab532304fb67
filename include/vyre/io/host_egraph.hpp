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

/// As `egraph::load`. Class ids stay as they are, and so the roots hold for the image too.
template <backend Backend>
[[nodiscard]] egraph::loaded_image load_egraph(const Backend& backend, const host_egraph& graph) {
  const auto last_operator = std::max_element(graph.operators.begin(), graph.operators.end());
  const auto classes = to_device(backend, graph.classes);
  const auto operators = to_device(backend, graph.operators);
  const auto child_offsets = to_device(backend, graph.child_offsets);
  const auto children = to_device(backend, graph.children);
  return egraph::load(
      backend, {graph.class_count, graph.operators.empty() ? 0 : *last_operator + std::uint64_t{1},
                classes, operators, child_offsets, children});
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
