// The s-expressions of one line, read without recursion. A comment cannot start inside a list,
// which would then never close, so there `#` and `;` are parts of names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/core/detail/characters.hpp>
#include <vyre/core/error.hpp>
#include <vyre/egraph/constant.hpp>
#include <vyre/io/detail/typed_text.hpp>

namespace vyre::io::detail {

/// The code point that `text` starts with. It is not empty.
inline std::uint32_t first_code_point(std::string_view text) {
  return vyre::detail::take_code_point(text);
}

/// With the spaces of Unicode, which come along when a rule is copied from a page or a paper.
inline bool starts_blank(std::string_view text) {
  if (is_ascii(text.front())) return is_blank(text.front());
  const std::uint32_t code = first_code_point(text);
  return code == 0xA0 || (code >= 0x2000 && code <= 0x200A) || code == 0x202F || code == 0x205F ||
         code == 0x3000;
}

/// Whether the first character shows as nothing, so that two names could differ unseen.
inline bool starts_invisibly(std::string_view text) {
  if (is_ascii(text.front())) return is_control(text.front());
  const std::uint32_t code = first_code_point(text);
  return code < 0xA0 || code == 0xAD || code == 0x200B || code == 0x200E || code == 0x200F ||
         code == 0x2028 || code == 0x2029 || code == 0x2060 || code == 0xFEFF;
}

inline bool ends_atom(std::string_view rest) {
  return rest.empty() || rest.front() == '(' || rest.front() == ')' || starts_blank(rest);
}

/// Rust source has whole patterns in quotes. Pasted here, each would be a single atom.
constexpr bool looks_like_pattern(std::string_view name) {
  return name.starts_with('?') || (name.starts_with('(') && name.ends_with(')'));
}

inline std::string_view skip_spaces(std::string_view text) {
  while (!text.empty() && starts_blank(text)) vyre::detail::take_code_point(text);
  return text;
}

/// Whether `text` holds no more than a comment.
inline bool is_blank_or_comment(std::string_view text) {
  text = skip_spaces(text);
  return text.empty() || text.front() == '#' || text.front() == ';';
}

struct s_atom {
  std::string name;
  std::size_t offset = 0;  ///< In its line.
  std::uint32_t arity = 0;
  bool is_variable = false;
};

/// Each atom comes before its children.
using s_expression = std::vector<s_atom>;

class s_expression_line {
 public:
  /// `bad_constant` gets the error for the first number of a file that cannot be a constant.
  s_expression_line(const typed_line& line, std::string_view file,
                    std::optional<error>& bad_constant)
      : text_{line.text}, number_{line.number}, file_{file}, bad_constant_{&bad_constant} {
    if (!is_utf8(text_)) {
      throw error{errc::syntax, line_place(file, number_), "this line is not valid UTF-8",
                  "save the file as UTF-8 text"};
    }
  }

  /// What is left, from the first character that is not blank.
  std::string_view rest() {
    at_ = text_.size() - skip_spaces(text_.substr(at_)).size();
    return text_.substr(at_);
  }

  /// Takes `word` if it comes next.
  bool take(std::string_view word) {
    const bool found = rest().starts_with(word);
    if (found) at_ += word.size();
    return found;
  }

  /// The same, if no more of a name follows it.
  bool take_word(std::string_view word) {
    if (!rest().starts_with(word)) return false;
    const std::string_view after = rest().substr(word.size());
    return (ends_atom(after) || after.starts_with(';')) && take(word);
  }

  /// What has been taken of `earlier`, a former `rest`.
  [[nodiscard]] std::string_view taken_from(std::string_view earlier) const {
    return earlier.substr(0, earlier.size() - (text_.size() - at_));
  }

  /// `what` is its name in messages.
  s_expression take_expression(const std::string& what) {
    struct open_list {
      std::size_t offset;
      std::size_t head;
    };
    s_expression atoms;
    std::vector<open_list> open;
    do {
      if (rest().empty() || (open.empty() && rest().starts_with(';'))) {
        if (open.empty()) refuse("there is no " + what, "write an atom, or a list such as (f x)");
        refuse_at(open.back().offset, "this '(' is never closed",
                  "add a ')', and keep the whole " + what + " on one line");
      }
      if (open.empty()) refuse_stray_parenthesis();
      if (take(")")) {
        open.pop_back();
        continue;
      }
      if (!open.empty()) ++atoms[open.back().head].arity;
      const std::size_t offset = at_;
      const bool is_list = take("(");
      if (is_list) open.push_back({offset, atoms.size()});
      atoms.push_back(is_list ? take_operator() : take_atom(!open.empty()));
      if (open.empty() && !atoms[0].is_variable && looks_like_pattern(atoms[0].name)) {
        refuse_at(offset, "the whole " + what + " is in quotes, which makes it one atom",
                  "remove the quotes or, if one atom is meant, put it in parentheses");
      }
    } while (!open.empty());
    return atoms;
  }

  /// A comment may follow the last expression.
  void require_end(const std::string& what, std::string_view remedy) {
    refuse_stray_parenthesis();
    if (is_blank_or_comment(rest())) return;
    refuse(in_quotes(rest()) + " follows the " + what, remedy);
  }

  void refuse_stray_parenthesis() {
    if (rest().starts_with(')')) refuse("this ')' closes nothing", "remove it, or add a '('");
  }

  [[noreturn]] void refuse(std::string_view cause, std::string_view remedy) const {
    refuse_at(at_, cause, remedy);
  }

  [[noreturn]] void refuse_at(std::size_t offset, std::string_view cause, std::string_view remedy,
                              errc code = errc::syntax) const {
    throw refusal_at(offset, cause, remedy, code);
  }

  [[nodiscard]] error refusal_at(std::size_t offset, std::string_view cause,
                                 std::string_view remedy, errc code = errc::syntax) const {
    const text_position position{number_, column_after(text_.substr(0, offset))};
    return {code, position.in(file_), cause, remedy};
  }

  void check_constants(std::span<const s_atom> atoms) {
    for (const s_atom& atom : atoms) {
      if (*bad_constant_ || atom.arity != 0) continue;
      if (const char* const fault = egraph::numeral::of(atom.name).fault) {
        *bad_constant_ = refusal_at(atom.offset, in_quotes(atom.name) + " is no constant: " + fault,
                                    egraph::numeral::remedy, errc::limit_exceeded);
      }
    }
  }

 private:
  s_atom take_operator() {
    if (ends_atom(rest())) {
      refuse("a list must start with an operator", "write one after the '(', as in (f x)");
    }
    s_atom head = take_atom(/*in_list=*/true);
    if (head.is_variable) {
      refuse_at(head.offset, "the variable " + in_quotes(head.name) + " stands for an operator",
                "name the operator, or make it a child, as in (apply ?f ?x)");
    }
    return head;
  }

  [[nodiscard]] bool at_end_of_atom(bool in_list) const {
    return ends_atom(text_.substr(at_)) || (!in_list && text_[at_] == ';');
  }

  s_atom take_atom(bool in_list) {
    const std::size_t start = at_;
    if (take("\"")) return {take_quoted(start, in_list), start};
    for (; !at_end_of_atom(in_list); ++at_) {
      if (!starts_invisibly(text_.substr(at_))) continue;
      refuse("a name has an invisible character here", "remove it, or put the name in quotes");
    }
    // As in egg, a ? alone is an operator.
    return {std::string{text_.substr(start, at_ - start)}, start, 0,
            text_[start] == '?' && at_ - start > 1};
  }

  std::string take_quoted(std::size_t start, bool in_list) {
    std::string name;
    while (at_ < text_.size()) {
      const char each = text_[at_++];
      if (each == '"') {
        if (at_end_of_atom(in_list)) return name;
        refuse("text follows a closing quote", R"(add a space, or write a quote in a name as \")");
      }
      name += each == '\\' ? take_escape() : each;
    }
    refuse_at(start, "this quote is never closed", R"(add a " where the name ends)");
  }

  /// A backslash that starts no escape stands for itself.
  char take_escape() {
    const std::string_view next = text_.substr(at_, 3);
    if (next.starts_with('"') || next.starts_with('\\')) return text_[at_++];
    if (next.size() < 3 || next[0] != 'x') return '\\';
    const std::optional<unsigned> code = number_in<unsigned>(next.substr(1), 16);
    if (!code || *code >= 0x80) return '\\';
    at_ += next.size();
    return static_cast<char>(*code);
  }

  std::string_view text_;
  std::size_t number_;
  std::string_view file_;
  std::optional<error>* bad_constant_;
  std::size_t at_ = 0;
};

}  // namespace vyre::io::detail
