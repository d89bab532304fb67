// Closure that also adds a stage to a history, if there is one.
#pragma once

#include <cstdint>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/egraph/detail/closure/rebuild.hpp>
#include <vyre/egraph/history.hpp>
#include <vyre/parallel/append_queue.hpp>
#include <vyre/parallel/inspect.hpp>

namespace vyre::egraph::detail {

struct traced_image : closed_image {
  ancestry nodes{};  ///< Empty without a history.
};

/// The nodes of loose rows: an image's, and after them new ones, each in a new class.
struct node_numbering {
  span<const node_id> of_rows;
  span<const node_id> of_classes;
  node_id first_new;

  static node_numbering after(const ancestry& base) {
    return {base.of_rows, base.of_classes, base.nodes};
  }

  [[nodiscard]] VYRE_HOST_DEVICE node_id of_row(std::uint64_t row) const {
    return among(of_rows, row);
  }
  [[nodiscard]] VYRE_HOST_DEVICE node_id of_class(std::uint64_t id) const {
    return among(of_classes, id);
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE node_id among(span<const node_id> old, std::uint64_t id) const {
    return id < old.size() ? old[id] : static_cast<node_id>(first_new + (id - old.size()));
  }
};

/// Finds a new row that is not alone in the next class, or that has a later child.
struct check_terms {
  const packed_row* new_rows;
  const class_id* children;
  class_id first_class;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, inspection& found) const {
    const packed_row row = new_rows[index];
    found.require(row.owner == first_class + index, index);
    for (std::uint32_t child = 0; child < row.arity; ++child)
      found.require(children[row.first_child + child] < row.owner, index);
  }
};

[[noreturn]] void refuse_as_terms();
[[noreturn]] void refuse_other_history();

struct record_nodes {
  const packed_row* new_rows;
  const class_id* children;
  std::uint32_t old_children;
  node_numbering numbering;
  packed_row* nodes;
  node_id* node_children;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    packed_row row = new_rows[index];
    for (std::uint32_t child = row.first_child; child < row.first_child + row.arity; ++child)
      node_children[child - old_children] = numbering.of_class(children[child]);
    row.first_child -= old_children;
    nodes[index] = row;
  }
};

struct record_closure {
  node_numbering numbering;
  span<const std::uint64_t> retirements;
  span<const row_id> origins;
  span<const class_id> class_map;
  append_queue<duplicate> duplicates;
  node_id* of_rows;
  node_id* of_classes;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    const auto rows = static_cast<std::uint32_t>(retirements.size());
    warp_set::of_grid(ctx).warp_for_each(ctx, rows, Context::lanes, [&](row_id row) {
      const std::uint64_t fate = row == no_id ? UINT64_MAX : retirements[row];
      duplicate found{};
      if (fate != UINT64_MAX) {
        found = {numbering.of_row(row), numbering.of_row(fate & UINT32_MAX),
                 static_cast<std::uint32_t>(fate >> 32U)};
      }
      duplicates.push_if(ctx, fate != UINT64_MAX, found);
    });
    stride_over(ctx, origins.size(),
                [&](std::uint64_t row) { of_rows[row] = numbering.of_row(origins[row]); });
    stride_over(ctx, class_map.size(), [&](std::uint64_t id) {
      node_id* const oldest = of_classes + class_map[id];
      const node_id own = numbering.of_class(id);
      if (own < relaxed::load(ctx, oldest)) relaxed::lower(ctx, oldest, own);
    });
  }
};

template <class Backend, class Policy>
class recorder {
 public:
  /// `past` may be null.
  recorder(const Backend& backend, history* past)
      : backend_{backend},
        primitives_{backend},
        records_{past != nullptr ? &past->records() : nullptr} {}

  [[nodiscard]] const Backend& backend() const { return backend_; }
  [[nodiscard]] bulk<Backend>& primitives() { return primitives_; }
  [[nodiscard]] history_records* records() const { return records_; }

  /// What the history knows of `given`, the caller's image with which `loose` begins. It checks
  /// that the rest is terms, which synchronises.
  const ancestry& begin(const image_view& given, const loose_rows& loose) {
    if (records_ == nullptr) return nothing_;
    const ancestry& base = records_->present;
    const auto old_rows = static_cast<std::uint32_t>(base.of_rows.size());
    const auto old_classes = static_cast<std::uint32_t>(base.of_classes.size());
    if (base.nodes != 0 && (given.rows() != old_rows || given.class_count() != old_classes ||
                            given.children.size() != base.children))
      refuse_other_history();
    const check_terms check{loose.rows.data() + old_rows, loose.children.data(), old_classes};
    if (loose.class_count - old_classes != loose.row_count - old_rows ||
        inspect(backend_, loose.row_count - old_rows, check).any_bad())
      refuse_as_terms();
    return base;
  }

  /// `loose` begins with the image of `base`, and `links` say why its unions hold.
  traced_image close(loose_rows loose, const ancestry& base, stage_links links = {},
                     bool with_row_map = false) {
    if (records_ == nullptr)
      return {rebuild<Policy>(backend_, primitives_, std::move(loose), with_row_map)};
    const std::uint32_t rows = loose.row_count;
    const auto born = static_cast<std::uint32_t>(rows - base.of_rows.size());
    require_within(std::uint64_t{base.nodes} + born, max_ids, "nodes of a history");
    const auto numbering = node_numbering::after(base);
    stage added{
        {backend_, born}, {backend_, loose.child_count - base.children}, std::move(links), {}};
    for_each_index(
        backend_, born,
        record_nodes{loose.rows.data() + base.of_rows.size(), loose.children.data(), base.children,
                     numbering, added.nodes.data(), added.children.data()});

    closure_log log{filled<std::uint64_t>(backend_, rows, 0xFF), {}};
    traced_image closed{
        rebuild<Policy>(backend_, primitives_, std::move(loose), with_row_map, &log)};
    const image_view graph = closed.graph.view();
    added.duplicates = {backend_, rows - graph.rows()};
    closed.nodes = {{backend_, graph.rows()},
                    filled<node_id>(backend_, graph.class_count(), 0xFF),
                    static_cast<std::uint32_t>(graph.children.size()),
                    base.nodes + born,
                    base.stages + 1};
    auto listed = filled<std::uint32_t>(backend_, 1, 0);
    backend_.launch(striding_grid(backend_, max<std::uint64_t>(rows, closed.class_map.size())),
                    record_closure{numbering,
                                   log.retirements,
                                   log.origins,
                                   closed.class_map,
                                   {added.duplicates.data(), listed.data()},
                                   closed.nodes.of_rows.data(),
                                   closed.nodes.of_classes.data()});
    records_->stages.resize(base.stages);
    records_->stages.push_back(std::move(added));
    return closed;
  }

  /// Makes `last` the history's present. Until then the history is as the call found it.
  void commit(traced_image& last) {
    if (records_ == nullptr) return;
    records_->present = std::move(last.nodes);
    records_->stages.resize(records_->present.stages);
  }

 private:
  Backend backend_;
  bulk<Backend> primitives_;
  history_records* records_;
  ancestry nothing_;
};

}  // namespace vyre::egraph::detail
