// Tells from a table's first rows what separates their fields, and refuses where the rows have two
// likely readings or are in a format that is no table.
#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <vector>

#include "io/tables/field_values.hpp"
#include "io/tables/formats.hpp"
#include "io/tables/table_layout.hpp"

namespace vyre::io::detail {
namespace {

using sample = std::span<const typed_line>;

/// Where the dictionary starts that ends `line`, as in `a b {'weight': 3}`, or `absent`.
std::size_t find_attributes(std::string_view line) {
  const std::size_t brace = line.find('{');
  if (brace == absent || brace == 0 || !line.ends_with('}')) return absent;
  const bool opens = std::string_view{"}'\"0123456789"}.find(line[brace + 1]) != absent;
  const bool is_apart = std::string_view{" \t,;"}.find(line[brace - 1]) != absent;
  return opens && is_apart ? brace : absent;
}

std::optional<row_syntax> networkx_syntax(const table_file& file, const typed_line& first,
                                          std::optional<char> given) {
  const bool is_listed = !file.options.columns.empty();
  if (file.form.needs_kind || (is_listed && columns_listed(file).kind != absent)) return {};
  const std::string_view line = trim_blanks(first.text);
  const std::size_t brace = find_attributes(line);
  if (brace == absent) return {};
  const std::string_view ends = line.substr(0, brace);
  const char separator = given.value_or(first_separator(ends));
  const field_splitter before{separator, ends};
  if (before.filled() == 2 && (separator == ' ' || before.fields().size() == 3)) {
    return row_syntax{separator, file.options.comments, /*has_attributes=*/true};
  }
  const bool has_tuples = line.starts_with('(') && ends.ends_with(") ");
  if (is_listed || given || !(has_tuples || (separator == ' ' && before.filled() > 2))) return {};
  file.refuse(first.number, "more than two words stand before the attributes",
              "if names hold spaces, write the file with a tab as its delimiter; if not, give " +
                  file.form.option);
}

/// As in `<http://x/Paris,_Texas> <http://x/Texas>`, where a comma separates nothing.
bool has_only_iris(std::string_view line) {
  for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
    if (!word.starts_with('<') || word.find('>') != word.size() - 1) return false;
  }
  return true;
}

bool has_only_decimal_commas(std::string_view line) {
  const field_splitter row{';', line};
  return std::ranges::all_of(row.fields(), [](std::string_view field) {
    const std::size_t comma = field.find(',');
    return comma == absent || (field.find_first_not_of("0123456789+-.,eE %") == absent &&
                               field.find(',', comma + 1) == absent);
  });
}

char comma_or_semicolon(const table_file& file, sample rows) {
  // A semicolon that ends a field belongs to its name, as in Java's `Ljava/lang/String;`.
  if (!splits_evenly(rows, ';') || rows[0].text.find(";,") != absent) return ',';
  if (!splits_evenly(rows, ',') ||
      std::ranges::all_of(rows, has_only_decimal_commas, &typed_line::text)) {
    return ';';
  }
  file.refuse(rows[0].number, "commas or semicolons could separate the fields",
              "give --separator comma or --separator semicolon");
}

/// The two ends of each row, as one separator gives them.
struct sampled_ends {
  std::vector<std::string> from;
  std::vector<std::string> to;

  sampled_ends(sample rows, char separator, const edge_columns& columns) {
    for (const typed_line& line : rows) {
      const field_splitter row{separator, line.text};
      if (row.filled() <= columns.last_end()) continue;
      from.emplace_back(row.fields()[columns.from]);
      to.emplace_back(row.fields()[columns.to]);
    }
  }

  /// The number of edges that another goes on from.
  [[nodiscard]] std::size_t links() const {
    return std::ranges::count_if(
        to, [&](const std::string& end) { return std::ranges::find(from, end) != from.end(); });
  }
};

/// As in `1 2<tab>0.5`: each row has a name with a space in it, and makes more sense without.
bool spaces_may_separate(const table_file& file, sample rows, char separator) {
  const auto has_quote = [](const typed_line& row) { return row.text.find('"') != absent; };
  if (std::ranges::any_of(rows, has_quote) || !splits_evenly(rows, ' ')) return false;
  const edge_columns columns = columns_listed(file);
  const sampled_ends split{rows, separator, columns};
  const sampled_ends spaced{rows, ' ', columns};
  if (split.from.size() != rows.size() || spaced.from.size() != rows.size()) return false;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if ((split.from[row] + split.to[row]).find(' ') == absent) return false;
  }
  return std::ranges::all_of(split.to, is_fraction) ||
         (3 * spaced.links() >= rows.size() && split.links() == 0) ||
         (std::ranges::all_of(spaced.from, is_whole_number) &&
          std::ranges::all_of(spaced.to, is_whole_number));
}

/// For rows that both split evenly: `New York|Los Angeles`, or `gi|1 gi|2`.
char bar_or_space(const table_file& file, sample rows) {
  const edge_columns columns = columns_listed(file);
  const sampled_ends barred{rows, '|', columns};
  const sampled_ends spaced{rows, ' ', columns};
  if (barred.from.size() != rows.size()) return ' ';
  if (spaced.from.size() != rows.size() || barred.links() > spaced.links() ||
      rows[0].text.find(" | ") != absent) {
    return '|';
  }
  const bool are_alike = (spaced.from[0].find('|') == absent) == (spaced.to[0].find('|') == absent);
  if (are_alike || spaced.links() != 0) return ' ';
  file.refuse(rows[0].number, "spaces or | could separate the fields",
              "give --separator space or --separator pipe");
}

char find_separator(const table_file& file, sample rows) {
  const std::string_view line = rows[0].text;
  char separator = first_separator(line);
  if (separator != '\t' && has_only_iris(line)) return ' ';
  if (separator == ',' && has_outside_quotes(line, ';')) separator = comma_or_semicolon(file, rows);
  if (splits_evenly(rows, '|')) {
    if (!splits_evenly(rows, separator)) return '|';
    if (separator == ' ') return bar_or_space(file, rows);
  }
  if (separator != ' ' && spaces_may_separate(file, rows, separator)) {
    const std::string other = separator == '\t' ? "tab" : separator == ',' ? "comma" : "semicolon";
    file.refuse(rows[0].number,
                "this line has a " + other + ", but its spaces may separate fields too",
                "give --separator space, or --separator " + other + " if they are part of names");
  }
  return separator;
}

std::string_view other_format(std::string_view line) {
  const std::string lower = lower_case(trim_blanks(line));
  std::string_view rest = lower;
  const std::string_view first = take_word(rest);
  const std::string_view second = take_word(rest);
  const auto is_among = [](std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
  };
  if (is_among(first, {"digraph", "digraph{", "graph", "strict"}) && lower.find('{') != absent) {
    return "Graphviz";
  }
  if (is_among(first, {"@prefix", "@base"}) || (first == "prefix" && second.ends_with(':'))) {
    return "Turtle";
  }
  if (first == "graph" && second == "[") return "GML";
  if (is_among(first, {"*vertices", "*network"})) return "Pajek";
  if (is_among(first, {"<?xml", "<graphml", "<gexf"})) return "XML";
  if (first.starts_with("{\"") || first.starts_with("[{\"") || lower == "{" || lower == "[") {
    return "JSON";
  }
  if (first == "p" && is_among(second, {"sp", "edge", "max"}) && is_whole_number(take_word(rest)) &&
      is_whole_number(take_word(rest))) {
    return "DIMACS";
  }
  return {};
}

}  // namespace

row_syntax find_syntax(const table_file& file, sample rows, std::optional<char> separator) {
  if (const auto networkx = networkx_syntax(file, rows[0], separator)) return *networkx;
  return {separator ? *separator : find_separator(file, rows), file.options.comments};
}

void refuse_other_formats(const table_file& file, const table_top& top) {
  const typed_line& first = top.rows[0];
  const std::string_view format =
      top.is_adjacency_list ? "an adjacency list" : other_format(first.text);
  if (format.empty()) return;
  file.refuse(first.number, "this looks like " + std::string{format} + ", which is not read",
              std::string{"save it as "} +
                  (format == "Turtle" ? "N-Triples" : "a table with an edge on each line") +
                  ", or give --separator if it is a table",
              errc::unsupported);
}

}  // namespace vyre::io::detail
