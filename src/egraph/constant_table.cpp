#include <vyre/egraph/detail/analysis/constant_table.hpp>

#include <algorithm>
#include <string>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/core/error.hpp>
#include <vyre/egraph/analyse.hpp>
#include <vyre/egraph/detail/analysis/folding.hpp>

namespace vyre::egraph::detail {

constant_table::constant_table(name_table& operators) : operators_{&operators} {
  for (operator_id op = 0; op < operators.size(); ++op) {
    const numeral read = numeral::of(operators[op]);
    values_.push_back(read.value);
    canonical_.push_back(read.value.exists()     ? operators.add(to_string(read.value))
                         : read.fault == nullptr ? op
                                                 : none);
  }
}

operator_id constant_table::leaf_for(const constant& value) {
  const operator_id op = operators_->add(to_string(value));
  if (op == values_.size()) {
    values_.push_back(value);
    canonical_.push_back(op);
  }
  return op;
}

void constant_table::rename(pattern& nodes) const {
  for (pattern_node& node : nodes) {
    if (node.is_variable) continue;
    if (node.symbol >= canonical_.size()) refuse(node.symbol);
    if (node.arity != 0) continue;
    if (canonical_[node.symbol] == none) refuse(node.symbol);
    node.symbol = canonical_[node.symbol];
  }
}

void constant_table::rename(condition& source) const {
  for (pattern& operand : source.operands) rename(operand);
  for (condition& part : source.parts) rename(part);
}

void constant_table::rename(rewrite& source) const {
  rename(source.left);
  rename(source.right);
  for (condition& each : source.conditions) rename(each);
}

void constant_table::refuse(operator_id op) const {
  if (op >= values_.size()) {
    throw error{errc::invalid_argument, "operators",
                "operator " + std::to_string(op) + " has no name",
                "pass the table with which the terms and the rewrites were read"};
  }
  const std::string_view name = (*operators_)[op];
  throw error{errc::limit_exceeded, "the constant " + in_quotes(name), numeral::of(name).fault,
              numeral::remedy};
}

std::vector<constant> constants_named(const name_table& operators, std::uint32_t count) {
  std::vector<constant> values(count);
  for (operator_id op = 0; op < std::min(count, operators.size()); ++op)
    values[op] = numeral::of(operators[op]).value;
  return values;
}

std::vector<operator_meanings> meanings_of(span<const fold> folds, std::uint32_t operator_count) {
  std::vector<operator_meanings> table;
  for (std::size_t index = 0; index < folds.size(); ++index) {
    const auto require = [&](bool holds, const char* cause, const char* remedy) {
      if (holds) return;
      throw error{errc::invalid_argument, element_name("folds", index), cause, remedy}.at_item(
          index);
    };
    const fold own = folds[index];
    require(own.op < operator_count, "its operator has no name",
            "add it to the table of operators");
    table.resize(std::max<std::size_t>(table.size(), own.op + 1));
    operator_meanings& known = table[own.op];
    const unsigned last = arity_of(own.meaning) - 1;
    require(!known.exists[last] || known.of[last] == own.meaning,
            "its operator has another meaning at this arity", "keep one of the two");
    known.exists[last] = true;
    known.of[last] = own.meaning;
  }
  return table;
}

}  // namespace vyre::egraph::detail
