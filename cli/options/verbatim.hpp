// CLI11 splits an operand such as `[a,b]` into a list, gives `++` and `{}` meanings of its own, and
// leaves a subcommand at a `--` that follows an operand. Paths and patterns must arrive as typed,
// so those that are at risk get a mark in front, which the options that take them remove.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace vyre::cli {

inline constexpr char verbatim_mark = '\x01';

/// In reverse, as CLI11 wants them.
std::vector<std::string> mark_verbatim(std::span<const char* const> arguments);

std::string unmarked(const std::string& argument);

}  // namespace vyre::cli
