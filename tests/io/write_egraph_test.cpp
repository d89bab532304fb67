// What the writers and `after_closure` refuse. The command's tests cover what they produce.
#include <gtest/gtest.h>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/io/read_egraph.hpp>
#include <vyre/io/term_writer.hpp>
#include <vyre/io/write_egraph.hpp>

#include "support/errors.hpp"

namespace vyre::io {
namespace {

/// Class 1 holds an operator over class 0, which holds the same one as a leaf.
serialized_egraph two_nodes(std::string_view name) {
  serialized_egraph file{{2, {0, 1}, {0, 0}, {0, 0, 1}, {0}, {1}}, {}};
  file.operators.add(name);
  return file;
}

std::string as_json(const serialized_egraph& file) {
  std::string text;
  write_egraph_json(file, [&](std::string_view more) { text += more; });
  return text;
}

TEST(write_egraph, refuses_what_the_format_cannot_hold) {
  serialized_egraph file = two_nodes("\xE9");
  const auto write = [&] { return as_json(file); };
  EXPECT_TRUE(test::throws(errc::invalid_argument, "not valid UTF-8", write));
  file = two_nodes("f");
  EXPECT_NE(write().find(R"("1": {"op": "f", "children": ["0"], "eclass": "1")"),
            std::string::npos);
  file.costs = {-2, std::numeric_limits<double>::infinity()};
  EXPECT_EQ(parse_egraph(write(), "f").costs, file.costs);
  file.costs[1] = -file.costs[1];
  EXPECT_TRUE(test::throws(errc::invalid_argument, "node 1: its cost", write));
  file.graph.classes[0] = 1;
  EXPECT_TRUE(test::throws(errc::invalid_argument, "class 0: it is a child", write));
}

TEST(write_egraph, escapes_the_controls_of_latin1_too) {
  const std::string name = "a\x1B\xC2\x9B\\";
  EXPECT_EQ(detail::spelled_atom("a\xC2\x9B"), R"("a\xc2\x9b")");
  EXPECT_EQ(detail::spelled_atom(name), R"("a\x1b\xc2\x9b\\")");
  std::string drawing;
  write_egraph_graphviz(two_nodes(name), [&](std::string_view text) { drawing += text; });
  EXPECT_NE(drawing.find(R"("a\\x1b\\xc2\\x9b\\")"), std::string::npos);
}

TEST(after_closure, refuses_the_maps_of_another_graph) {
  using map = std::vector<std::uint32_t>;
  const serialized_egraph file = two_nodes("f");
  for (const map& nodes : {map{0}, map{0, 0}, map{0, 2}}) {
    EXPECT_TRUE(test::throws(errc::invalid_argument, "node_map",
                             [&] { return after_closure(file, file.graph, map{0, 1}, nodes); }));
  }
}

}  // namespace
}  // namespace vyre::io
