// The owner of an e-graph in device memory, and the way to make one from a list of nodes. That
// sorts, so the file that does it also includes its backend's bulk header.
#pragma once

#include <cstdint>
#include <utility>

#include <vyre/core/backend.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/core/detail/arguments.hpp>
#include <vyre/egraph/detail/arrange.hpp>
#include <vyre/egraph/policy.hpp>
#include <vyre/egraph/view.hpp>
#include <vyre/parallel/inspect.hpp>

namespace vyre::egraph {

/// Move-only and immutable. Its type names no backend, and any number of threads may read it.
class image {
 public:
  /// An e-graph of no classes.
  image() = default;
  explicit image(detail::columns columns) : columns_{std::move(columns)} {}

  /// It stays valid when this object is moved, until the new owner is destroyed or assigned to.
  [[nodiscard]] image_view view() const { return columns_.view(); }

 private:
  detail::columns columns_;
};

/// Arrays in device memory. Nodes may come in any order, and may repeat. A class may have none.
struct node_list {
  std::uint64_t class_count = 0;     ///< The class ids are those below this.
  std::uint64_t operator_count = 0;  ///< Likewise.
  span<const class_id> classes{};
  span<const operator_id> operators{};
  span<const std::uint32_t> child_offsets{};  ///< Node n has the children from [n] to [n + 1].
  span<const class_id> children{};
};

/// What a closure gives.
struct closed_image {
  image graph;
  /// For each old class, its new id. New ids are in the order of their smallest old ones.
  buffer<class_id> class_map;
  buffer<row_id> row_map;  ///< For each old row, the row that it now is.
};

/// What `load` gives.
struct loaded_image {
  image graph;
  buffer<row_id> nodes;  ///< For each row, its index in the list.
};

namespace detail {

/// Throws errc::limit_exceeded at `what` if `count` is above `limit`.
void require_within(std::uint64_t count, std::uint64_t limit, const char* what);

/// For element `index` of `array`, which is not below `classes`.
[[noreturn]] void throw_no_such_class(const char* array, std::uint64_t index,
                                      std::uint32_t classes);

/// Packs the nodes, and finds the first with a fault, which is put in the index's low bits.
struct pack_nodes {
  enum fault : std::uint8_t { in_class, in_operator, in_offsets, in_children, faults };

  node_list nodes;
  packed_row* rows;
  std::uint32_t children_before = 0;  ///< Where the list's children will be copied to.

  VYRE_HOST_DEVICE void operator()(std::uint64_t node, inspection& found) const {
    const std::uint32_t first = nodes.child_offsets[node];
    const std::uint32_t end = nodes.child_offsets[node + 1];
    const bool in_bounds = first <= end && end <= nodes.children.size();
    found.require(nodes.classes[node] < nodes.class_count, node * faults + in_class);
    found.require(nodes.operators[node] < nodes.operator_count, node * faults + in_operator);
    found.require(in_bounds, node * faults + in_offsets);
    if (!in_bounds) return;
    for (std::uint32_t child = first; child < end; ++child)
      found.require(nodes.children[child] < nodes.class_count, node * faults + in_children);
    rows[node] = {nodes.classes[node], nodes.operators[node], children_before + first, end - first};
    found.sum += end - first;
  }

  [[noreturn]] void refuse(std::uint64_t first_bad) const;
};

template <class Backend>
void require_nodes(const Backend& backend, const node_list& nodes) {
  const std::uint64_t rows = nodes.classes.size();
  require_within(rows, max_ids, "nodes");
  require_within(nodes.class_count, max_ids, "classes");
  require_within(nodes.operator_count, max_ids, "operators");
  require_array(backend, nodes.classes, rows, "classes");
  require_array(backend, nodes.operators, rows, "operators");
  if (rows != 0) require_array(backend, nodes.child_offsets, rows + 1, "child_offsets");
  require_on_device(backend, nodes.children, "children");
}

/// Returns the number of their children. Synchronises once.
template <class Backend>
std::uint32_t pack(const Backend& backend, const pack_nodes& packer) {
  const inspection found = inspect(backend, packer.nodes.classes.size(), packer);
  if (found.any_bad()) packer.refuse(found.first_bad);
  return static_cast<std::uint32_t>(found.sum);
}

template <class Backend>
void require_columns(const Backend& backend, const image_view& graph) {
  require_array(backend, graph.classes, graph.rows(), "classes");
  require_array(backend, graph.operators, graph.rows(), "operators");
  require_array(backend, graph.child_offsets, graph.rows(), "child_offsets");
  require_array(backend, graph.child_counts, graph.rows(), "child_counts");
  require_array(backend, graph.signatures, graph.rows(), "signatures");
  require_on_device(backend, graph.children, "children");
  require_on_device(backend, graph.class_offsets, "class_offsets");
}

template <class Policy, class Backend>
using policy_or_default = policy_or<Policy, default_policy<Backend>>;

}  // namespace detail

/// Keeps every node, and the ids of the classes. Within a class, rows are sorted by operator and
/// first child, and otherwise keep the list's order. Synchronises once.
template <class Policy = void, backend Backend>
[[nodiscard]] loaded_image load(const Backend& backend, const node_list& nodes) {
  const trace_range range = backend.trace("vyre::egraph::load");
  const std::uint64_t rows = nodes.classes.size();
  detail::require_nodes(backend, nodes);
  buffer<detail::packed_row> packed{backend, rows};
  const std::uint32_t children = detail::pack(backend, {nodes, packed.data()});

  const detail::row_source source{packed.data(),
                                  nodes.children.data(),
                                  nullptr,
                                  nullptr,
                                  static_cast<std::uint32_t>(rows),
                                  children,
                                  static_cast<std::uint32_t>(nodes.class_count),
                                  static_cast<std::uint32_t>(nodes.operator_count)};
  bulk primitives{backend};
  loaded_image result;
  result.graph = image{detail::arrange(
      backend, primitives, source,
      detail::signature_mask(detail::policy_or_default<Policy, Backend>::signature_bits),
      result.nodes)};
  return result;
}

}  // namespace vyre::egraph
