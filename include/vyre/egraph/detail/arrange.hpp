// Rows in any order become the columns of an image, sorted by class, operator and first child. The
// order is what lets a join find a class's rows with one operator by a binary search.
#pragma once

#include <bit>
#include <cstdint>

#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/egraph/view.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/parallel/partition_point.hpp>

namespace vyre::egraph::detail {

/// A row in one piece, for work that visits rows at random.
struct alignas(16) packed_row {
  class_id owner;
  operator_id op;
  std::uint32_t first_child;
  std::uint32_t arity;
};

/// The sort key of a row. It has as many of the first child's top bits as fit.
class row_order {
 public:
  row_order(std::uint32_t classes, std::uint32_t operators)
      : class_bits_{static_cast<unsigned>(std::bit_width(classes))},
        operator_bits_{static_cast<unsigned>(std::bit_width(operators))},
        child_bits_{min(class_bits_, 64 - class_bits_ - operator_bits_)} {}

  [[nodiscard]] unsigned bits() const {
    return max(class_bits_ + operator_bits_ + child_bits_, 1U);
  }

  /// A leaf counts as having the first child 0.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t key(class_id owner, operator_id op,
                                                   class_id first_child) const {
    return (std::uint64_t{owner} << operator_bits_ | op) << child_bits_ |
           first_child >> (class_bits_ - child_bits_);
  }

  [[nodiscard]] VYRE_HOST_DEVICE class_id owner_of(std::uint64_t key) const {
    return static_cast<class_id>(key >> child_bits_ >> operator_bits_);
  }

 private:
  unsigned class_bits_;
  unsigned operator_bits_;
  unsigned child_bits_;
};

/// Rows to be arranged: those that `chosen` lists, with their classes renamed.
struct row_source {
  const packed_row* rows;
  const class_id* children;
  const row_id* chosen;     ///< Or null for all.
  const class_id* renamed;  ///< Or null.
  std::uint32_t row_count;
  std::uint32_t child_count;
  std::uint32_t class_count;
  std::uint32_t operator_count;

  [[nodiscard]] VYRE_HOST_DEVICE class_id rename(class_id id) const {
    return renamed != nullptr ? renamed[id] : id;
  }
};

struct columns {
  enum name : std::uint8_t { classes, operators, child_offsets, child_counts, count };

  buffer<std::uint32_t> of_rows{};  ///< Those four, end to end.
  buffer<std::uint64_t> signatures{};
  buffer<class_id> children{};
  buffer<row_id> class_offsets{};
  std::uint32_t operator_count = 0;

  [[nodiscard]] span<std::uint32_t> column(name which) {
    return of_rows.view().subspan(which * signatures.size(), signatures.size());
  }

  [[nodiscard]] image_view view() const {
    const std::size_t rows = signatures.size();
    const auto own = [&](name which) { return of_rows.view().subspan(which * rows, rows); };
    return {own(classes), own(operators), own(child_offsets), own(child_counts),
            signatures,   children,       class_offsets,      operator_count};
  }
};

struct write_sort_keys {
  row_source source;
  row_order order;
  std::uint64_t* keys;
  row_id* rows;
  row_id* class_offsets;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    if (index <= source.class_count) class_offsets[index] = none;
    if (index >= source.row_count) return;
    rows[index] = source.chosen != nullptr ? source.chosen[index] : static_cast<row_id>(index);
    const packed_row row = source.rows[rows[index]];
    keys[index] = order.key(source.rename(row.owner), row.op,
                            row.arity == 0 ? 0 : source.rename(source.children[row.first_child]));
  }
};

/// Also writes the offset of each class that has a row.
struct gather_rows {
  const packed_row* rows;
  row_order order;
  const std::uint64_t* keys;
  const row_id* origins;
  class_id* classes;
  operator_id* operators;
  std::uint32_t* child_counts;
  std::uint32_t* first_children;
  row_id* class_offsets;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    const packed_row row = rows[origins[index]];
    const class_id owner = classes[index] = order.owner_of(keys[index]);
    operators[index] = row.op;
    child_counts[index] = row.arity;
    first_children[index] = row.first_child;
    if (index == 0 || order.owner_of(keys[index - 1]) != owner)
      class_offsets[owner] = static_cast<row_id>(index);
  }
};

/// Also writes the other offsets.
struct gather_children {
  row_source source;
  image_view graph;
  const std::uint32_t* first_children;
  class_id* children;
  std::uint64_t* signatures;
  row_id* class_offsets;
  std::uint64_t signature_mask;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    if (index <= source.class_count && class_offsets[index] == none)
      class_offsets[index] =
          static_cast<row_id>(place_among(graph.classes, static_cast<class_id>(index)));
    if (index >= source.row_count) return;
    const class_id* const given = source.children + first_children[index];
    class_id* const own = children + graph.child_offsets[index];
    const auto copy_child = [&](std::uint32_t child) {
      return own[child] = source.rename(given[child]);
    };
    signatures[index] =
        signature_of(graph.operators[index], graph.child_counts[index], copy_child, signature_mask);
  }
};

/// Equal keys keep the source's order. `origins` gets each row's index in `source.rows`.
template <class Backend>
columns arrange(const Backend& backend, bulk<Backend>& primitives, const row_source& source,
                std::uint64_t signature_mask, buffer<row_id>& origins) {
  const std::uint32_t rows = source.row_count;
  const std::uint64_t offsets = std::uint64_t{source.class_count} + 1;
  const row_order order{source.class_count, source.operator_count};
  columns made{.signatures = {backend, rows},
               .class_offsets = {backend, offsets},
               .operator_count = source.operator_count};
  origins = {backend, rows};
  buffer<std::uint32_t> scratch{backend, rows};
  {
    // The sorted keys lie where the signatures will.
    buffer<std::uint64_t> keys{backend, rows};
    for_each_index(
        backend, max<std::uint64_t>(rows, offsets),
        write_sort_keys{source, order, keys.data(), scratch.data(), made.class_offsets.data()});
    primitives.sort_by_key(keys, scratch, made.signatures.view(), origins.view(), order.bits());
  }
  made.of_rows = {backend, columns::count * std::uint64_t{rows}};
  made.children = {backend, source.child_count};
  for_each_index(
      backend, rows,
      gather_rows{source.rows, order, made.signatures.data(), origins.data(),
                  made.column(columns::classes).data(), made.column(columns::operators).data(),
                  made.column(columns::child_counts).data(), scratch.data(),
                  made.class_offsets.data()});
  primitives.exclusive_scan(made.column(columns::child_counts),
                            made.column(columns::child_offsets));
  for_each_index(
      backend, max<std::uint64_t>(rows, offsets),
      gather_children{source, made.view(), scratch.data(), made.children.data(),
                      made.signatures.data(), made.class_offsets.data(), signature_mask});
  return made;
}

}  // namespace vyre::egraph::detail
