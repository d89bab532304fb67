// What the targets for edge lists, matrices and triples share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <vyre/io/detail/encoding.hpp>
#include <vyre/io/edge_list.hpp>
#include <vyre/io/table_options.hpp>

#include "harness.hpp"

namespace vyre::fuzz {

/// Takes two parts. One is `H` or `N` for a header or none, a separator, and `C` or `D` for # as a
/// comment or as data; the next the columns.
inline io::table_options take_table_options(std::string_view& input) {
  const std::string_view switches = take_part(input);
  io::table_options options{.columns = std::string{take_part(input)}};
  if (switches.starts_with('H') || switches.starts_with('N')) options.header = switches[0] == 'H';
  if (switches.size() > 1 && io::detail::is_ascii(switches[1])) options.separator = switches[1];
  if (switches.size() > 2) options.comments = switches[2] == 'C';
  return options;
}

/// N-Triples may hold NUL only in UTF-8, so such a text has no equal in UTF-16.
inline bool has_nul_in_ntriples(std::string_view input) {
  return input.find('\0') != std::string_view::npos && input.find('<') != std::string_view::npos;
}

inline std::string csv_field(std::string_view name) {
  std::string field{'"'};
  for (const char each : name) field.append(each == '"' ? 2 : 1, each);
  return field + '"';
}

/// Rows of `from,to` or `from,to,kind`.
inline std::string as_csv(const io::edge_list& edges) {
  std::string text;
  for (std::size_t edge = 0; edge < edges.sources.size(); ++edge) {
    text += csv_field(edges.name_of(edges.sources[edge])) + ',';
    text += csv_field(edges.name_of(edges.targets[edge]));
    if (!edges.kinds.empty()) text += ',' + csv_field(edges.kind_names[edges.kinds[edge]]);
    text += '\n';
  }
  return text;
}

/// Holds ids to the order of first appearance, and each name to its id.
class first_appearances {
 public:
  explicit first_appearances(const io::name_table& names) : names_{&names} {}

  void see(std::uint32_t id) {
    require(id <= seen_ && id < names_->size());
    if (id == seen_) require(names_->find((*names_)[seen_++]) == id);
  }

  [[nodiscard]] bool saw_all() const { return seen_ == names_->size(); }

 private:
  const io::name_table* names_;
  std::uint32_t seen_ = 0;
};

/// For what was read from `text` as a table.
inline void check_named_edges(const io::edge_list& edges, std::string_view text) {
  require(edges.nodes == edges.node_names.size() && edges.targets.size() == edges.sources.size());
  require(edges.kinds.size() == (edges.kind_names.empty() ? 0 : edges.sources.size()));
  require(!edges.node_names.find(""));
  first_appearances nodes{edges.node_names};
  first_appearances kinds{edges.kind_names};
  for (std::size_t edge = 0; edge < edges.sources.size(); ++edge) {
    nodes.see(edges.sources[edge]);
    nodes.see(edges.targets[edge]);
  }
  for (const std::uint32_t kind : edges.kinds) kinds.see(kind);
  require(nodes.saw_all() && kinds.saw_all());
  for (const std::string& warning : edges.warnings) check_message_on_line(warning, text);
}

/// For what was read as Matrix Market.
inline void check_numbered_edges(const io::edge_list& edges) {
  require(edges.node_names.empty() && edges.kinds.empty());
  require(edges.targets.size() == edges.sources.size());
  for (std::size_t edge = 0; edge < edges.sources.size(); ++edge) {
    require(std::max(edges.sources[edge], edges.targets[edge]) < edges.nodes);
    require(edges.node_named(edges.name_of(edges.sources[edge])) == edges.sources[edge]);
  }
}

}  // namespace vyre::fuzz
