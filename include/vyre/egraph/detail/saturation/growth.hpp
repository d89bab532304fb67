// The e-graph between two closures: a closed image, and the rows and unions that matches have added
// to it. New rows are numbered by the first match that makes each, whichever thread got there.
#pragma once

#include <cstdint>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/egraph/detail/closure/rebuild.hpp>
#include <vyre/egraph/detail/saturation/apply.hpp>
#include <vyre/egraph/view.hpp>
#include <vyre/parallel/arrays.hpp>

namespace vyre::egraph::detail {

struct fill_table {
  growing_rows graph;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t row) const {
    if (row >= graph.old_rows && graph.keys[row - graph.old_rows] == growing_rows::dropped) return;
    const packed_row own = graph.rows[row];
    const auto child = [&](std::uint32_t index) { return graph.children[own.first_child + index]; };
    graph.table.insert_distinct(ctx, signature_of(own.op, own.arity, child, graph.signature_mask),
                                static_cast<row_id>(row));
  }
};

/// Caps the keys, so that dropped rows sort last in few bits.
struct prepare_keys {
  std::uint64_t* keys;
  std::uint64_t cap;
  std::uint32_t* indices;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    keys[index] = min(keys[index], cap);
    indices[index] = static_cast<std::uint32_t>(index);
  }
};

/// Copies rows and unions, with the new rows and their classes in the order of their keys.
struct renumber {
  growing_rows from;
  const std::uint32_t* order;
  const std::uint32_t* ranks;
  std::uint32_t new_rows;
  packed_row* rows;
  union_find classes;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t index) const {
    if (index < from.old_rows) rows[index] = from.rows[index];
    if (index < from.old_classes)
      classes.unite(ctx, static_cast<class_id>(index), from.classes.parents[index]);
    if (index >= new_rows) return;
    packed_row row = from.rows[from.old_rows + order[index]];
    classes.unite(ctx, renamed(row.owner), renamed(from.classes.parents[row.owner]));
    row.owner = renamed(row.owner);
    for (std::uint32_t child = row.first_child; child < row.first_child + row.arity; ++child)
      from.children[child] = renamed(from.children[child]);
    rows[from.old_rows + index] = row;
  }

  [[nodiscard]] VYRE_HOST_DEVICE class_id renamed(class_id id) const {
    return id < from.old_classes ? id : from.old_classes + ranks[id - from.old_classes];
  }
};

template <class Backend>
class growth {
 public:
  /// `base` is closed. `room` is for new rows and for their children alike.
  growth(const Backend& backend, bulk<Backend>& primitives, const image_view& base,
         std::uint64_t room, std::uint64_t signature_mask)
      : backend_{backend},
        primitives_{primitives},
        loose_{loose_rows::of(
            backend, base,
            within_limits(base.rows(), base.children.size(), base.class_count(), room), room)},
        keys_{backend, room},
        on_device_{backend, 1},
        signature_mask_{signature_mask} {
    backend.fill_bytes(on_device_.view(), 0);
    make_table();
  }

  [[nodiscard]] std::uint64_t rows() const {
    return std::uint64_t{loose_.row_count} + counts_.added;
  }
  /// Those of the dropped rows too.
  [[nodiscard]] std::uint64_t classes() const { return loose_.class_count + taken_rows(); }
  [[nodiscard]] bool has_changed() const { return counts_.added != 0 || counts_.merged != 0; }

  /// Makes room for this many more rows, and as many children.
  void reserve(std::uint64_t more) {
    const std::uint64_t needed = max(taken_rows(), taken_children()) + more;
    if (needed <= keys_.size()) return;
    const std::uint64_t room = within_limits(loose_.row_count, loose_.child_count,
                                             loose_.class_count, needed + needed / 2);
    slots_ = {};
    enlarge(backend_, loose_.rows, loose_.row_count + taken_rows(), loose_.row_count + room);
    enlarge(backend_, loose_.children, loose_.child_count + taken_children(),
            loose_.child_count + room);
    enlarge(backend_, loose_.parents, loose_.class_count + taken_rows(), loose_.class_count + room);
    enlarge(backend_, keys_, taken_rows(), room);
    make_table();
  }

  [[nodiscard]] growing_rows view() {
    return {loose_.rows.data(),
            loose_.children.data(),
            keys_.data(),
            {loose_.parents.data()},
            {slots_.data(), slots_.size()},
            signature_mask_,
            loose_.row_count,
            loose_.child_count,
            loose_.class_count,
            on_device_.data()};
  }

  /// After a kernel that added to the view. Synchronises.
  void read_counts() { counts_ = read_element(backend_, on_device_.data()); }

  /// Forgets the new rows from the first match on that takes the total past `limit`, which the old
  /// rows are within. Returns that match's number. Each has `keys_for_match` keys, all below
  /// `end_key`.
  std::uint64_t cut(std::uint64_t limit, std::uint32_t keys_for_match, std::uint64_t end_key) {
    const std::uint64_t room = limit - loose_.row_count;
    const std::uint64_t nearby = min<std::uint64_t>(room, keys_for_match);
    std::uint64_t keys[max_pattern_size + 1] = {};
    backend_.copy_to_host(sort_keys(end_key).keys.view().subspan(room - nearby, nearby + 1),
                          {keys, nearby + 1});
    const std::uint64_t match = keys[nearby] / keys_for_match;
    cut_rows_ = room;
    for (std::uint64_t at = 0; at < nearby; ++at)
      cut_rows_ -= keys[at] / keys_for_match == match ? 1 : 0;
    return match;
  }

  /// What is to be closed. `ranks` gets the place of each new row in it. This object is spent.
  loose_rows finish(std::uint64_t end_key, buffer<std::uint32_t>& ranks) {
    slots_ = {};
    const auto new_rows = static_cast<std::uint32_t>(min<std::uint64_t>(counts_.added, cut_rows_));
    const buffer<std::uint32_t> order = std::move(sort_keys(end_key).indices);
    ranks = {backend_, taken_rows()};
    for_each_index(backend_, new_rows, invert_order{order.data(), ranks.data()});

    loose_rows done{{backend_, std::uint64_t{loose_.row_count} + new_rows},
                    {},
                    {backend_, std::uint64_t{loose_.class_count} + new_rows},
                    loose_.row_count + new_rows,
                    static_cast<std::uint32_t>(loose_.child_count + taken_children()),
                    loose_.class_count + new_rows,
                    loose_.operator_count};
    for_each_index(backend_, done.class_count, write_indices{done.parents.data()});
    for_each_index(
        backend_, max(max(loose_.row_count, loose_.class_count), new_rows),
        renumber{
            view(), order.data(), ranks.data(), new_rows, done.rows.data(), {done.parents.data()}});
    done.children = std::move(loose_.children);
    return done;
  }

 private:
  struct sorted_keys {
    buffer<std::uint64_t> keys;
    buffer<std::uint32_t> indices;
  };

  [[nodiscard]] std::uint64_t taken_rows() const { return counts_.taken >> 32U; }
  [[nodiscard]] std::uint64_t taken_children() const { return counts_.taken & UINT32_MAX; }

  static std::uint64_t within_limits(std::uint64_t rows, std::uint64_t children,
                                     std::uint64_t classes, std::uint64_t room) {
    require_within(max(rows, classes) + room, max_ids, "rows");
    require_within(children + room, max_children, "children");
    return room;
  }

  void make_table() {
    slots_ = {backend_, hash_index::size_for(loose_.rows.size())};
    backend_.fill_bytes(slots_.view(), 0xFF);
    for_each_index(backend_, loose_.row_count + taken_rows(), fill_table{view()});
  }

  sorted_keys sort_keys(std::uint64_t end_key) {
    const std::uint64_t count = taken_rows();
    sorted_keys sorted{{backend_, count}, {backend_, count}};
    buffer<std::uint32_t> indices{backend_, count};
    for_each_index(backend_, count, prepare_keys{keys_.data(), end_key, indices.data()});
    primitives_.sort_by_key(keys_.view().first(count), indices, sorted.keys.view(),
                            sorted.indices.view(), key_bits_for(end_key));
    return sorted;
  }

  Backend backend_;
  bulk<Backend>& primitives_;
  loose_rows loose_;  ///< Its counts stay those of the base.
  buffer<std::uint64_t> keys_;
  buffer<std::uint64_t> slots_;
  buffer<growth_counts> on_device_;
  growth_counts counts_{};
  std::uint64_t signature_mask_;
  std::uint64_t cut_rows_ = UINT64_MAX;
};

}  // namespace vyre::egraph::detail
