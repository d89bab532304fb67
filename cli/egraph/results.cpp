#include "egraph/results.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/typed_text.hpp>
#include <vyre/io/term_writer.hpp>

#include "byte_size.hpp"

namespace vyre::cli {

namespace {

/// A tab, or another blank that the readers take, would start a column or a line.
std::string as_column(std::string text) {
  std::ranges::replace_if(text, io::detail::is_blank, ' ');
  return text;
}

}  // namespace

io::serialized_egraph chosen_nodes(const io::serialized_egraph& given, const best_terms& best) {
  io::serialized_egraph chosen{best.dag, given.operators};
  for (const std::uint32_t node : best.sources) {
    const egraph::class_id old_class = given.graph.classes[node];
    const egraph::class_id new_class = chosen.class_ids.add(given.class_ids[old_class]);
    chosen.node_ids.add(given.node_ids[node]);
    chosen.costs.push_back(given.costs[node]);
    chosen.subsumed.push_back(given.subsumed[node]);
    if (const auto data = given.class_data.find(old_class); data != given.class_data.end()) {
      chosen.class_data[new_class] = data->second;
    }
  }
  return chosen;
}

std::string size_lines(egraph_size size) {
  return fmt::format("classes\t{}\nnodes\t{}\n", size.classes, size.nodes);
}

std::string cost_lines(const best_terms& best) {
  return fmt::format("tree_cost\t{:.15g}\ndag_cost\t{:.15g}\n", best.tree_cost, best.dag_cost);
}

std::string goal_line(const vyre::detail::held_goal& goal) {
  return fmt::format("goal\t{}\t{}\n", goal.is_proved ? "proved" : "unproved",
                     as_column(goal.stated.text));
}

std::string step_lines(std::span<const vyre::detail::spelled_step> steps) {
  std::string lines;
  for (const auto& [rule, term] : steps)
    lines += fmt::format("step\t{}\t{}\n", as_column(rule), term);
  return lines;
}

std::string best_lines(const best_terms& best, const io::name_table& operators) {
  constexpr std::uint64_t most_bytes = io::term_writer::default_max_bytes;
  io::term_writer writer{best.dag, best.dag.classes, operators};
  std::uint64_t bytes = 0;
  for (const egraph::class_id root : best.dag.roots) {
    bytes += writer.length(root);
    if (bytes <= most_bytes) continue;
    throw error{errc::limit_exceeded, "",
                fmt::format("the best terms share {} nodes, but as text they take more than {}",
                            best.dag.nodes(), format_byte_size(most_bytes)),
                "write them as a DAG, with vyre egraph extract -o OUT.json and no --best"};
  }
  std::string lines;
  for (std::size_t index = 0; index < best.root_costs.size(); ++index) {
    lines += fmt::format("best\t{:.15g}\t", best.root_costs[index]);
    lines.append(writer.text(best.dag.roots[index])).append("\n");
  }
  return lines;
}

}  // namespace vyre::cli
