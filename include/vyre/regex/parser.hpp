// Parses Hyperscan's pattern syntax into a syntax tree. Open groups wait on an explicit stack, so
// no pattern can exhaust the call stack.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <vyre/core/lean_vector.hpp>
#include <vyre/regex/automaton.hpp>
#include <vyre/regex/class_parser.hpp>
#include <vyre/regex/condition.hpp>
#include <vyre/regex/intervals.hpp>
#include <vyre/regex/limits.hpp>
#include <vyre/regex/pattern_error.hpp>
#include <vyre/regex/pattern_reader.hpp>
#include <vyre/regex/syntax_tree.hpp>
#include <vyre/regex/unicode.hpp>
#include <vyre/regex/utf8.hpp>

namespace vyre::regex::detail {

/// The modes in force at the start of a pattern. It can change all but `utf8` as it goes.
struct syntax_modes {
  bool caseless = false;
  bool dot_all = false;
  bool multiline = false;
  bool extended = false;
  bool utf8 = false;
};

class parser {
 public:
  parser(std::string_view pattern, syntax_modes modes, utf8_cache& encodings)
      : in_{pattern, modes.utf8}, modes_{modes}, encodings_{&encodings} {
    if (pattern.size() > limits::pattern_bytes) {
      refuse_size("the pattern has", limits::pattern_bytes, "bytes",
                  "split it into several rules with the same id");
    }
    tree_.reserve(pattern.size());
    pending_.reserve(pattern.size());
  }

  [[nodiscard]] expression parse() && {
    while (in_.take("(*UTF8)") || in_.take("(*UTF)")) in_.enable_utf8();
    for (bool quoted = in_.quoted(); !in_.done(); quoted = in_.quoted()) {
      in_.mark();
      if (quoted) {
        push_character(in_.character());
      } else if (!modes_.extended || !skip_layout()) {
        read_construct();
      }
    }
    if (!enclosing_.empty()) {
      in_.mark(group_.opening);
      in_.malformed("the group is never closed", R"(add ), or write \( to match a parenthesis)");
    }
    const node_id root = end_alternation();
    return {std::move(tree_), root, in_.utf8() ? at_character_boundary : always};
  }

 private:
  /// An open group. `pending_` holds its finished branches, then the items of its current branch.
  struct group {
    std::size_t opening = 0;
    std::size_t first_branch = 0;
    std::size_t first_item = 0;
    syntax_modes outer_modes{};
  };

  void read_construct() {
    switch (in_.peek()) {
      case '(':
        open_group();
        break;
      case ')':
        close_group();
        break;
      case '[':
        push_set(classes().bracketed());
        break;
      case '\\':
        read_escape();
        break;
      case '{':
        read_brace();
        break;
      default:
        read_one_character(in_.character());
    }
  }

  void read_one_character(std::uint32_t character) {
    switch (character) {
      case '|':
        end_branch();
        break;
      case '*':
        repeat({0, unbounded});
        break;
      case '+':
        repeat({1, unbounded});
        break;
      case '?':
        repeat({0, 1});
        break;
      case '.':
        push_dot(modes_.dot_all);
        break;
      case '^':
        push_assertion(modes_.multiline ? at_line_start : at_text_start);
        break;
      case '$':
        push_assertion(modes_.multiline ? at_line_end : at_last_line_end);
        break;
      default:
        push_character(character);
    }
  }

  /// Skips one blank or comment of extended mode, if one comes next.
  bool skip_layout() {
    if (in_.at_any_of(" \t\n\v\f\r")) {
      in_.skip(1);
      return true;
    }
    if (!in_.take('#')) return false;
    while (!in_.done() && !in_.take('\n')) in_.character();
    return true;
  }

  // Items

  class_parser classes() { return {in_, modes_.caseless}; }

  void push(node_id item) {
    pending_.push_back(item);
    repeatable_ = true;
  }

  void push_assertion(condition when) {
    push(tree_.add_assertion(when));
    repeatable_ = false;
  }

  void push_set(std::span<const interval> set) {
    if (in_.utf8() && !set.empty() && set.back().last > last_ascii) {
      push(tree_.add_embedded(encodings_->encode(set)));
    } else {
      push(tree_.add_symbols(byte_symbols(set, last_byte)));
    }
  }

  void push_character(std::uint32_t character) {
    const interval alone{character, character};
    if (modes_.caseless) {
      push_set(classes().single(character));
    } else {
      push_set({&alone, 1});
    }
  }

  void push_dot(bool with_newline) {
    static constexpr std::array<interval, 1> anything{{{0, last_code_point}}};
    static constexpr std::array<interval, 2> line{{{0, '\n' - 1}, {'\n' + 1, last_code_point}}};
    push_set(with_newline ? std::span<const interval>{anything} : line);
  }

  // Escapes

  [[noreturn]] void refuse_backreference() const {
    in_.unsupported("backreferences are not supported",
                    "match the wider pattern and compare the groups afterwards");
  }

  [[noreturn]] void refuse_recursion() const {
    in_.unsupported("recursion and subroutine calls are not supported",
                    "write the group out to the depth you need");
  }

  void read_escape() {
    in_.skip(1);
    if (in_.at_any_of(class_parser::escape_letters)) {
      push_set(classes().escape());
    } else if (const std::optional<condition> when = escaped_assertion(in_.peek())) {
      in_.skip(1);
      push_assertion(*when);
    } else if (in_.take('C')) {
      if (in_.utf8()) in_.unsupported(R"(\C is not supported in UTF-8 mode)", "use (?s:.)");
      push_dot(true);
    } else {
      refuse_unsupported_escape();
      push_character(in_.escaped_character());
    }
  }

  static std::optional<condition> escaped_assertion(char letter) {
    switch (letter) {
      case 'A':
        return at_text_start;
      case 'z':
        return at_text_end;
      case 'Z':
        return at_last_line_end;
      case 'b':
        return at_word_boundary;
      case 'B':
        return off_word_boundary;
      default:
        return std::nullopt;
    }
  }

  void refuse_unsupported_escape() {
    if (in_.take("g<") || in_.take("g'")) refuse_recursion();
    if (in_.at_any_of("gk") || at_group_number()) refuse_backreference();
    if (in_.take('G')) in_.unsupported(R"(\G is not supported)", R"(use \A)");
    if (in_.take('K')) in_.unsupported(R"(\K is not supported)", "remove it: it moves no end");
    if (in_.take('N')) in_.unsupported(R"(\N is not supported)", R"(use [^\n])");
    if (in_.take('R')) in_.unsupported(R"(\R is not supported)", R"(use (?:\r\n|\v))");
    if (in_.take('X')) in_.unsupported(R"(\X is not supported)", R"(use \P{M}\p{M}*)");
  }

  /// `\1` to `\7` always name a group; a longer number does only if that many have been opened.
  bool at_group_number() {
    if (!in_.at_any_of("123456789")) return false;
    const std::size_t start = in_.offset();
    const pattern_reader::number number = in_.read_number(10);
    in_.seek(start);
    return number.value < 8 || (number.digits > 1 && number.value <= captures_);
  }

  // Repeats

  /// A brace that opens no repeat is an ordinary character.
  void read_brace() {
    in_.skip(1);
    const std::size_t inside = in_.offset();
    const pattern_reader::number min = in_.read_number(10);
    const pattern_reader::number max = in_.take(',') ? in_.read_number(10) : min;
    if (min.digits + max.digits == 0 || !in_.take('}')) {
      in_.seek(inside);
      push_character('{');
      return;
    }
    if (min.digits == 0) refuse_missing_minimum(max.value);
    if (min.value > limits::repeat_count || max.value > limits::repeat_count) {
      refuse_size("the repeat counts", limits::repeat_count, "rounds",
                  "use * or +, or write several repeats in a row", in_.column());
    }
    if (max.digits != 0 && max.value < min.value) {
      in_.malformed("the repeat's minimum is above its maximum", "swap the two numbers");
    }
    repeat({min.value, max.digits == 0 ? unbounded : max.value});
  }

  [[noreturn]] void refuse_missing_minimum(std::uint32_t max) const {
    const std::string tail = std::string{","}.append(std::to_string(max)).append("}");
    in_.malformed(std::string{"{"}.append(tail).append(
                      " is a repeat in some engines and plain text in others"),
                  std::string{"write {0"}
                      .append(tail)
                      .append(" to repeat, or \\{")
                      .append(tail)
                      .append(" to match the text"));
  }

  void repeat(repeat_bounds bounds) {
    if (!repeatable_) {
      in_.malformed("there is nothing here to repeat",
                    "put what should repeat in a group, or a backslash before this character");
    }
    if (in_.take('+')) {
      in_.unsupported("possessive repeats are not supported", "drop the final +");
    }
    in_.take('?');  // Every end is reported, so a lazy repeat is the same as a greedy one.
    pending_.back() = tree_.add_repeat(pending_.back(), bounds);
    repeatable_ = false;
  }

  // Groups

  void open_group() {
    in_.skip(1);
    const syntax_modes outer = modes_;
    if (in_.peek() == '*') refuse_verb();
    if (in_.take("?#")) {
      skip_comment();
      return;
    }
    repeatable_ = false;
    if (!in_.take('?')) {
      ++captures_;
    } else {
      refuse_unsupported_group();
      if (in_.at_any_of("P<'")) {
        skip_name();
      } else if (!read_modes()) {
        return;
      }
    }
    if (enclosing_.size() == limits::nesting) {
      refuse_size("groups are nested", limits::nesting, "deep", "remove needless groups",
                  in_.column());
    }
    enclosing_.push_back(group_);
    group_ = {in_.marked(), pending_.size(), pending_.size(), outer};
  }

  void close_group() {
    if (enclosing_.empty()) {
      in_.malformed("this ) closes no group", R"(add (, or write \) to match a parenthesis)");
    }
    in_.skip(1);
    push(end_alternation());
    modes_ = group_.outer_modes;
    group_ = enclosing_.back();
    enclosing_.pop_back();
  }

  void end_branch() {
    const node_id branch = tree_.add_sequence(std::span{pending_}.subspan(group_.first_item));
    pending_.resize(group_.first_item++);
    pending_.push_back(branch);
    repeatable_ = false;
  }

  node_id end_alternation() {
    end_branch();
    const node_id whole = tree_.add_alternation(std::span{pending_}.subspan(group_.first_branch));
    pending_.resize(group_.first_branch);
    return whole;
  }

  [[noreturn]] void refuse_verb() {
    if (in_.take("*UTF8)") || in_.take("*UTF)")) {
      in_.malformed("(*UTF8) does not come first", "move it to the start of the pattern");
    }
    if (in_.take("*UCP)")) {
      in_.unsupported("(*UCP) is not supported",
                      R"(use \p{Xwd}, \p{Nd} and \p{Xsp} for \w, \d and \s)");
    }
    in_.unsupported("control verbs are not supported", R"(remove it, or write \* to match a star)");
  }

  void refuse_unsupported_group() {
    if (in_.at_any_of("=!") || in_.take("<=") || in_.take("<!")) {
      in_.unsupported("lookaround is not supported",
                      R"(match the context too, use \b, ^ or $, or check the matches afterwards)");
    }
    if (in_.take("P=")) refuse_backreference();
    if (in_.at_any_of("R&+0123456789") || in_.take("P>") || at_relative_group()) refuse_recursion();
    if (in_.take('>')) in_.unsupported("atomic groups are not supported", "use (?:...)");
    if (in_.take('|')) in_.unsupported("branch reset groups are not supported", "use (?:...)");
    if (in_.take('('))
      in_.unsupported("conditionals are not supported", "write a rule for each case");
    if (in_.at_any_of("C{")) in_.unsupported("callouts are not supported", "remove the group");
  }

  [[nodiscard]] bool at_relative_group() const {
    const std::string_view rest = in_.rest();
    return rest.size() > 1 && rest[0] == '-' && rest[1] >= '0' && rest[1] <= '9';
  }

  void skip_comment() {
    while (!in_.take(')')) {
      if (in_.done()) in_.malformed("the comment is never closed", "add )");
      in_.character();
    }
  }

  /// Nothing is captured, so a name only has to be well-formed.
  void skip_name() {
    const bool angled = in_.take("P<") || in_.take('<');
    const bool opened = angled || in_.take('\'');
    const bool numbered = in_.read_number(10).digits != 0;
    const std::size_t start = in_.offset();
    while (kind_of(static_cast<unsigned char>(in_.peek())) == kinds::word) in_.skip(1);
    if (!opened || numbered || in_.offset() == start || !in_.take(angled ? '>' : '\'')) {
      in_.malformed("the group's name is malformed",
                    "write (?<name>...), with letters, digits and _, and no digit first");
    }
    ++captures_;
  }

  /// Reads `ims-x:` or `ims-x)`, and returns whether it opens a group.
  bool read_modes() {
    set_modes(true);
    const bool complete = !in_.take('-') || set_modes(false);
    if (complete && in_.take(':')) return true;
    if (complete && in_.take(')')) return false;
    in_.malformed("(? is not followed by a known kind of group",
                  "write (?:...), (?<name>...), or flags among i, m, s and x, as in (?i-s)");
  }

  /// Returns whether there were any letters.
  bool set_modes(bool on) {
    const std::size_t start = in_.offset();
    while (in_.at_any_of("imsx")) {
      if (in_.take('i')) modes_.caseless = on;
      if (in_.take('m')) modes_.multiline = on;
      if (in_.take('s')) modes_.dot_all = on;
      if (in_.take('x')) modes_.extended = on;
    }
    return in_.offset() != start;
  }

  pattern_reader in_;
  syntax_modes modes_;
  utf8_cache* encodings_;
  syntax_tree tree_;
  lean_vector<node_id> pending_;
  group group_;
  lean_vector<group> enclosing_;
  std::uint32_t captures_ = 0;
  bool repeatable_ = false;  // Whether a repeat may follow.
};

}  // namespace vyre::regex::detail
