#include "datalog/syntax/lexer.hpp"

#include <algorithm>
#include <array>

#include "datalog/syntax/refusal.hpp"

namespace vyre::datalog::detail {
namespace {

constexpr std::array directives{
    ".decl",        ".type",    ".input", ".output",  ".printsize", ".number_type",
    ".symbol_type", ".pragma",  ".plan",  ".comp",    ".override",  ".functor",
    ".limitsize",   ".lattice", ".init",  ".include", ".once"};

constexpr bool is_digit(char each) {
  return each >= '0' && each <= '9';
}

constexpr bool is_in_name(char each) {
  const char lower = ascii_lower(each);
  return (lower >= 'a' && lower <= 'z') || is_digit(each) || each == '_' || each == '?';
}

class lexer {
 public:
  explicit lexer(std::string_view text) : rest_{text} {}

  std::vector<token> read() && {
    for (skip_blanks(); !rest_.empty(); skip_blanks()) {
      const char first = rest_.front();
      if (is_digit(first)) {
        take(token::kind::number, number_length());
      } else if (is_in_name(first)) {
        take(token::kind::name, name_end(0));
      } else if (first == '"') {
        take(token::kind::string, string_length());
      } else if (first == '.' && is_directive()) {
        take(token::kind::directive, name_end(1));
      } else {
        take(token::kind::sign, sign_length());
        pair_brackets();
      }
    }
    // An error at the end belongs to the last thing that was written.
    tokens_.push_back(
        {.is = token::kind::end, .line = tokens_.empty() ? 1 : tokens_.back().line, .text = {}});
    return std::move(tokens_);
  }

 private:
  void skip(std::size_t length) {
    line_ += static_cast<std::uint32_t>(std::ranges::count(rest_.substr(0, length), '\n'));
    rest_.remove_prefix(std::min(length, rest_.size()));
  }

  void take(token::kind is, std::size_t length) {
    tokens_.push_back({.is = is, .line = line_, .text = rest_.substr(0, length)});
    skip(length);
  }

  void skip_blanks() {
    while (true) {
      skip(rest_.find_first_not_of(" \t\r\n\f\v"));
      if (rest_.starts_with("//")) {
        skip(rest_.find('\n'));
      } else if (rest_.starts_with("/*")) {
        const std::size_t end = rest_.find("*/", 2);
        if (end == std::string_view::npos)
          refuse(line_, "a comment is not closed", "end it with */");
        skip(end + 2);
      } else if (rest_.starts_with("\xEF\xBB\xBF")) {
        skip(3);  // Anywhere, because joining files leaves their marks in the middle.
      } else {
        return;
      }
    }
  }

  [[nodiscard]] std::size_t name_end(std::size_t from) const {
    while (from < rest_.size() && is_in_name(rest_[from])) ++from;
    return from;
  }

  /// In `a(1).input(2).` the dot ends a fact.
  [[nodiscard]] bool is_directive() const {
    const std::size_t end = name_end(1);
    return std::ranges::find(directives, rest_.substr(0, end)) != directives.end() &&
           !rest_.substr(end).starts_with('(');
  }

  /// With the dots of a float or an address.
  [[nodiscard]] std::size_t number_length() const {
    std::size_t end = name_end(0);
    while (end + 1 < rest_.size() && rest_[end] == '.' && is_digit(rest_[end + 1]))
      end = name_end(end + 1);
    return end;
  }

  [[nodiscard]] std::size_t string_length() const {
    for (std::size_t at = 1; at < rest_.size() && rest_[at] != '\n'; ++at) {
      if (rest_[at] == '"') return at + 1;
      if (rest_[at] == '\\') ++at;
    }
    refuse(line_, "a string is not closed on its line",
           R"(end it with ", and write a line break as \n)");
  }

  [[nodiscard]] std::size_t sign_length() const {
    for (const std::string_view pair : {":-", "<:", "<=", ">=", "!="})
      if (rest_.starts_with(pair)) return 2;
    if (std::string_view{"()[]{},:;.=!<>+-*/%^|$@"}.find(rest_.front()) != std::string_view::npos)
      return 1;
    if (rest_.front() == '#') {
      refuse_feature(line_, "lines for the preprocessor, which begin with #,",
                     "run the file through cpp -P first, or begin a comment with //");
    }
    std::string_view after = rest_;
    take_code_point(after);
    refuse(line_, in_quotes(rest_.substr(0, rest_.size() - after.size())) + " has no meaning here",
           "remove it, or put a symbol in plain double quotes");
  }

  void pair_brackets() {
    const char sign = tokens_.back().text.front();
    if (sign == '(' || sign == '{') open_.push_back(tokens_.size() - 1);
    if (open_.empty()) return;
    if (sign == ',') tokens_[open_.back()].has_comma = true;
    if (sign != ')' && sign != '}') return;
    tokens_[open_.back()].closer = tokens_.size() - 1;
    open_.pop_back();
  }

  std::string_view rest_;
  std::uint32_t line_ = 1;
  std::vector<token> tokens_;
  std::vector<std::size_t> open_;
};

}  // namespace

std::vector<token> read_tokens(std::string_view text) {
  return lexer{text}.read();
}

std::string unquote(const token& string) {
  constexpr std::string_view escapes = R"("'\abfnrtv)";
  constexpr std::string_view meanings = "\"'\\\a\b\f\n\r\t\v";
  std::string text;
  for (std::size_t at = 1; at + 1 < string.text.size(); ++at) {
    if (string.text[at] != '\\') {
      text += string.text[at];
      continue;
    }
    const std::size_t escape = escapes.find(string.text[++at]);
    if (escape == std::string_view::npos) {
      refuse(string.line, in_quotes(string.text.substr(at - 1, 2)) + " is no escape",
             R"(write a backslash as \\)");
    }
    text += meanings[escape];
  }
  return text;
}

}  // namespace vyre::datalog::detail
