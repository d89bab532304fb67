#include "egraph/rewrite_checks.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/core/error.hpp>
#include <vyre/egraph/detail/binding.hpp>

namespace vyre::egraph::detail {
namespace {

bool is_tree(const pattern& nodes) {
  std::uint64_t missing = 1;
  for (const pattern_node& node : nodes) {
    if (missing == 0 || (node.is_variable && node.arity != 0)) return false;
    missing += std::uint64_t{node.arity} - 1;
  }
  return missing == 0;
}

class form_check {
 public:
  form_check(const rewrite& source, std::size_t index) : source_{source} {
    require(index != 0 || !source.is_reverse, "it is the reverse of no rewrite",
            "put it after the one that it reverses");
    check(source.left);
    check(source.right);
    for (const condition& each : source.conditions) check(each);

    const std::vector<bool> bound = bound_variables(source);
    const auto require_bound = [&](const pattern_node& node) {
      if (!node.is_variable || bound[node.symbol]) return;
      require(false, "the left side does not bind " + in_quotes(source.variables[node.symbol]),
              "use it on the left, bind it by an equality, or drop it");
    };
    std::ranges::for_each(source.right, require_bound);
    for (const condition& each : source.conditions) for_each_node(each, require_bound);
  }

  std::uint32_t operator_count = 0;

 private:
  void require(bool holds, const std::string& cause, const char* remedy,
               errc code = errc::invalid_argument) const {
    if (!holds) throw error{code, "rewrite " + in_quotes(source_.name), cause, remedy};
  }

  void check(const pattern& nodes) {
    require(
        nodes.size() <= max_pattern_size,
        "a pattern has more than " + std::to_string(max_pattern_size) + " operators and variables",
        "split the rewrite", errc::limit_exceeded);
    for (const pattern_node& node : nodes) {
      require(node.symbol < (node.is_variable ? source_.variables.size() : max_ids),
              "symbol " + std::to_string(node.symbol) + " is out of range",
              "name every variable in `variables`, and keep operators below 2^31 - 1");
      if (!node.is_variable) operator_count = std::max(operator_count, node.symbol + 1);
    }
    require(is_tree(nodes), "a pattern is not one tree",
            "list each node before its children, and give variables none");
  }

  void check(const condition& each) {
    ++conditions_size_;
    for (const pattern& operand : each.operands) conditions_size_ += operand.size();
    require(conditions_size_ <= max_conditions_size,
            "its conditions have more than " + std::to_string(max_conditions_size) + " parts",
            "split the rewrite", errc::limit_exceeded);
    require(has_its_operands(each), "a condition has the wrong operands or parts",
            "give each kind what <vyre/egraph/rewrite.hpp> lists");
    for (const pattern& operand : each.operands) check(operand);
    for (const condition& part : each.parts) check(part);
  }

  static bool has_its_operands(const condition& each) {
    using enum condition::kind;
    if (each.test == negation) return each.operands.empty() && each.parts.size() == 1;
    if (each.test == any) return each.operands.empty();
    const bool compares = each.test == less || each.test == at_most;
    return each.parts.empty() && each.operands.size() == (compares || each.test == equal ? 2 : 1) &&
           (!compares || (each.operands[0].size() == 1 && each.operands[1].size() == 1));
  }

  const rewrite& source_;
  std::size_t conditions_size_ = 0;
};

}  // namespace

std::vector<bool> bound_variables(const rewrite& source) {
  std::vector<bool> bound(source.variables.size());
  bool has_grown = true;
  const auto bind = [&](const pattern_node& node) {
    if (node.is_variable && !bound[node.symbol]) bound[node.symbol] = has_grown = true;
  };
  const auto has_class = [&](const pattern& operand) {
    return !operand[0].is_variable || bound[operand[0].symbol];
  };
  std::ranges::for_each(source.left, bind);
  while (std::exchange(has_grown, false)) {
    for (const condition& each : source.conditions) {
      if (each.test == condition::kind::equal && std::ranges::any_of(each.operands, has_class))
        for_each_node(each, bind);
    }
  }
  return bound;
}

std::uint32_t require_sound_form(const rewrite& source, std::size_t index) {
  return form_check{source, index}.operator_count;
}

void require_term(const term& nodes, const std::string& place) {
  if (is_tree(nodes) && std::ranges::none_of(nodes, &pattern_node::is_variable)) return;
  throw error{errc::invalid_argument, place, "a term is not one tree of operators",
              "list each node before its children, and use no variable"};
}

}  // namespace vyre::egraph::detail
