// Finds a table's header: past any title, behind a #, or by the numbers that start its rows.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/tables/field_values.hpp"
#include "io/tables/table_layout.hpp"

namespace vyre::io::detail {
namespace {

class header_finder : header_search {
 public:
  header_finder(const table_file& file, const table_top& top)
      : file_{file}, form_{file.form}, top_{top}, listed_{columns_listed(file)} {
    rows = top.rows;
  }

  header_search find() && {
    if (file_.options.header == false || !find_named_header()) {
      syntax = find_syntax(file_, rows, top_.separator);
      if (file_.options.header != false) find_other_header();
    }
    if (!header) return *this;
    may_repeat = !could_be_row(*header);
    if (header->number == first_line()) {
      const field_splitter first = split(rows[0]);
      lacks_field = has_row_names(first);
      numbers_rows = lacks_field || has_index_column(first);
    }
    return *this;
  }

 private:
  /// So many lines are searched for a name, to tell whether it is a node's.
  static constexpr std::size_t lines_searched = std::size_t{1} << 16U;

  /// Whether a line other than `but` has one of `names` as a field, from line `from` on.
  [[nodiscard]] bool recurs(std::span<const std::string> names, std::size_t from,
                            const typed_line* but) const {
    field_splitter row{syntax};
    line_cursor lines = file_.text.lines();
    for (auto line = lines.next(); line && line->number < from + lines_searched;
         line = lines.next()) {
      if (line->number < from || (but != nullptr && line->text == but->text)) continue;
      row.split(line->text);
      if (std::ranges::find_first_of(row.fields(), names) != row.fields().end()) return true;
    }
    return false;
  }

  [[nodiscard]] bool names_nodes(const typed_line& line, const edge_columns& named) const {
    std::vector<std::string> ends;
    add_ends(split(line), named, ends);
    return recurs(ends, first_line(), &line);
  }

  /// Whether a field that is no usual name is a number, or comes again in a row.
  [[nodiscard]] bool holds_data(const typed_line& line) const {
    const field_splitter row = split(line);
    std::vector<std::string> unusual;
    for (const std::string_view name : row.fields()) {
      if (columns_named({&name, 1}, form_).unknown != 0) unusual.emplace_back(name);
    }
    return std::ranges::any_of(unusual, is_number) || recurs(unusual, line.number, &line);
  }

  /// As pandas' `0,1` could, which only an option makes a header.
  [[nodiscard]] bool could_be_row(const typed_line& line) const {
    if (as_header(line.text, syntax.separator, form_)) return false;
    const field_splitter row = split(line);
    return row.filled() != 0 && !row.fields()[0].empty() &&
           (is_number(row.fields()[0]) || names_nodes(line, listed_));
  }

  static bool add_ends(const field_splitter& row, const edge_columns& columns,
                       std::vector<std::string>& ends) {
    const std::span<const std::string_view> fields = row.fields();
    if (fields.size() <= columns.last_end() || fields[columns.from].empty() ||
        fields[columns.to].empty()) {
      return false;
    }
    ends.emplace_back(fields[columns.from]);
    ends.emplace_back(fields[columns.to]);
    return true;
  }

  /// Looks for a row that names both ends, and drops the title above it.
  bool find_named_header() {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const std::optional<header_line> heading = as_header(rows[row].text, top_.separator, form_);
      if (!heading) continue;
      syntax = {heading->separator, file_.options.comments};
      if (row != 0 && !follows_title(row, heading->columns)) return false;
      rows = rows.subspan(row);
      if (!heading->columns.is_clear_header() && !file_.options.header &&
          (rows.size() == 1 || names_nodes(rows[0], heading->columns) || holds_data(rows[0]))) {
        file_.refuse(first_line(),
                     "this could be a header or " + form_.noun +
                         ", as only some fields are usual column names",
                     "give --header or --no-header");
      }
      header = rows[0];
      return true;
    }
    return false;
  }

  /// A line that could be a row is a title only if it reads as one, and names no node.
  [[nodiscard]] bool follows_title(std::size_t row, const edge_columns& named) const {
    if (row + 1 == rows.size()) return false;
    const typed_line& candidate = rows[row];
    const std::size_t width = split(candidate).filled();
    std::vector<std::string> ends;
    bool reads_as_title = true;
    for (const typed_line& line : rows.first(row)) {
      const field_splitter above = split(line);
      // Files that were joined may differ in their separators.
      const field_splitter alone{first_separator(line.text), line.text};
      if (!add_ends(above, named, ends) &&
          !(alone.filled() == width && add_ends(alone, named, ends))) {
        continue;
      }
      const bool has_odd_width = above.filled() > 1 && above.filled() != width &&
                                 (row == 1 || (syntax.separator == ' ' && above.filled() > width));
      reads_as_title &= has_odd_width || is_prose(line, named, rows.subspan(row));
    }
    if (ends.empty()) return true;
    for (std::size_t from = 0; from < ends.size(); from += 2) {
      for (std::size_t to = 1; to < ends.size(); to += 2) {
        if (ends[from] == ends[to] && to != from + 1) return false;
      }
    }
    if (!named.is_clear_header() || recurs(ends, candidate.number, nullptr)) return false;
    if (reads_as_title) return true;
    if (file_.options.header || named.unknown != 0 || names_nodes(candidate, named)) return false;
    file_.refuse(candidate.number, "this could be a header under a title, or " + form_.noun,
                 "start each line of a title with # and a space, or give --no-header");
  }

  /// Whether the line has a colon, or spaces where the rows of `table` have none.
  [[nodiscard]] bool is_prose(const typed_line& line, const edge_columns& named,
                              std::span<const typed_line> table) const {
    const auto has_spaced_end = [&](const typed_line& each) {
      std::vector<std::string> ends;
      return add_ends(split(each), named, ends) && (ends[0] + ends[1]).find(' ') != absent;
    };
    const field_splitter row = split(line);
    if (row.filled() == 1) return row.fields()[0].find(' ') != absent;
    return std::ranges::any_of(row.fields(), [](auto field) { return field.ends_with(':'); }) ||
           (line.text.find(", ") != absent && table[0].text.find(", ") == absent &&
            table[1].text.find(", ") == absent) ||
           (has_spaced_end(line) && std::ranges::none_of(table.subspan(1), has_spaced_end));
  }

  void find_other_header() {
    const field_splitter first = split(rows[0]);
    if (follow_comment(first)) return;
    if (file_.options.header || has_index_column(first) || has_row_names(first)) {
      header = rows[0];
    } else if (columns_named(first.fields(), form_).unknown == 0 && first.filled() >= 2) {
      file_.refuse(first_line(),
                   "this looks like a header, but does not name both ends of " + form_.noun,
                   "give --header and " + form_.option + ", or --no-header if it is " + form_.noun);
    }
  }

  /// Takes a header behind a #, if it has a name for each field of the first row.
  bool follow_comment(const field_splitter& first) {
    if (!top_.last_comment) return false;
    const typed_line& comment = *top_.last_comment;
    const std::optional<header_line> heading = as_header(comment.text, top_.separator, form_);
    if (file_.options.header) {
      // The caller means the first line that could be a row.
      if (file_.options.comments || starts_comment(skip_blanks(comment.text)) ||
          split(comment).filled() != first.filled()) {
        return false;
      }
    } else if (!heading || !heading->columns.is_clear_header() ||
               heading->columns.count != first.filled()) {
      return false;
    }
    header = comment;
    if (heading) in_comment = heading->columns;
    return true;
  }

  /// As pandas and R write CSV by default: the first column has no name, and numbers the rows.
  [[nodiscard]] bool has_index_column(const field_splitter& first) const {
    if (first.filled() < 3 || !first.fields()[0].empty() || rows.size() == 1) return false;
    if (is_whole_number(first.fields()[1]) && first.fields()[1] != "0") return false;
    // An adjacency matrix has the same names down its side, and numbers in it.
    bool is_matrix = rows.size() == std::min(first.filled(), table_top::most_rows);
    for (std::size_t index = 1; index < rows.size(); ++index) {
      const field_splitter row = split(rows[index]);
      if (row.filled() < 2 || !is_whole_number(row.fields()[0])) return false;
      is_matrix = is_matrix && row.fields()[0] == first.fields()[index] &&
                  row.fields()[1].find_first_not_of("0123456789.") == absent;
    }
    return !is_matrix;
  }

  /// The header lacks a field for the rows' numbers. R's write.table quotes both, and pandas
  /// indents the header and counts from 0.
  [[nodiscard]] bool has_row_names(const field_splitter& first) const {
    if (rows.size() == 1) return false;
    const bool is_r = rows[0].text.starts_with('"') && rows[1].text.starts_with('"');
    const bool is_pandas = rows[0].text.starts_with(' ') && rows[1].text.starts_with("0 ");
    return (is_r || is_pandas) && std::ranges::all_of(rows.subspan(1), [&](const typed_line& line) {
             const field_splitter row = split(line);
             return row.fields().size() == first.fields().size() + 1 &&
                    is_whole_number(row.fields()[0]);
           });
  }

  const table_file& file_;
  const row_form& form_;
  const table_top& top_;
  const edge_columns listed_;
};

}  // namespace

header_search find_header(const table_file& file, const table_top& top) {
  return header_finder{file, top}.find();
}

}  // namespace vyre::io::detail
