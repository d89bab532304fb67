// From a rule's code to its choice graph, on the host.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/scan/detail/tables/choice_graph.hpp>

namespace vyre::scan::detail::perl {

struct graph_image {
  choice_graph graph;  ///< Less its arrays.
  std::vector<graph_node> nodes;
  std::vector<std::uint32_t> assertions;
  std::vector<std::uint32_t> lookahead_numbers;
};

[[nodiscard]] graph_image build_graph(const compiled_code& code, const rule_code& rule);

}  // namespace vyre::scan::detail::perl
