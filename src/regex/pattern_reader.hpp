// A cursor over the text of a pattern. It reads characters, numbers and the escapes that stand for
// one character, and it lays errors at their column.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <vyre/core/detail/characters.hpp>
#include <vyre/core/error.hpp>

#include "automata/pattern_error.hpp"
#include "regex/character_set.hpp"

namespace vyre::regex {

class pattern_reader {
 public:
  /// `modes` must outlive it, and may change meanwhile.
  pattern_reader(std::string_view text, const syntax_modes& modes) : text_{text}, modes_{&modes} {}

  [[nodiscard]] const syntax_modes& modes() const { return *modes_; }

  [[nodiscard]] bool done() const { return offset_ == text_.size(); }
  [[nodiscard]] std::size_t offset() const { return offset_; }
  [[nodiscard]] std::string_view rest() const { return text_.substr(offset_); }
  void seek(std::size_t offset) { offset_ = offset; }
  void skip(std::size_t bytes) { offset_ += bytes; }

  /// The next byte, or 0 at the end.
  [[nodiscard]] char peek() const { return done() ? '\0' : text_[offset_]; }
  [[nodiscard]] bool at_any_of(std::string_view bytes) const {
    return !done() && bytes.find(peek()) != std::string_view::npos;
  }

  /// Skips `expected` if it comes next.
  bool take(char expected) {
    const bool found = !done() && peek() == expected;
    if (found) skip(1);
    return found;
  }
  bool take(std::string_view expected) {
    const bool found = rest().starts_with(expected);
    if (found) skip(expected.size());
    return found;
  }

  /// Skips any `\Q` and `\E`, and returns whether the next character is quoted by them.
  bool quoted() {
    while (peek() == '\\') {
      if (take("\\E")) {
        quoting_ = false;
      } else if (!quoting_ && take("\\Q")) {
        quoting_ = true;
      } else {
        break;
      }
    }
    return quoting_;
  }

  /// Errors from here on are laid at the construct that begins at `offset`.
  void mark(std::size_t offset) { mark_ = offset; }
  void mark() { mark_ = offset_; }
  [[nodiscard]] std::size_t marked() const { return mark_; }
  [[nodiscard]] std::size_t column() const { return mark_ + 1; }

  [[noreturn]] void malformed(std::string_view cause, std::string_view remedy) const {
    throw pattern_error{errc::syntax, column(), cause, remedy};
  }
  [[noreturn]] void unsupported(std::string_view cause, std::string_view remedy) const {
    throw pattern_error{errc::unsupported, column(), cause, remedy};
  }

  /// Reads a byte, a `whole_character`, or in UTF-8 mode a code point. There must be one.
  std::uint32_t character() {
    std::string_view left = rest();
    const bool decodes = modes_->utf8 || modes_->whole_characters;
    const std::uint32_t value =
        decodes ? vyre::detail::take_code_point(left) : vyre::detail::not_utf8;
    if (value != vyre::detail::not_utf8) {
      seek(text_.size() - left.size());
      return as_character(value);
    }
    if (modes_->utf8 || (modes_->whole_characters && !modes_->ripgrep)) {
      mark();
      malformed("the pattern is not valid UTF-8",
                modes_->whole_characters
                    ? "save it as UTF-8, or use --bytes to match its bytes as they are"
                    : "encode it as UTF-8, or drop flag 8 to match bytes");
    }
    return static_cast<unsigned char>(text_[offset_++]);
  }

  struct number {
    std::uint32_t value = 0;  ///< Stops growing above every valid count and code point.
    std::size_t digits = 0;
  };

  number read_number(std::uint32_t base, std::size_t max_digits = std::string_view::npos) {
    number result;
    for (; result.digits < max_digits && digit_value(peek()) < base; ++result.digits, skip(1)) {
      result.value = std::min((result.value * base) + digit_value(peek()), last_code_point + 1);
    }
    return result;
  }

  /// Reads what follows a backslash, when it is neither a class nor an assertion.
  std::uint32_t escaped_character() {
    if (done()) malformed("the pattern ends in a backslash", R"(write \\ to match a backslash)");
    if (at_any_of("01234567")) return in_range(read_number(8, 3).value);
    if ((modes_->ripgrep || (modes_->python && modes_->utf8)) && at_any_of("uU"))
      return code_point_escape();
    if (at_any_of("lLuU")) {
      unsupported(R"(\l, \L, \u and \U are not supported)",
                  R"(write a code point as \x{20AC}, and ignore case with (?i))");
    }
    if (take('x')) return in_range(peek() == '{' ? braced_number(16) : read_number(16, 2).value);
    if (take('o')) return in_range(braced_number(8));
    if (take('c')) return control_character();
    constexpr std::string_view letters = "aefnrtv";
    constexpr std::string_view meanings = "\a\x1B\f\n\r\t\v";
    const std::size_t index = letters.find(peek());
    if (index == std::string_view::npos) return character();
    skip(1);
    return static_cast<std::uint32_t>(meanings[index]);
  }

 private:
  /// 16 for a byte that is no digit.
  static std::uint32_t digit_value(char byte) {
    if (byte >= '0' && byte <= '9') return static_cast<std::uint32_t>(byte - '0');
    if (byte >= 'a' && byte <= 'f') return static_cast<std::uint32_t>(byte - 'a' + 10);
    if (byte >= 'A' && byte <= 'F') return static_cast<std::uint32_t>(byte - 'A' + 10);
    return 16;
  }

  [[nodiscard]] std::uint32_t as_character(std::uint32_t code_point) const {
    if (code_point > last_code_point) {
      malformed("the code point is above 10FFFF", "use a value that Unicode has");
    }
    return modes_->utf8 || code_point <= last_ascii ? code_point : whole_character + code_point;
  }

  [[nodiscard]] std::uint32_t in_range(std::uint32_t value) const {
    if (value <= last_byte) return value;
    if (modes_->utf8 || modes_->ripgrep) return as_character(value);
    malformed("the value does not fit a byte", "add flag 8 to match a code point as UTF-8");
  }

  /// `\u20AC`, `\U000020AC`, or either letter with braces.
  std::uint32_t code_point_escape() {
    const std::size_t digits = character() == 'u' ? 4 : 8;
    if (peek() == '{') return as_character(braced_number(16));
    const number read = read_number(16, digits);
    if (read.digits != digits) {
      malformed(R"(\u needs 4 hex digits, and \U 8)", R"(write it like \u20AC or \u{20AC})");
    }
    return as_character(read.value);
  }

  std::uint32_t braced_number(std::uint32_t base) {
    const number inside = take('{') ? read_number(base) : number{};
    if (inside.digits == 0 || !take('}')) {
      malformed("the escape needs digits between braces", R"(write it like \x{41} or \o{101})");
    }
    return inside.value;
  }

  std::uint32_t control_character() {
    const std::uint32_t letter = done() ? last_byte : character();
    if (letter > last_ascii) {
      malformed(R"(\c needs an ASCII character after it)", R"(write it like \cA, or as \x01)");
    }
    return (letter >= 'a' && letter <= 'z' ? letter - 0x20 : letter) ^ 0x40U;
  }

  std::string_view text_;
  const syntax_modes* modes_;
  std::size_t offset_ = 0;
  std::size_t mark_ = 0;
  bool quoting_ = false;
};

}  // namespace vyre::regex
