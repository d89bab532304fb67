// What `vyre egraph` prints, and the nodes that an extraction writes.
#pragma once

#include <span>
#include <string>

#include <vyre/io/serialized_egraph.hpp>
#include <vyre/runtime/detail/held_egraph.hpp>

namespace vyre::cli {

using vyre::detail::best_terms, vyre::detail::egraph_size;

/// The nodes of `given` that an extraction chose, under their own ids.
io::serialized_egraph chosen_nodes(const io::serialized_egraph& given, const best_terms& best);

std::string size_lines(egraph_size size);
std::string cost_lines(const best_terms& best);

std::string goal_line(const vyre::detail::held_goal& goal);
std::string step_lines(std::span<const vyre::detail::spelled_step> steps);

/// Throws errc::limit_exceeded if the terms are too long, before it has made any.
std::string best_lines(const best_terms& best, const io::name_table& operators);

}  // namespace vyre::cli
