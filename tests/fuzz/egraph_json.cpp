// One part: egraph-serialize JSON. What is read must be a whole e-graph, and come back once
// written.
#include <cstdint>
#include <string>
#include <string_view>

#include <vyre/io/read_egraph.hpp>
#include <vyre/io/write_egraph.hpp>

#include "harness.hpp"

namespace vyre::fuzz {
namespace {

void check_shape(const io::serialized_egraph& read) {
  const io::host_egraph& graph = read.graph;
  const std::uint32_t nodes = graph.nodes();
  require(graph.operators.size() == nodes && graph.child_offsets.size() == nodes + 1);
  require(read.node_ids.size() == nodes && read.class_ids.size() == graph.class_count);
  require(read.costs.size() == nodes && read.subsumed.size() == nodes);
  require(graph.child_offsets.back() == graph.children.size());
  require(read.root_positions.size() == graph.roots.size());
  for (const auto* classes : {&graph.classes, &graph.children, &graph.roots}) {
    for (const egraph::class_id id : *classes) require(id < graph.class_count);
  }
  for (const egraph::operator_id id : graph.operators) require(id < read.operators.size());
}

std::string rewritten(const std::string& text) {
  const io::serialized_egraph read = io::parse_egraph(text, file);
  check_shape(read);
  std::string json;
  accepted([&] { io::write_egraph_json(read, [&](std::string_view piece) { json += piece; }); });
  return json;
}

}  // namespace

bool test_input(std::string_view input) {
  std::string json;
  try {
    json = rewritten(std::string{input});
  } catch (const error& refusal) {
    check_message_on_line(refusal.what(), input);
    return true;
  }
  require_equal(rewritten(json), json);
  return true;
}

}  // namespace vyre::fuzz
