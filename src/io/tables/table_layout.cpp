#include "io/tables/table_layout.hpp"

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>

#include <vyre/core/detail/spelling.hpp>

#include "io/tables/field_values.hpp"
#include "io/tables/table_header.hpp"

namespace vyre::io::detail {
namespace {

class layout_finder {
 public:
  layout_finder(const table_file& file, const table_top& top)
      : file_{file}, form_{file.form}, found_{find_header(file, top)}, rows_{found_.rows} {}

  table_layout find() && {
    layout_.syntax = found_.syntax;
    layout_.columns = columns_listed(file_);
    layout_.first_line = rows_[0].number;
    layout_.header = found_.header;
    layout_.header_may_repeat = found_.may_repeat;
    if (found_.in_comment && file_.options.columns.empty()) follow(*found_.in_comment);
    if (found_.header && found_.header->number == rows_[0].number) read_header();
    fit_to_first_row();
    return std::move(layout_);
  }

 private:
  void read_header() {
    const field_splitter first{layout_.syntax, rows_[0].text};
    if (found_.lacks_field) layout_.names.emplace_back();
    layout_.names.insert(layout_.names.end(), first.fields().begin(), first.fields().end());
    if (!file_.options.columns.empty()) return;
    if (found_.numbers_rows) layout_.columns.shift();
    const auto header = as_header(rows_[0].text, layout_.syntax.separator, form_);
    edge_columns named = header ? header->columns : layout_.columns;
    if (header && found_.lacks_field) named.shift();
    if (!header && form_.kind_is_label) named.kind = find_label();
    if (!header && !form_.needs_kind && is_other_column(named.kind)) named.kind = absent;
    follow(named);
    if (form_.kind_is_label && layout_.columns.kind == absent) refuse_unnamed_label();
  }

  /// Passing over a column of labels would make positives of the negatives.
  void refuse_unnamed_label() const {
    for (std::size_t column = 0; const auto meaning = meaning_of(column); ++column) {
      const std::vector<std::string> values = values_in(column);
      if (layout_.columns.uses(column) || meaning->unknown == 0 || values.empty()) continue;
      if (std::ranges::all_of(values,
                              [](const auto& each) { return label_in(each).has_value(); })) {
        file_.refuse(
            rows_[0].number,
            "the column " + vyre::detail::in_quotes(layout_.names[column]) + " could hold labels",
            "name it label, or list the columns with " + form_.option +
                ", as in head,tail,label or head,tail,_");
      }
    }
  }

  /// Of the first rows under the header.
  [[nodiscard]] std::vector<std::string> values_in(std::size_t column) const {
    std::vector<std::string> values;
    for (const typed_line& line : rows_.subspan(1)) {
      const field_splitter row{layout_.syntax, line.text};
      if (column < row.filled()) values.emplace_back(row.fields()[column]);
    }
    return values;
  }

  [[nodiscard]] std::optional<edge_columns> meaning_of(std::size_t column) const {
    if (column >= layout_.names.size()) return std::nullopt;
    const std::string_view name = layout_.names[column];
    return columns_named({&name, 1}, form_);
  }

  [[nodiscard]] std::size_t find_label() const {
    for (std::size_t column = layout_.columns.count; const auto meaning = meaning_of(column);
         ++column) {
      if (meaning->kind != absent) return column;
    }
    return absent;
  }

  /// Whether the column has a usual name that is no kind's, such as weight, or holds measures.
  [[nodiscard]] bool is_other_column(std::size_t column) const {
    const std::optional<edge_columns> meaning = meaning_of(column);
    if (!meaning || meaning->kind != absent || layout_.names[column].empty()) return false;
    if (meaning->unknown == 0) return true;
    const std::string name = lower_case(layout_.names[column]);
    const std::vector<std::string> values = values_in(column);
    return !form_.needs_kind && std::ranges::all_of(values, is_number) &&
           (std::ranges::any_of(values, is_fraction) || name.find("weight") != absent ||
            name.find("score") != absent);
  }

  /// A header that names no kind leaves it in its usual column, if the ends are in theirs and the
  /// column is not named as something else.
  void follow(edge_columns named) {
    const edge_columns& usual = layout_.columns;
    if (named.kind == absent && named.from == usual.from && named.to == usual.to &&
        usual.kind < layout_.names.size() && !is_other_column(usual.kind)) {
      named.kind = usual.kind;
    }
    layout_.columns = named;
    if (form_.needs_kind && named.kind == absent) {
      file_.refuse(layout_.header.value_or(rows_[0]).number, "this header names no relation",
                   "add that column, or give " + form_.option);
    }
  }

  /// A kind that comes after both ends is optional, unless the form needs it.
  void fit_to_first_row() {
    edge_columns& columns = layout_.columns;
    const field_splitter first{layout_.syntax, rows_[0].text};
    const std::size_t width = std::max(first.fields().size(), layout_.names.size());
    const bool needs_kind = form_.needs_kind || (form_.kind_is_label && columns.kind != absent);
    layout_.kind_is_optional = !needs_kind && columns.kind > columns.last_end();
    layout_.least_fields = std::max(columns.last_end(), needs_kind ? columns.kind : 0) + 1;
    if (layout_.kind_is_optional && columns.kind >= width) {
      columns.count = std::min(columns.count, columns.kind);
      columns.kind = absent;
    }
    // A separator at the end of the first row alone must not make the others too short.
    const std::size_t filled = first.filled() + width - first.fields().size();
    layout_.kind_may_lack = layout_.kind_is_optional && columns.kind >= filled;
    if (layout_.header || form_.allows_more) columns.count = std::max(columns.count, width);
  }

  const table_file& file_;
  const row_form& form_;
  const header_search found_;
  const std::span<const typed_line> rows_;
  table_layout layout_;
};

}  // namespace

table_layout find_layout(const table_file& file, const table_top& top) {
  return layout_finder{file, top}.find();
}

}  // namespace vyre::io::detail
