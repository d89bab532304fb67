#include "io/tables/table_top.hpp"

#include <algorithm>

namespace vyre::io::detail {
namespace {

std::string_view without_marks(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of("# \t"), line.size()));
}

bool has_only_separators(std::string_view line) {
  return line.find_first_not_of(",;\" \t") == std::string_view::npos &&
         field_splitter{first_separator(line), line}.filled() == 0;
}

}  // namespace

table_top::table_top(const table_file& file) : separator{file.options.separator} {
  for (line_cursor lines = file.text.lines(); rows.size() < most_rows;) {
    const std::optional<typed_line> line = lines.next();
    if (!line) break;
    const std::string_view text = trim_blanks(line->text);
    const bool is_above = rows.empty();
    if (file.options.comments == false ? starts_comment(text) : line->is_comment()) {
      if (!is_above) continue;
      last_comment = line;
      says_undirected |= lower_case(without_marks(text)).starts_with("undirected graph");
      // NetworkX dates its adjacency lists so.
      is_adjacency_list |= line->number == 2 && text.starts_with("# GMT ");
    } else if (is_above && text.size() == 5 && text.starts_with("sep=")) {
      separator = separator.value_or(text.back());
    } else if (!(is_above && (text == "%" || text.starts_with("% "))) &&
               !has_only_separators(line->text)) {
      rows.push_back(*line);
    }
  }
}

char first_separator(std::string_view line) {
  for (const char separator : {'\t', ',', ';'}) {
    if (has_outside_quotes(line, separator)) return separator;
  }
  return ' ';
}

bool splits_evenly(std::span<const typed_line> rows, char separator) {
  field_splitter splitter{{separator}};
  std::optional<std::size_t> width;
  return std::ranges::all_of(rows, [&](const typed_line& row) {
    if (splitter.split(row.text) != field_splitter::outcome::whole) return false;
    width = width.value_or(splitter.fields().size());
    return splitter.filled() >= 2 && splitter.fields().size() == width;
  });
}

std::optional<header_line> as_header(std::string_view line, std::optional<char> separator,
                                     const row_form& form) {
  if (skip_blanks(line).starts_with('#')) line = without_marks(line);
  const auto split_at = [&](char each) {
    return header_line{each, columns_named(field_splitter{each, line}.fields(), form)};
  };
  const header_line likely = split_at(separator ? *separator : first_separator(line));
  if (likely.columns.has_ends()) return likely;
  if (separator) return std::nullopt;
  for (const char other : {';', '|', ' '}) {
    const header_line found = split_at(other);
    const edge_columns& named = found.columns;
    // `start date<tab>end date` has two names, and `from to<tab>weight` has three.
    const bool overrules_tab = likely.separator == '\t' && named.to != named.from + 1;
    if (named.has_ends() && named.unknown == 0 && !overrules_tab) return found;
  }
  return std::nullopt;
}

bool is_comment_line(const table_file& file, const table_top& top, const typed_line& line,
                     bool has_row_shape) {
  const std::optional<bool> comments = file.options.comments;
  const bool stands_alone = starts_comment(skip_blanks(line.text));
  if (comments == true || (stands_alone && !comments)) return true;
  if (!has_row_shape) return stands_alone || !comments;
  if (comments == false && !stands_alone) return false;
  if (const auto header = as_header(line.text, top.separator, file.form)) {
    const bool is_above = top.rows.empty() || line.number < top.rows[0].number;
    if (is_above || header->columns.unknown == 0) return true;
  }
  if (comments == false) return false;
  file.refuse(line.number, "this line starts with #, and could be a comment or " + file.form.noun,
              "give --comments or --no-comments, or put a space after the # of a comment");
}

}  // namespace vyre::io::detail
