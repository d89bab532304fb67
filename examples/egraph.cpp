// Simplifies a term: saturates its e-graph under some rewrites, and extracts the smallest term.
#include <iostream>

#include <vyre/egraph.hpp>
#include <vyre/io/fetch_terms.hpp>
#include <vyre/io/read_rewrites.hpp>
#include <vyre/io/term_writer.hpp>

#include "backend.hpp"

int main() try {
  namespace egraph = vyre::egraph;
  namespace io = vyre::io;
  io::name_table operators;
  const auto term = io::parse_terms("(+ (* x y) (* (+ z 0) x))", "the term", operators);
  const auto rewrites = io::parse_rewrites(R"(
      commute:  (* ?a ?b) => (* ?b ?a)
      add-zero: (+ ?a 0) => ?a
      factor:   (+ (* ?a ?b) (* ?a ?c)) => (* ?a (+ ?b ?c)))",
                                           "the rewrites", operators);

  const example_backend backend;
  const auto loaded = io::load_egraph(backend, term);
  const auto result = egraph::saturate(backend, loaded.graph.view(), rewrites, {.iterations = 10});
  const egraph::image_view graph = result.graph.view();
  std::cout << to_string(result.stop) << ", with " << graph.rows() << " nodes in "
            << graph.class_count() << " classes\n";

  // Saturation numbers the classes anew, and its map says what became of the root.
  const auto root = result.class_map.view().subspan(term.roots[0], 1);
  const auto best = egraph::extract(backend, graph, root);
  const auto chosen = io::fetch_terms(backend, graph, best, vyre::to_host(backend, root));
  std::cout << io::term_writer{chosen, chosen.classes, operators}.text(chosen.roots[0]) << " costs "
            << best.tree_cost << '\n';
} catch (const vyre::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
