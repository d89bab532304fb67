// The columns of a table as a caller lists them, or as a header names them.
#include "io/tables/table_file.hpp"

#include <array>
#include <string>

#include <vyre/core/error.hpp>

namespace vyre::io::detail {
namespace {

/// The usual names of columns, each between spaces. Of two in one header, the earlier here counts.
namespace column_names {
constexpr std::string_view from = " from source src head subject start origin parent caller node1 ";
constexpr std::string_view to =
    " to target dst dest destination tgt tail object end child callee node2 ";
constexpr std::string_view kind =
    " kind relation rel relationship predicate property interaction type label edge ";
constexpr std::string_view label = " label labels ";
constexpr std::string_view other =
    " id index key name weight weights value cost count score length distance capacity time"
    " timestamp date note notes comment description probability confidence frequency freq rating ";
}  // namespace column_names

/// Where `name` stands in one of the lists, or `absent`. `FromNodeId` and `edge_type` are found as
/// `from` and `type`.
std::size_t rank_among(std::string_view names, std::string_view name) {
  std::string plain = lower_case(name);
  std::erase_if(plain, [](char each) { return is_blank(each) || each == '_' || each == ':'; });
  std::string_view stem = plain;
  for (const std::string_view suffix : {"id", "name", "node", "vertex", "entity"}) {
    if (stem.size() > suffix.size() && stem.ends_with(suffix)) stem.remove_suffix(suffix.size());
  }
  if (stem.size() > 4 && stem.starts_with("edge")) stem.remove_prefix(4);
  return names.find(' ' + std::string{stem} + ' ');
}

}  // namespace

edge_columns columns_named(std::span<const std::string_view> header, const row_form& form) {
  edge_columns columns{.count = header.size()};
  const std::array lists{column_names::from, column_names::to,
                         form.kind_is_label ? column_names::label : column_names::kind};
  const std::array roles{&columns.from, &columns.to, &columns.kind};
  std::array best{absent, absent, absent};
  for (std::size_t column = 0; column < header.size(); ++column) {
    const std::string_view name = header[column];
    bool usual = name.empty() || rank_among(column_names::other, name) != absent ||
                 rank_among(column_names::kind, name) != absent;
    for (std::size_t role = 0; role < roles.size(); ++role) {
      const std::size_t rank = rank_among(lists[role], name);
      usual = usual || rank != absent;
      if (rank < best[role]) *roles[role] = column;
      best[role] = std::min(best[role], rank);
    }
    columns.unknown += usual ? 0 : 1;
  }
  return columns;
}

edge_columns columns_listed(const table_file& file) {
  const row_form& form = file.form;
  const auto refuse = [&](const std::string& cause) {
    throw error{errc::invalid_argument, form.option, cause,
                "list from, to and perhaps kind in the file's order, with _ for any other column"};
  };
  const std::string_view list =
      file.options.columns.empty() ? form.usual_order : file.options.columns;
  edge_columns columns;
  for (std::size_t start = 0; start <= list.size(); ++columns.count) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    const std::string_view name = trim_blanks(list.substr(start, end - start));
    start = end + 1;
    if (name == "_" || name == "-") continue;
    const edge_columns named = columns_named({&name, 1}, form);
    if (named.unknown != 0) refuse(in_quotes(name) + " is no column's name");
    for (const auto role : {&edge_columns::from, &edge_columns::to, &edge_columns::kind}) {
      if (named.*role == absent) continue;
      if (columns.*role != absent) refuse(in_quotes(name) + " repeats a column");
      columns.*role = columns.count;
    }
  }
  if (!columns.has_ends()) refuse(in_quotes(list) + " lacks from or to");
  if (form.needs_kind && columns.kind == absent) {
    throw error{errc::invalid_argument, form.option, "it lists no relation",
                "list the file's columns in order, as in " + form.passing_over};
  }
  return columns;
}

}  // namespace vyre::io::detail
