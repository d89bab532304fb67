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
#include <vyre/parallel/ranks.hpp>

namespace vyre::egraph::detail {

/// A row in one piece, for work that visits rows at random.
struct alignas(16) packed_row {
  class_id owner;
  operator_id op;
  std::uint32_t first_child;
  std::uint32_t arity;
};

struct pack_rows {
  image_view graph;
  packed_row* rows;

  VYRE_HOST_DEVICE void operator()(std::uint64_t row) const {
    rows[row] = {graph.classes[row], graph.operators[row], graph.child_offsets[row],
                 graph.child_counts[row]};
  }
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
  buffer<class_id> classes;
  buffer<operator_id> operators;
  buffer<std::uint32_t> child_offsets;
  buffer<std::uint32_t> child_counts;
  buffer<std::uint64_t> signatures;
  buffer<class_id> children;
  buffer<row_id> class_offsets;
  std::uint32_t operator_count = 0;

  [[nodiscard]] image_view view() const {
    return {classes,    operators, child_offsets, child_counts,
            signatures, children,  class_offsets, operator_count};
  }
};

struct write_sort_keys {
  row_source source;
  row_order order;
  std::uint64_t* keys;
  row_id* rows;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    rows[index] = source.chosen != nullptr ? source.chosen[index] : static_cast<row_id>(index);
    const packed_row row = source.rows[rows[index]];
    keys[index] = order.key(source.rename(row.owner), row.op,
                            row.arity == 0 ? 0 : source.rename(source.children[row.first_child]));
  }
};

struct gather_rows {
  row_source source;
  const row_id* origins;
  class_id* classes;
  operator_id* operators;
  std::uint32_t* child_counts;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    const packed_row row = source.rows[origins[index]];
    classes[index] = source.rename(row.owner);
    operators[index] = row.op;
    child_counts[index] = row.arity;
  }
};

struct gather_children {
  row_source source;
  const row_id* origins;
  const std::uint32_t* child_offsets;
  class_id* children;
  std::uint64_t* signatures;
  std::uint64_t signature_mask;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    const packed_row row = source.rows[origins[index]];
    class_id* const own = children + child_offsets[index];
    const auto copy_child = [&](std::uint32_t child) {
      return own[child] = source.rename(source.children[row.first_child + child]);
    };
    signatures[index] = signature_of(row.op, row.arity, copy_child, signature_mask);
  }
};

/// Equal keys keep the source's order. `origins` gets each row's index in `source.rows`.
template <class Backend>
columns arrange(const Backend& backend, bulk<Backend>& primitives, const row_source& source,
                std::uint64_t signature_mask, buffer<row_id>& origins) {
  const std::uint32_t rows = source.row_count;
  origins = {backend, rows};
  {
    const row_order order{source.class_count, source.operator_count};
    buffer<std::uint64_t> keys{backend, rows};
    buffer<std::uint64_t> sorted{backend, rows};
    buffer<row_id> unsorted{backend, rows};
    for_each_index(backend, rows, write_sort_keys{source, order, keys.data(), unsorted.data()});
    primitives.sort_by_key(keys, unsorted, sorted.view(), origins.view(), order.bits());
  }
  columns made{{backend, rows},
               {backend, rows},
               {backend, rows},
               {backend, rows},
               {backend, rows},
               {backend, source.child_count},
               {backend, std::uint64_t{source.class_count} + 1},
               source.operator_count};
  for_each_index(backend, rows,
                 gather_rows{source, origins.data(), made.classes.data(), made.operators.data(),
                             made.child_counts.data()});
  primitives.exclusive_scan(made.child_counts, made.child_offsets.view());
  for_each_index(backend, rows,
                 gather_children{source, origins.data(), made.child_offsets.data(),
                                 made.children.data(), made.signatures.data(), signature_mask});
  write_ranks(backend, ranks<class_id>{made.classes, made.class_offsets.size(), 0},
              made.class_offsets.data());
  return made;
}

}  // namespace vyre::egraph::detail
