#include <vyre/egraph/detail/saturation/goals.hpp>

#include "egraph/rewrite_checks.hpp"

namespace vyre::egraph::detail {

goal_program::goal_program(span<const goal> given, std::uint32_t classes) {
  goals.reserve(given.size());
  for (const goal& each : given) {
    if (each.left >= classes) throw_no_such_class("goals", goals.size(), classes);
    require_term(each.right, element_name("goals", goals.size()));
    require_within(instructions.size() + each.right.size(), max_ids, "nodes of goals");
    goals.push_back({each.left, add_instructions(instructions, each.right, nullptr)});
  }
}

}  // namespace vyre::egraph::detail
