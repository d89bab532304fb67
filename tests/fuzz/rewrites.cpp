// Parts: rewrites, and terms. Saturation must take every rewrite that was read, and both must come
// back from their spelling.
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/egraph/detail/saturation/program.hpp>
#include <vyre/io/read_rewrites.hpp>
#include <vyre/io/term_writer.hpp>

#include "harness.hpp"

namespace vyre::fuzz {
namespace {

/// Every operator heads a list, so that none is taken for an arrow or for a pattern in quotes.
std::string take_subtree(std::span<const egraph::pattern_node>& nodes,
                         const egraph::rewrite& rewrite, const io::name_table& operators) {
  const egraph::pattern_node node = nodes.front();
  nodes = nodes.subspan(1);
  if (node.is_variable) return rewrite.variables.at(node.symbol);
  require(node.symbol < operators.size());
  std::string text = '(' + io::detail::spelled_atom(operators[node.symbol]);
  for (std::uint32_t child = 0; child < node.arity; ++child) {
    text += ' ' + take_subtree(nodes, rewrite, operators);
  }
  return text + ')';
}

std::string respelled_rewrites(const std::string& text) {
  io::name_table operators;
  const std::vector<egraph::rewrite> rewrites = io::parse_rewrites(text, file, operators);
  const auto program = accepted([&] { return egraph::detail::program{rewrites, false}; });
  require(program.rules.size() == rewrites.size() && program.operator_count == operators.size());
  std::string spelled;
  for (const egraph::rewrite& rewrite : rewrites) {
    std::span left{rewrite.left};
    std::span right{rewrite.right};
    spelled += ' ' + rewrite.name + ": " + take_subtree(left, rewrite, operators) + " => ";
    spelled += take_subtree(right, rewrite, operators) + '\n';
  }
  return spelled;
}

std::string respelled_terms(const std::string& text) {
  io::name_table operators;
  const io::host_egraph graph = io::parse_terms(text, file, operators);
  std::vector<egraph::row_id> chosen(graph.class_count);
  std::iota(chosen.begin(), chosen.end(), 0U);
  require(graph.classes == chosen && graph.child_offsets.size() == chosen.size() + 1);
  require(graph.children.size() + graph.roots.size() == graph.nodes());
  io::term_writer writer{graph, chosen, operators};
  std::string spelled;
  for (const egraph::class_id root : graph.roots) {
    const std::string term = accepted([&] { return writer.text(root); });
    require(term.size() == writer.length(root), term);
    spelled += term + '\n';
  }
  return spelled;
}

void check_round_trip(std::string_view part, std::string (*respelled)(const std::string&)) {
  check_reader(part, [&](const std::string& text) {
    std::string spelled = respelled(text);
    require_equal(accepted([&] { return respelled(spelled); }), spelled);
    return spelled;
  });
}

}  // namespace

bool test_input(std::string_view input) {
  check_round_trip(take_part(input), respelled_rewrites);
  check_round_trip(input, respelled_terms);
  return true;
}

}  // namespace vyre::fuzz
