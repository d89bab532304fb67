// A place among a program's tokens, and the errors for finding the wrong one there.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "datalog/syntax/lexer.hpp"
#include "datalog/syntax/refusal.hpp"

namespace vyre::datalog::detail {

class token_reader {
 public:
  explicit token_reader(std::string_view text) : tokens_{read_tokens(text)} {}

  [[nodiscard]] const token& peek(std::size_t ahead = 0) const { return token_at(next_ + ahead); }
  [[nodiscard]] const token& token_at(std::size_t index) const {
    return tokens_[std::min(index, tokens_.size() - 1)];
  }

  [[nodiscard]] bool at(std::string_view text) const { return peek().text == text; }
  [[nodiscard]] bool at(token::kind is) const { return peek().is == is; }

  const token& take() { return token_at(next_++); }

  bool accept(std::string_view text) {
    if (!at(text)) return false;
    ++next_;
    return true;
  }

  void expect(std::string_view text, const std::string& remedy) {
    if (!accept(text)) unexpected(in_quotes(text), remedy);
  }

  const token& expect(token::kind is, std::string_view what, const std::string& remedy) {
    if (!at(is)) unexpected(what, remedy);
    return take();
  }

  /// What is missing belongs behind the token before, which may be lines away.
  [[noreturn]] void unexpected(std::string_view what, const std::string& remedy) const {
    const token& found = peek();
    const token& before = token_at(next_ == 0 ? 0 : next_ - 1);
    const bool is_apart = before.line != found.line && before.text != ".";
    refuse(is_apart ? before.line : found.line,
           "expected " + std::string{what} + (is_apart ? " after " + in_quotes(before.text) : "") +
               ", but found " +
               (found.is == token::kind::end ? "the end of the file" : in_quotes(found.text)) +
               (is_apart ? " in line " + std::to_string(found.line) : ""),
           remedy);
  }

 private:
  std::vector<token> tokens_;
  std::size_t next_ = 0;
};

}  // namespace vyre::datalog::detail
