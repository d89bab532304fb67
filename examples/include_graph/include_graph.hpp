// One pipeline on the device: text, tokens, a graph of files and includes, and the files that a
// change to a header reaches. Only the text goes up, and only counts and the answer come back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <vyre/graph.hpp>
#include <vyre/scan.hpp>

#include "collect.hpp"
#include "facts.hpp"
#include "source_tree.hpp"
#include "tokens.hpp"

namespace includes {

struct include_graph {
  vyre::graph::fact_graph<node_kind, edge_kind> facts;
  std::uint64_t files = 0;
  std::uint64_t tokens = 0;
  std::uint64_t directives = 0;
  std::uint64_t resolved = 0;  ///< The directives that name a file of the tree.
};

/// `lexer` is made from `token_rules()`, and serves any number of trees.
template <vyre::backend Backend>
include_graph build_graph(const Backend& backend, vyre::scan::lexer<Backend>& lexer,
                          const source_tree& tree) {
  auto text = vyre::to_device(backend, tree.text());
  text = collect<char>(backend, text.size(), splice_lines{text});

  const auto tokens = lexer.tokenize(text);
  const auto labels = collect<name_range>(backend, tokens.size(), find_labels{tokens});
  const auto directives =
      collect<name_range>(backend, tokens.size(), find_directives{text, tokens});
  const auto roots = labels.view().first(tree.roots());
  const auto files = labels.view().subspan(tree.roots());

  const auto nodes =
      collect<node>(backend, files.size() + directives.size(), make_nodes{files, directives});
  const auto edges =
      collect<edge>(backend, directives.size(), make_edges{text, roots, files, directives});
  const vyre::span payload{reinterpret_cast<const std::byte*>(text.data()), text.size()};
  return {.facts = vyre::graph::fact_graph<node_kind, edge_kind>::from_device(
              backend, {nodes, edges, payload}),
          .files = files.size(),
          .tokens = tokens.size(),
          .directives = directives.size(),
          .resolved = edges.size() - directives.size()};
}

/// A file that a change reaches, and the next on its shortest path to the header. Of several such,
/// that is the one that the file includes first.
struct reached_file {
  std::uint32_t file;
  std::uint32_t through;
};

/// A stage over the files, whose ids are the least and so are also their indices in the graph.
struct list_reached {
  vyre::span<const vyre::graph::node_id> parents;

  template <class Emit>
  VYRE_HOST_DEVICE void operator()(std::uint64_t file, Emit emit) const {
    const vyre::graph::node_id directive = parents[file];
    if (directive != vyre::graph::no_node)
      emit(reached_file{static_cast<std::uint32_t>(file), parents[directive]});
  }
};

/// The other files that include `header`, directly or not, by ascending number.
template <vyre::backend Backend>
std::vector<reached_file> reached_by_change(const Backend& backend, const include_graph& graph,
                                            std::uint32_t header) {
  vyre::graph::searcher searcher{backend, graph.facts.view().graph};
  const auto found =
      searcher.search_with_parents(header, {.direction = vyre::graph::direction::backward});
  return vyre::to_host(backend,
                       collect<reached_file>(backend, graph.files, list_reached{found.parents}));
}

}  // namespace includes
