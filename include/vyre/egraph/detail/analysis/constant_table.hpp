// Which operators are constants. A leaf is one by its name, and of all the names of a value, such
// as 0.5 and 1/2, only the one that `to_string` gives stays in an e-graph.
#pragma once

#include <vector>

#include <vyre/core/name_table.hpp>
#include <vyre/egraph/constant.hpp>
#include <vyre/egraph/rewrite.hpp>

namespace vyre::egraph::detail {

class constant_table {
 public:
  /// `operators` gets the names that this adds, and must outlive it.
  explicit constant_table(name_table& operators);

  /// The operator of the leaf for `value`, which may be a new one.
  operator_id leaf_for(const constant& value);

  /// For each operator.
  [[nodiscard]] const std::vector<constant>& values() const { return values_; }
  /// For each operator, the one that a leaf has in its place; `none` for a number with no value.
  [[nodiscard]] const std::vector<operator_id>& canonical() const { return canonical_; }

  /// Gives each leaf its canonical operator.
  void rename(pattern& nodes) const;
  void rename(rewrite& source) const;

  /// For a leaf's operator that has no name, or no canonical one.
  [[noreturn]] void refuse(operator_id op) const;

 private:
  void rename(condition& source) const;

  name_table* operators_;
  std::vector<constant> values_;
  std::vector<operator_id> canonical_;
};

}  // namespace vyre::egraph::detail
