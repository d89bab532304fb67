// A table of constants on the host, and its copy on the device.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/egraph/detail/analysis/constant_table.hpp>
#include <vyre/egraph/detail/closure/rebuild.hpp>
#include <vyre/egraph/detail/graph_index.hpp>
#include <vyre/parallel/inspect.hpp>

namespace vyre::egraph::detail {

/// Gives each leaf its canonical operator, and finds the first operator that has none or no name.
struct rename_leaves {
  packed_row* rows;
  span<const operator_id> canonical;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, inspection& found) const {
    packed_row& row = rows[index];
    const operator_id op = row.op >= canonical.size() ? none
                           : row.arity == 0           ? canonical[row.op]
                                                      : row.op;
    found.require(op != none, row.op);
    row.op = op;
  }
};

struct name_new_leaves {
  packed_row* rows;
  const operator_id* operators;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    if (operators[index] != none) rows[index].op = operators[index];
  }
};

template <class Backend>
class resident_constants {
 public:
  resident_constants(const Backend& backend, name_table& operators)
      : backend_{backend}, table_{operators} {
    upload();
  }

  [[nodiscard]] const constant_table& table() const { return table_; }
  [[nodiscard]] std::uint32_t operator_count() const {
    return static_cast<std::uint32_t>(values_.size());
  }
  /// Valid until `name`.
  [[nodiscard]] constant_view view() const { return {values_.data(), canonical_.data()}; }

  /// Synchronises once.
  void rename(loose_rows& loose) const {
    const inspection found =
        inspect(backend_, loose.row_count, rename_leaves{loose.rows.data(), canonical_});
    if (found.any_bad()) table_.refuse(static_cast<operator_id>(found.first_bad));
    loose.operator_count = operator_count();
  }

  /// Gives each of `rows` that has a constant in `values` that constant's operator. Synchronises.
  void name(packed_row* rows, span<const constant> values) {
    std::vector<operator_id> operators;
    operators.reserve(values.size());
    for (const constant& value : to_host(backend_, values))
      operators.push_back(value.exists() ? table_.leaf_for(value) : none);
    const buffer<operator_id> named = to_device(backend_, operators);
    for_each_index(backend_, named.size(), name_new_leaves{rows, named.data()});
    if (table_.values().size() != values_.size()) upload();
  }

 private:
  void upload() {
    values_ = to_device(backend_, table_.values());
    canonical_ = to_device(backend_, table_.canonical());
  }

  Backend backend_;
  constant_table table_;
  buffer<constant> values_;
  buffer<operator_id> canonical_;
};

}  // namespace vyre::egraph::detail
