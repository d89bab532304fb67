// The entry points for graphs, facts and examples, and the choice of a file's format.
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/io/detail/file_source.hpp>
#include <vyre/io/detail/typed_text.hpp>
#include <vyre/io/read_graph.hpp>
#include <vyre/io/read_triples.hpp>

#include "io/tables/edge_builder.hpp"
#include "io/tables/formats.hpp"

namespace vyre::io {
namespace detail {
namespace {

/// Whether the name ends in `extension`, in any case, or in that and a compression's.
bool has_extension(std::string_view name, std::string_view extension) {
  const std::string lower = lower_case(name);
  std::string_view stem = lower;
  stem.remove_suffix(stem.ends_with(".zstd") ? 5 : compression_extension(stem).size());
  return stem.ends_with(extension);
}

typed_text text_of(std::string contents, std::string_view name) {
  if (starts_as_ntriples(line_cursor{contents})) escape_nul_bytes(contents);
  return {std::move(contents), name};
}

/// Examples, which are the rows that may have labels, are never reversed.
edge_list read_named_edges(const table_file& file, const name_table& known = {}) {
  const auto with_reverses = [&](edge_list edges, bool says_undirected) {
    if (!file.form.kind_is_label && file.options.undirected.value_or(says_undirected))
      add_reverses(edges);
    return edges;
  };
  const bool is_table = file.options.separator && !file.options.columns.empty();
  if (!is_table && (has_extension(file.name, ".nt") || starts_as_ntriples(file.text.lines()))) {
    return with_reverses(read_ntriples(file), false);
  }
  const table_top top{file};
  const bool is_guessed = !top.rows.empty() && !top.separator && file.options.columns.empty();
  if (is_guessed) refuse_other_formats(file, top);
  const bool has_arrows = is_guessed && !file.form.needs_kind && is_arrow_list(file, top);
  return with_reverses(has_arrows ? read_arrow_list(file, top) : read_edge_table(file, top, known),
                       top.says_undirected);
}

}  // namespace
}  // namespace detail

edge_list parse_graph(std::string contents, std::string_view name, const table_options& options) {
  const detail::row_form form{.usual_order = "from,to,kind",
                              .noun = "an edge",
                              .end_noun = "a node",
                              .passing_over = "from,to,_",
                              .allows_more = true};
  const detail::typed_text text = detail::text_of(std::move(contents), name);
  const detail::table_file file{text, name, options, form};
  if (detail::line_cursor lines = file.text.lines(); detail::find_matrix_banner(lines)) {
    return detail::read_matrix_market(file, lines);
  }
  // As an edge list, its size line would pass for an edge, and its symmetry be lost.
  if (detail::has_extension(name, ".mtx")) {
    file.refuse(1, "the Matrix Market banner is missing",
                "start with a line like '%%MatrixMarket matrix coordinate pattern general', or "
                "rename the file if it is an edge list");
  }
  return detail::read_named_edges(file);
}

edge_list parse_triples(std::string contents, std::string_view name, const table_options& options) {
  const detail::row_form form{.usual_order = "head,relation,tail",
                              .noun = "a fact",
                              .passing_over = "head,relation,tail,_",
                              .needs_kind = true};
  const detail::typed_text text = detail::text_of(std::move(contents), name);
  return detail::read_named_edges({text, name, options, form});
}

pair_list parse_pairs(std::string contents, std::string_view name, const name_table& entities,
                      const table_options& options) {
  const detail::row_form form{.usual_order = "head,tail",
                              .noun = "an example",
                              .option = "--example-columns",
                              .passing_over = "head,_,tail or head,tail,label",
                              .kind_is_label = true};
  const detail::typed_text text = detail::text_of(std::move(contents), name);
  edge_list rows = detail::read_named_edges({text, name, options, form}, entities);
  std::vector<std::uint32_t> entity_of(rows.nodes);
  for (std::uint32_t node = 0; node < rows.nodes; ++node) {
    entity_of[node] = entities.find(rows.node_names[node]).value_or(pair_list::unknown);
  }
  for (std::uint32_t& head : rows.sources) head = entity_of[head];
  for (std::uint32_t& tail : rows.targets) tail = entity_of[tail];
  pair_list pairs{std::move(rows.sources), std::move(rows.targets), std::move(rows.warnings)};
  for (const std::uint32_t kind : rows.kinds) pairs.labels.push_back(rows.kind_names[kind] == "1");
  return pairs;
}

}  // namespace vyre::io
