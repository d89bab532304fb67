// Reads a Matrix Market file in coordinate format as a graph. An entry `i j` is the edge from i to
// j whatever its value, and in a file that stores one triangle also the edge from j to i.
#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <vyre/core/detail/huge_pages.hpp>
#include <vyre/core/error.hpp>

#include "io/tables/formats.hpp"

namespace vyre::io::detail {

bool find_matrix_banner(line_cursor& lines) {
  for (line_cursor at = lines, ahead = lines; const auto line = ahead.next(); at = ahead) {
    const std::string_view text = skip_blanks(line->text);
    if (!text.starts_with('%') && !line->is_comment()) break;
    const std::string head = lower_case(text.substr(0, 14));
    if (head == "%%matrixmarket" || head.starts_with("%matrixmarket")) {
      lines = at;
      return true;
    }
  }
  return false;
}

namespace {

class matrix_market_reader {
 public:
  matrix_market_reader(const table_file& file, line_cursor lines) : file_{file}, lines_{lines} {}

  edge_list read() && {
    read_banner();
    read_sizes();
    mirrored_ = mirrored_ || file_.options.undirected == true;
    const std::size_t size_line = line_;
    const std::uint64_t most = std::min<std::uint64_t>(entries_, lines_.most_left());
    vyre::detail::reserve_huge(edges_.sources, most * (mirrored_ ? 2 : 1));
    vyre::detail::reserve_huge(edges_.targets, most * (mirrored_ ? 2 : 1));
    if (const std::uint64_t found = read_entries(); found < entries_) {
      file_.refuse(size_line,
                   "this line declares " + std::to_string(entries_) +
                       " entries, but the file has only " + std::to_string(found),
                   "copy the file again if it was cut short, or correct the number");
    }
    if (next_line()) {
      refuse("there are more than the " + std::to_string(entries_) + " entries that line " +
                 std::to_string(size_line) + " declares",
             "correct that number");
    }
    return std::move(edges_);
  }

 private:
  void read_banner() {
    const typed_line banner = *lines_.next();
    line_ = banner.number;
    rest_ = banner.text;
    if (!lower_case(take_word(rest_)).ends_with("%matrixmarket")) {
      refuse("no plain space follows %%MatrixMarket", "type the banner again");
    }
    take_keyword("object", {"matrix"});
    if (take_keyword("format", {"coordinate", "array"}) == "array") {
      refuse("an array has a value for every pair of nodes, and so lists no edges",
             "write it as a sparse matrix, in coordinate format", errc::unsupported);
    }
    field_ = take_keyword("field",
                          {"pattern", "real", "double", "integer", "unsigned-integer", "complex"});
    values_ = field_ == "pattern" ? 0 : field_ == "complex" ? 2 : 1;
    mirrored_ = take_keyword("symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"}) !=
                "general";
  }

  std::string_view take_keyword(const std::string& part,
                                std::initializer_list<std::string_view> choices) {
    const std::string_view word = take_word(rest_);
    vyre::detail::close_spellings close{word};
    for (const std::string_view choice : choices) {
      if (lower_case(word) == choice) return choice;
      close.consider(choice);
    }
    refuse(word.empty() ? "the banner ends before the " + part
                        : "the banner's " + part + " cannot be " + in_quotes(word),
           close.remedy());
  }

  void read_sizes() {
    if (!next_line()) refuse("the file ends before its size line", "add ROWS COLUMNS ENTRIES");
    rows_ = take_number("number of rows", 0, most_nodes);
    columns_ = take_number("number of columns", 0, most_nodes);
    entries_ = take_number("number of entries", 0, UINT64_MAX);
    if (!at_line_end()) refuse("the size line goes on", "write only ROWS COLUMNS ENTRIES");
    if (mirrored_ && rows_ != columns_) {
      refuse("a matrix with a symmetry must be square", "correct the sizes, or call it general");
    }
    edges_.nodes = static_cast<std::uint32_t>(std::max(rows_, columns_));
  }

  /// Returns how many there are, up to the number declared.
  std::uint64_t read_entries() {
    std::uint64_t found = 0;
    try {
      for (; found < entries_ && next_line(); ++found) read_entry();
    } catch (const error&) {
      // A file that was cut short may end within an entry, which is then not the cause.
      for (++found; found < entries_ && next_line();) ++found;
      if (found == entries_) throw;
    }
    return found;
  }

  void read_entry() {
    const auto row = static_cast<std::uint32_t>(take_number("row", 1, rows_) - 1);
    const auto column = static_cast<std::uint32_t>(take_number("column", 1, columns_) - 1);
    for (unsigned value = 0; value < values_; ++value) skip_value();
    if (!at_line_end()) refuse_values("too many");
    edges_.sources.push_back(row);
    edges_.targets.push_back(column);
    if (mirrored_ && row != column) {
      edges_.sources.push_back(column);
      edges_.targets.push_back(row);
    }
  }

  std::uint64_t take_number(std::string_view what, std::uint64_t least, std::uint64_t most) {
    rest_ = skip_blanks(rest_);
    std::uint64_t number = 0;
    const char* const first = rest_.data();
    const char* const end = first + rest_.size();
    const auto [after, failure] = std::from_chars(first, end, number);
    if (failure != std::errc{} || (after != end && !is_blank(*after)) || number < least ||
        number > most) {
      refuse_number(what, least, most);
    }
    rest_ = {after, end};
    return number;
  }

  /// The value is of no use, so it need only look like a number in some language's notation.
  void skip_value() {
    if (at_line_end()) refuse_values("too few");
    const std::string_view word = take_word(rest_);
    const std::string_view digits = word.substr(word[0] == '-' || word[0] == '+' ? 1 : 0);
    const auto is_digit = [](char each) { return (each >= '0' && each <= '9') || each == '.'; };
    const auto is_numeric = [&](char each) {
      const char lower = vyre::detail::ascii_lower(each);
      return is_digit(each) || each == '-' || each == '+' || lower == 'e' || lower == 'd';
    };
    if (!digits.empty() && is_digit(digits[0]) && std::ranges::all_of(digits, is_numeric)) return;
    const std::string name = lower_case(digits);
    if (name == "inf" || name == "infinity" || name == "nan") return;
    refuse("the value " + in_quotes(word) + " is not a number", "write it like -1.5e3");
  }

  /// Moves to the next line that is no comment.
  bool next_line() {
    while (const std::optional<typed_line> line = lines_.next()) {
      line_ = line->number;
      rest_ = line->text;
      if (!at_line_end()) return true;
    }
    return false;
  }

  bool at_line_end() {
    rest_ = skip_blanks(rest_);
    return rest_.empty() || rest_[0] == '%' || rest_[0] == '#';
  }

  [[noreturn]] void refuse(std::string_view cause, std::string_view remedy,
                           errc code = errc::syntax) const {
    file_.refuse(line_, cause, remedy, code);
  }

  [[noreturn]] void refuse_number(std::string_view what, std::uint64_t least, std::uint64_t most) {
    const std::string_view word = take_word(rest_);
    refuse("the " + std::string{what} +
               (word.empty() ? " is missing" : " cannot be " + in_quotes(word)),
           least > most ? "correct the size line, which leaves room for none"
                        : "write a whole number from " + std::to_string(least) + " to " +
                              std::to_string(most));
  }

  [[noreturn]] void refuse_values(std::string_view how_many) const {
    refuse("the entry has " + std::string{how_many} + " values for the field " + in_quotes(field_),
           "write " + std::to_string(values_) + " after the row and column, or correct the banner");
  }

  /// One id is kept to stand for no node.
  static constexpr std::uint64_t most_nodes = UINT32_MAX - 1;

  const table_file& file_;
  line_cursor lines_;
  std::size_t line_ = 0;
  std::string_view rest_;  // Of that line.
  std::string_view field_;
  unsigned values_ = 0;
  bool mirrored_ = false;
  std::uint64_t rows_ = 0;
  std::uint64_t columns_ = 0;
  std::uint64_t entries_ = 0;
  edge_list edges_;
};

}  // namespace

edge_list read_matrix_market(const table_file& file, line_cursor lines) {
  if (const edge_columns columns = columns_listed(file); columns.from != 0 || columns.to != 1) {
    throw error{errc::invalid_argument, "--columns",
                "a Matrix Market file always starts a line with from and to", "leave it out"};
  }
  return matrix_market_reader{file, lines}.read();
}

}  // namespace vyre::io::detail
