#include "scan/perl/code/graph_size.hpp"

#include <algorithm>
#include <vector>

#include <vyre/regex/limits.hpp>

namespace vyre::scan::detail::perl {
namespace {

/// The backtracker decides a lookbehind at each offset, so that must be quick on any text.
bool is_quick(std::uint32_t enter, std::span<const instruction> code) {
  constexpr std::uint64_t too_many = regex::limits::backtracking_steps / 8;
  const std::uint32_t end = code[enter].target;
  std::vector<std::uint64_t> steps(end - enter + 1);
  const auto from = [&](std::uint32_t at) -> std::uint64_t& { return steps[at - enter]; };
  for (std::uint32_t at = end; at-- > enter;) {
    const instruction& own = code[at];
    std::uint64_t most = from(at + 1);
    if (own.code == opcode::leave) most = 0;
    if (own.code == opcode::jump) most = from(own.target);
    if (own.code == opcode::back) most += own.operand;
    if (own.code == opcode::run) most = (most + 2) * (own.target - own.least + 1ULL) + own.least;
    if (own.code == opcode::branch || own.code == opcode::enter)
      most += own.target > at ? from(own.target) + 1 : too_many;
    from(at) = std::min(most + 1, too_many);
  }
  return from(enter) < too_many;
}

}  // namespace

std::uint32_t graph_size(const rule_code& rule, std::span<const instruction> code) {
  std::uint64_t nodes = 0;
  std::uint64_t loops = 0;  // Those around here whose rounds may be empty.
  std::uint32_t scopes = 0;
  for (std::uint32_t at = rule.entry; at <= rule.exit; ++at) {
    const instruction& own = code[at];
    if (own.code == opcode::backreference) return 0;
    if (own.code == opcode::save && own.operand >= 2 * rule.groups) ++loops;
    if (own.code == opcode::leave_if_empty) --loops;
    if (own.code == opcode::leave) --scopes;
    if (own.code == opcode::enter) {
      if (++scopes == UINT8_MAX) return 0;  // A level is a byte.
      if (looks_behind(scope{own.mode}) && !is_quick(at, code)) return 0;
    }
    nodes += 1 + loops;
    if (own.code == opcode::run)
      nodes += own.target == instruction::unbounded ? own.least : own.target;
  }
  return nodes <= regex::limits::rule_nodes ? static_cast<std::uint32_t>(nodes) : 0;
}

}  // namespace vyre::scan::detail::perl
