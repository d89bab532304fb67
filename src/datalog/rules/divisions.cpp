#include "datalog/rules/divisions.hpp"

#include <algorithm>

namespace vyre::datalog::detail {
namespace {

/// `reached` is what makes a `land` or a `lor` go on to `each`.
void add_failures(const term& each, const constraint& in, std::vector<constraint> reached,
                  std::vector<std::vector<constraint>>& failures) {
  if (!each.is_partial()) return;
  const term& left = each.operands[0];
  const term& right = each.operands[1];
  const auto against_zero = [&](comparison test, const term& side) {
    return constraint{test, side, {}, in.line, none, in.type};
  };
  add_failures(left, in, reached, failures);
  if (each.op == operation::logical_and) reached.push_back(against_zero(comparison::unequal, left));
  if (each.op == operation::logical_or) reached.push_back(against_zero(comparison::equal, left));
  add_failures(right, in, reached, failures);

  if (each.op == operation::power && in.type == column_type::number) {
    reached.push_back(against_zero(comparison::equal, left));
    reached.push_back(against_zero(comparison::less, right));
  } else if (each.op == operation::divide || each.op == operation::remainder) {
    if (right.is == term::kind::number && right.value != 0) return;
    reached.push_back(against_zero(comparison::equal, right));
  } else {
    return;
  }
  failures.push_back(std::move(reached));
}

}  // namespace

std::vector<std::vector<constraint>> failures_of(const constraint& each) {
  std::vector<std::vector<constraint>> failures;
  add_failures(each.left, each, {}, failures);
  add_failures(each.right, each, {}, failures);
  return failures;
}

bool is_partial(const aggregate_scope& each) {
  return std::ranges::any_of(each.inner.constraints, &constraint::is_partial) ||
         std::ranges::any_of(each.inner.aggregates,
                             [](const aggregate_scope& own) { return is_partial(own); });
}

}  // namespace vyre::datalog::detail
