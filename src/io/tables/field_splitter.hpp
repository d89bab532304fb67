// Splits a line of typed or exported text into fields, and takes off quotes and the blanks around
// them. It throws nothing, so that a line can be tried with several separators.
#pragma once

#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vyre::io::detail {

/// Whether `line` has `wanted` outside quotes, which open only where some field could start.
bool has_outside_quotes(std::string_view line, char wanted);

/// Whether `text` starts with a # that stands alone. `#tag` may be a name.
bool starts_comment(std::string_view text);

struct row_syntax {
  char separator = ' ';            ///< A space stands for any run of blanks.
  std::optional<bool> comments{};  ///< As in `table_options`.
  bool has_attributes = false;     ///< A { after two fields starts NetworkX's dictionary.
};

class field_splitter {
 public:
  enum class outcome : std::uint8_t { whole, open_quote, text_after_quote };

  explicit field_splitter(row_syntax syntax) : syntax_{syntax} {}
  field_splitter(row_syntax syntax, std::string_view line) : syntax_{syntax} { split(line); }
  field_splitter(char separator, std::string_view line)
      : field_splitter{row_syntax{separator}, line} {}

  /// After a fault, the last field is the one at fault. Fields stay valid for as long as the line
  /// and this object live.
  outcome split(std::string_view line);

  [[nodiscard]] std::span<const std::string_view> fields() const { return fields_; }
  /// The number of fields, less the empty ones at the end.
  [[nodiscard]] std::size_t filled() const { return filled_; }
  /// Whether some line's last field has held what may have been meant as a comment.
  [[nodiscard]] bool kept_comment() const { return kept_comment_; }

  /// Removes the quoted field at the start of `rest`. Gives nothing if it is not closed.
  std::optional<std::string_view> take_quoted(std::string_view& rest);

 private:
  [[nodiscard]] bool ends_row(std::string_view rest) const;
  void skip_padding(std::string_view& rest) const;
  std::string_view take_plain(std::string_view& rest);
  outcome add_quoted(std::string_view& rest);
  std::string_view with_single_quotes(std::string_view inside);
  void add(std::string_view field);

  row_syntax syntax_;
  std::vector<std::string_view> fields_;
  std::size_t filled_ = 0;
  std::forward_list<std::string> rewritten_;
  bool kept_comment_ = false;
};

}  // namespace vyre::io::detail
