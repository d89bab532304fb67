// Finds the columns to which every row of a table is held, from its header or its first row.
#include "io/tables/table_layout.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "io/tables/field_values.hpp"

namespace vyre::io::detail {
namespace {

class layout_finder : table_layout {
 public:
  layout_finder(const table_file& file, const table_top& top)
      : table_layout{find_header(file, top), columns_listed(file)}, file_{file}, form_{file.form} {}

  table_layout find() && {
    if (in_comment && file_.options.columns.empty()) follow(*in_comment);
    if (header && header->number == first_line()) read_header();
    fit_to_first_row();
    return std::move(*this);
  }

 private:
  void read_header() {
    const field_splitter first = split(rows[0]);
    if (lacks_field) names.emplace_back();
    names.insert(names.end(), first.fields().begin(), first.fields().end());
    if (!file_.options.columns.empty()) return;
    if (numbers_rows) columns.shift();
    const auto heading = as_header(rows[0].text, syntax.separator, form_);
    edge_columns named = heading ? heading->columns : columns;
    if (heading && lacks_field) named.shift();
    if (!heading && form_.kind_is_label) named.kind = find_label();
    if (!heading && !form_.needs_kind && is_other_column(named.kind)) named.kind = absent;
    follow(named);
    if (form_.kind_is_label && columns.kind == absent) refuse_unnamed_label();
  }

  /// Passing over a column of labels would make positives of the negatives.
  void refuse_unnamed_label() const {
    for (std::size_t column = 0; const auto meaning = meaning_of(column); ++column) {
      const std::vector<std::string> values = values_in(column);
      if (columns.uses(column) || meaning->unknown == 0 || values.empty()) continue;
      if (std::ranges::all_of(values,
                              [](const auto& each) { return label_in(each).has_value(); })) {
        file_.refuse(first_line(), "the column " + in_quotes(names[column]) + " could hold labels",
                     "name it label, or list the columns with " + form_.option +
                         ", as in head,tail,label or head,tail,_");
      }
    }
  }

  /// Of the first rows under the header.
  [[nodiscard]] std::vector<std::string> values_in(std::size_t column) const {
    std::vector<std::string> values;
    for (const typed_line& line : rows.subspan(1)) {
      const field_splitter row = split(line);
      if (column < row.filled()) values.emplace_back(row.fields()[column]);
    }
    return values;
  }

  [[nodiscard]] std::optional<edge_columns> meaning_of(std::size_t column) const {
    if (column >= names.size()) return std::nullopt;
    const std::string_view name = names[column];
    return columns_named({&name, 1}, form_);
  }

  [[nodiscard]] std::size_t find_label() const {
    for (std::size_t column = columns.count; const auto meaning = meaning_of(column); ++column) {
      if (meaning->kind != absent) return column;
    }
    return absent;
  }

  /// Whether the column has a usual name that is no kind's, such as weight, or holds measures.
  [[nodiscard]] bool is_other_column(std::size_t column) const {
    const std::optional<edge_columns> meaning = meaning_of(column);
    if (!meaning || meaning->kind != absent || names[column].empty()) return false;
    if (meaning->unknown == 0) return true;
    const std::string name = lower_case(names[column]);
    const std::vector<std::string> values = values_in(column);
    return !form_.needs_kind && std::ranges::all_of(values, is_number) &&
           (std::ranges::any_of(values, is_fraction) || name.find("weight") != absent ||
            name.find("score") != absent);
  }

  /// A header that names no kind leaves it in its usual column, if the ends are in theirs and the
  /// column is not named as something else.
  void follow(edge_columns named) {
    const edge_columns& usual = columns;
    if (named.kind == absent && named.from == usual.from && named.to == usual.to &&
        usual.kind < names.size() && !is_other_column(usual.kind)) {
      named.kind = usual.kind;
    }
    columns = named;
    if (form_.needs_kind && named.kind == absent) {
      file_.refuse(header.value_or(rows[0]).number, "this header names no relation",
                   "add that column, or give " + form_.option);
    }
  }

  /// A kind that comes after both ends is optional, unless the form needs it.
  void fit_to_first_row() {
    const field_splitter first = split(rows[0]);
    const std::size_t width = std::max(first.fields().size(), names.size());
    const bool needs_kind = form_.needs_kind || (form_.kind_is_label && columns.kind != absent);
    kind_is_optional = !needs_kind && columns.kind > columns.last_end();
    least_fields = std::max(columns.last_end(), needs_kind ? columns.kind : 0) + 1;
    if (kind_is_optional && columns.kind >= width) {
      columns.count = std::min(columns.count, columns.kind);
      columns.kind = absent;
    }
    // A separator at the end of the first row alone must not make the others too short.
    const std::size_t filled = first.filled() + width - first.fields().size();
    kind_may_lack = kind_is_optional && columns.kind >= filled;
    if (header || form_.allows_more) columns.count = std::max(columns.count, width);
  }

  const table_file& file_;
  const row_form& form_;
};

}  // namespace

table_layout find_layout(const table_file& file, const table_top& top) {
  return layout_finder{file, top}.find();
}

}  // namespace vyre::io::detail
