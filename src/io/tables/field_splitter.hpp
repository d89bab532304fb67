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

#include <vyre/io/detail/typed_text.hpp>

namespace vyre::io::detail {

/// Whether `line` has `wanted` outside quotes, which open only where some field could start.
inline bool has_outside_quotes(std::string_view line, char wanted) {
  bool quoted = false;
  bool may_open = true;
  for (const char each : line) {
    if (!quoted && each == wanted) return true;
    const bool toggles = each == '"' && (quoted || may_open);
    quoted = quoted != toggles;
    may_open = toggles || is_blank(each) || each == ',' || each == ';' || each == '|';
  }
  return false;
}

/// Whether `text` starts with a # that stands alone. `#tag` may be a name.
inline bool starts_comment(std::string_view text) {
  return text.starts_with('#') && (text.size() == 1 || is_blank(text[1]));
}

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
  /// and this object live. It is flattened, so that what is left of the line stays in registers.
  [[gnu::flatten, gnu::noinline]] outcome split(std::string_view line) {
    fields_.clear();
    filled_ = 0;
    const bool spaced = syntax_.separator == ' ';
    for (std::string_view rest = line;; rest.remove_prefix(1)) {
      skip_padding(rest);
      if (spaced && (rest.empty() || ends_row(rest))) return outcome::whole;
      if (rest.starts_with('{') && syntax_.has_attributes && fields_.size() == 2) {
        return outcome::whole;
      }
      if (!rest.starts_with('"')) {
        add(spaced ? take_word(rest) : take_plain(rest));
      } else if (const outcome quoted = add_quoted(rest); quoted != outcome::whole) {
        return quoted;
      }
      if (rest.empty()) return outcome::whole;
    }
  }

  [[nodiscard]] std::span<const std::string_view> fields() const { return fields_; }
  /// The number of fields, less the empty ones at the end.
  [[nodiscard]] std::size_t filled() const { return filled_; }
  /// Whether some line's last field has held what may have been meant as a comment.
  [[nodiscard]] bool kept_comment() const { return kept_comment_; }

  /// Removes the quoted field at the start of `rest`. Gives nothing if it is not closed.
  std::optional<std::string_view> take_quoted(std::string_view& rest) {
    bool has_quotes = false;
    std::size_t close = rest.find('"', 1);
    while (close != std::string_view::npos && rest.substr(close + 1).starts_with('"')) {
      has_quotes = true;
      close = rest.find('"', close + 2);
    }
    if (close == std::string_view::npos) return std::nullopt;
    const std::string_view inside = rest.substr(1, close - 1);
    rest.remove_prefix(close + 1);
    return has_quotes ? with_single_quotes(inside) : inside;
  }

 private:
  [[nodiscard]] bool ends_row(std::string_view rest) const {
    return starts_comment(rest) && syntax_.comments != false;
  }

  void skip_padding(std::string_view& rest) const {
    const char separator = syntax_.separator;
    while (!rest.empty() && is_blank(rest[0]) && (rest[0] != separator || separator == ' ')) {
      rest.remove_prefix(1);
    }
  }

  std::string_view take_plain(std::string_view& rest) {
    std::string_view field = rest.substr(0, rest.find(syntax_.separator));
    rest.remove_prefix(field.size());
    if (syntax_.comments == true) {
      if (const std::size_t mark = field.find(" # "); mark != std::string_view::npos) {
        field = field.substr(0, mark);
        rest = {};
      }
    } else if (rest.empty() && !kept_comment_ && !syntax_.comments) {
      kept_comment_ =
          field.find('#') != std::string_view::npos && field.find(" # ") != std::string_view::npos;
    }
    return trim_blanks(field);
  }

  outcome add_quoted(std::string_view& rest) {
    const std::optional<std::string_view> field = take_quoted(rest);
    add(field.value_or(rest));
    if (!field) return outcome::open_quote;
    if (syntax_.separator != ' ') {
      skip_padding(rest);
      if (ends_row(rest)) rest = {};
    }
    const bool ends = rest.empty() || rest[0] == syntax_.separator || is_blank(rest[0]);
    return ends ? outcome::whole : outcome::text_after_quote;
  }

  [[gnu::noinline]] std::string_view with_single_quotes(std::string_view inside) {
    std::string& field = rewritten_.emplace_front();
    for (std::size_t at = 0; at < inside.size(); at += inside[at] == '"' ? 2 : 1)
      field += inside[at];
    return field;
  }

  void add(std::string_view field) {
    // In two parts: GCC copies a whole view through the stack, and the load stalls.
    fields_.emplace_back(field.data(), field.size());
    if (!field.empty()) filled_ = fields_.size();
  }

  row_syntax syntax_;
  std::vector<std::string_view> fields_;
  std::size_t filled_ = 0;
  std::forward_list<std::string> rewritten_;
  bool kept_comment_ = false;
};

}  // namespace vyre::io::detail
