// Reads a table with an edge, or a triple, on each row, in whichever layout its first lines show.
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/tables/edge_builder.hpp"
#include "io/tables/field_values.hpp"
#include "io/tables/formats.hpp"
#include "io/tables/table_layout.hpp"

namespace vyre::io::detail {
namespace {

class edge_table_reader {
 public:
  edge_table_reader(const table_file& file, const table_top& top)
      : file_{file},
        top_{top},
        layout_{find_layout(file, top)},
        columns_{layout_.columns},
        lines_{file.text.lines()},
        row_{syntax_of_rows()},
        builder_{file, columns_.kind != absent} {}

  edge_list read(const name_table& known) && {
    const typed_line header = layout_.header.value_or(typed_line{});
    std::size_t kept_comment = 0;
    while (const std::optional<typed_line> line = lines_.next()) {
      if (line->text == header.text && (layout_.may_repeat || line->number == header.number)) {
        continue;
      }
      if (line->is_comment() ? skips_marked(*line) : line->number < layout_.first_line()) continue;
      line_ = line->number;
      if (row_.split(line->text) != field_splitter::outcome::whole) split_over_lines(line->text);
      if (row_.filled() != 0) add_row();
      if (kept_comment == 0 && row_.kept_comment()) kept_comment = line_;
    }
    edge_list edges = builder_.finish();
    if (kept_comment != 0) {
      file_.warn(edges.warnings, kept_comment,
                 "the # and what follows it are part of the last field",
                 "give --comments or --no-comments");
    }
    if (!layout_.names.empty()) check_header(edges, known);
    return edges;
  }

 private:
  /// A spreadsheet's cell may hold line breaks. More lines than this show a stray quote.
  static constexpr std::size_t most_lines_in_row = 100;

  /// Most files have no # below their first row, and then no field need be searched for one.
  [[nodiscard]] row_syntax syntax_of_rows() const {
    const std::string_view whole = file_.text.whole();
    row_syntax syntax = layout_.syntax;
    if (whole.find('#', top_.rows[0].text.data() - whole.data()) == absent) syntax.comments = false;
    return syntax;
  }

  [[noreturn]] void refuse(std::string_view cause, std::string_view remedy) const {
    file_.refuse(line_, cause, remedy);
  }

  [[nodiscard]] bool skips_marked(const typed_line& line) const {
    field_splitter row{layout_.syntax};
    const bool has_shape = row.split(line.text) == field_splitter::outcome::whole &&
                           row.fields().size() >= layout_.least_fields &&
                           row.filled() <= columns_.count && !row.fields()[columns_.from].empty() &&
                           !row.fields()[columns_.to].empty() && !lacks_kind(row);
    return is_comment_line(file_, top_, line, has_shape) ||
           (layout_.header && line.number < layout_.header->number);
  }

  [[nodiscard]] bool lacks_kind(const field_splitter& row) const {
    return columns_.kind != absent && columns_.kind >= row.fields().size() &&
           !layout_.kind_may_lack;
  }

  /// For a line that does not split. Only a field that is passed over may go on in the next.
  void split_over_lines(std::string_view text) {
    for (std::size_t count = 1;; ++count) {
      const field_splitter::outcome outcome = row_.split(text);
      if (outcome == field_splitter::outcome::whole) return;
      if (outcome == field_splitter::outcome::text_after_quote && count == 1) {
        refuse("text follows the closing quote of " + in_quotes(row_.fields().back()),
               R"(put the whole field in double quotes, and write a quote inside it as "")");
      }
      const bool may_go_on = outcome == field_splitter::outcome::open_quote &&
                             count < most_lines_in_row && !columns_.uses(row_.fields().size() - 1);
      const std::optional<typed_line> next = may_go_on ? lines_.next() : std::nullopt;
      if (!next) {
        refuse("a quote is not closed on this line",
               R"(close it; a name cannot span lines, and a quote inside quotes is written "")");
      }
      text = {&text.front(), &next->text.back() + 1};
    }
  }

  void add_row() {
    const std::span<const std::string_view> fields = row_.fields();
    if (fields.size() < layout_.least_fields) refuse_short_row();
    if (fields.size() > 2 && fields[1] == "->") check_arrow();
    if (row_.filled() > columns_.count) refuse_long_row();
    const std::string_view from = required(columns_.from);
    const std::string_view to = required(columns_.to);
    std::string_view kind;
    if (columns_.kind < fields.size()) {
      kind = layout_.kind_is_optional ? fields[columns_.kind] : required(columns_.kind);
      if (file_.form.kind_is_label) kind = as_label(kind);
    } else if (lacks_kind(row_)) {
      refuse(fields_found(fields.size()) + " and so no kind, unlike " + first_line(),
             "add the kind, or pass over all kinds, as with --columns from,to,_");
    }
    builder_.add(from, to, kind);
  }

  [[nodiscard]] std::string_view required(std::size_t column) const {
    const std::string_view field = row_.fields()[column];
    if (field.empty()) {
      refuse("field " + std::to_string(column + 1) + " is empty, and should hold a name",
             "fill it in, start a title with #, or pick other columns with " + file_.form.option);
    }
    return field;
  }

  [[nodiscard]] std::string_view as_label(std::string_view field) const {
    if (const std::optional<bool> label = label_in(field)) return *label ? "1" : "0";
    refuse("the label " + in_quotes(field) + " is neither true nor false",
           "write 1 or 0, or pass over the column, as with --example-columns head,tail,_");
  }

  void check_arrow() const {
    if (layout_.syntax.separator != ' ' || columns_.to != 1 || !file_.options.columns.empty() ||
        file_.options.separator) {
      return;
    }
    refuse("this line has an arrow, unlike " + first_line(),
           "write all lines alike, start a title with #, or give --separator if -> is a name");
  }

  void check_header(edge_list& edges, const name_table& known) const {
    const std::vector<std::string>& names = layout_.names;
    if (names.size() <= columns_.last_end()) return;
    for (const std::size_t column : {columns_.from, columns_.to}) {
      if (file_.options.header || names[0].empty() || !edges.node_names.find(names[column])) {
        continue;
      }
      file_.warn(edges.warnings, layout_.first_line(),
                 "this line is taken as a header, though " + in_quotes(names[column]) +
                     " is also " + file_.form.end_noun,
                 "give --header or --no-header");
      break;
    }
    // One --header stands for several files, of which this may have none.
    if (!names[0].empty() && known.find(names[columns_.from]) && known.find(names[columns_.to])) {
      file_.warn(edges.warnings, layout_.first_line(),
                 "this line is taken as a header, though it could be " + file_.form.noun,
                 "if it is, put a header above it");
    }
    // Gephi says so of each edge, in a column named Type.
    if (!file_.options.undirected && !top_.says_undirected && columns_.kind < names.size() &&
        lower_case(names[columns_.kind]) == "type") {
      if (const auto kind = edges.kind_names.find("Undirected")) add_reverses(edges, kind);
    }
  }

  [[nodiscard]] std::string first_line() const {
    return "line " + std::to_string(layout_.first_line());
  }

  [[nodiscard]] std::string fields_found(std::size_t count) const {
    const char& separator = layout_.syntax.separator;
    const std::string name = separator == '\t'  ? "tabs"
                             : separator == ' ' ? "spaces"
                                                : in_quotes({&separator, 1});
    return "split at " + name + ", the line has " + std::to_string(count) +
           (count == 1 ? " field" : " fields");
  }

  [[noreturn]] void refuse_short_row() const {
    refuse(fields_found(row_.fields().size()) + ", and " + file_.form.noun + " needs " +
               std::to_string(layout_.least_fields),
           line_ == layout_.first_line()
               ? "start a title with #, or give --separator or " + file_.form.option
               : "complete it; or if " + first_line() +
                     " set the wrong separator, give --separator, or start a title with #");
  }

  [[noreturn]] void refuse_long_row() const {
    const row_form& form = file_.form;
    const bool may_be_numbered = layout_.header && is_whole_number(row_.fields()[0]);
    const std::string limit =
        form.allows_more ? first_line() + " allows " : form.noun + " here has ";
    refuse(fields_found(row_.filled()) + ", but " + limit + std::to_string(columns_.count),
           "quote a name that holds the separator, start a title with #, or list more columns, "
           "as with " +
               form.option + ' ' + form.passing_over +
               (may_be_numbered ? ", and start that list with _ if the rows are numbered" : ""));
  }

  const table_file& file_;
  const table_top& top_;
  const table_layout layout_;
  const edge_columns columns_;
  line_cursor lines_;
  std::size_t line_ = 0;
  field_splitter row_;
  edge_builder builder_;  // After `row_`, which holds some of its names.
};

}  // namespace

edge_list read_edge_table(const table_file& file, const table_top& top, const name_table& known) {
  if (!top.rows.empty()) return edge_table_reader{file, top}.read(known);
  const std::size_t least = columns_listed(file).last_end() + 1;
  line_cursor lines = file.text.lines();
  while (const std::optional<typed_line> line = lines.next()) {
    if (!line->is_comment() || starts_comment(skip_blanks(line->text))) continue;
    const field_splitter row{top.separator.value_or(first_separator(line->text)), line->text};
    is_comment_line(file, top, *line, row.filled() >= least);
  }
  return {};
}

}  // namespace vyre::io::detail
