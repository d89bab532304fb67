// Parses Hyperscan's pattern syntax, and ripgrep's additions to it, into a syntax tree. Open groups
// wait on an explicit stack, so no pattern can exhaust the call stack.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <vyre/core/lean_vector.hpp>
#include <vyre/regex/character_encoding.hpp>
#include <vyre/regex/character_set.hpp>
#include <vyre/regex/class_parser.hpp>
#include <vyre/regex/condition.hpp>
#include <vyre/regex/intervals.hpp>
#include <vyre/regex/item_builder.hpp>
#include <vyre/regex/limits.hpp>
#include <vyre/regex/pattern_error.hpp>
#include <vyre/regex/pattern_reader.hpp>
#include <vyre/regex/syntax_modes.hpp>
#include <vyre/regex/syntax_tree.hpp>
#include <vyre/regex/unsupported.hpp>

namespace vyre::regex::detail {

class parser {
 public:
  parser(std::string_view pattern, const rule_flags& flags, character_encoding& encoding)
      : modes_{flags.modes},
        allow_empty_{flags.allow_empty},
        in_{pattern, modes_},
        items_{tree_, modes_, encoding} {
    if (pattern.size() > limits::pattern_bytes) {
      refuse_size("the pattern has", limits::pattern_bytes, "bytes",
                  "split it into several rules with the same id");
    }
    tree_.reserve(pattern.size());
    pending_.reserve(pattern.size());
  }

  parser(const parser&) = delete;
  parser& operator=(const parser&) = delete;

  [[nodiscard]] expression parse() && {
    while (in_.take("(*UTF8)") || in_.take("(*UTF)")) modes_.utf8 = true;
    const syntax_modes outermost = modes_;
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
    modes_ = outermost;
    const node_id root = items_.add_ends(end_alternation());
    if (tree_[root].vacuous && !allow_empty_) {
      throw pattern_error{
          errc::invalid_argument, 1, "the pattern matches the empty string, and so at every offset",
          "make it match at least one character, or add flag V (in a rules file, ID:/regex/V)"};
    }
    return {std::move(tree_), root, items_.empty_allowed()};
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
        push_set(class_parser{in_}.bracketed());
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
        push(items_.add_dot(modes_.dot_all));
        break;
      case '^':
        push_assertion(items_.caret());
        break;
      case '$':
        push_assertion(items_.dollar());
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

  void push(node_id item) {
    pending_.push_back(item);
    repeatable_ = true;
  }

  void push_assertion(condition when) {
    push(tree_.add_assertion(when));
    repeatable_ = modes_.ripgrep;
  }

  void push_set(character_set set) {
    if (set.whole_characters().empty()) refuse_line_break(set.members());
    push(items_.add_set(set));
  }

  void push_character(std::uint32_t character) {
    if (modes_.caseless || character >= whole_character) {
      character_set set;
      set.add_range(character, character, modes_);
      return push_set(std::move(set));
    }
    const interval alone{character, character};
    refuse_line_break({&alone, 1});
    push(items_.add_set({&alone, 1}));
  }

  /// Such an item could never match in a line, which would go unnoticed. `\r?` does no harm.
  void refuse_line_break(std::span<const interval> set) const {
    if (!modes_.ripgrep || set.empty() || !includes(items_.unreadable(), set)) return;
    if (in_.at_any_of("?*") || in_.rest().starts_with("{0,")) return;
    in_.unsupported(R"(the pattern needs \n or \r, but each line is searched without its end)",
                    "use -U to match across lines, or $ for the end of one");
  }

  // Escapes

  void read_escape() {
    in_.skip(1);
    if (class_parser::at_class_escape(in_)) {
      push_set(class_parser{in_}.escape());
    } else if (const std::optional<condition> when = read_assertion()) {
      push_assertion(*when);
    } else if (in_.take('C')) {
      if (modes_.utf8) in_.unsupported(R"(\C is not supported in UTF-8 mode)", "use (?s:.)");
      push(items_.add_dot(true));
    } else {
      refuse_unsupported_escape(in_, captures_);
      push_character(in_.escaped_character());
    }
  }

  std::optional<condition> read_assertion() {
    if (in_.take('A')) return items_.subject_start();
    if (in_.take('z')) return items_.subject_end(false);
    if (in_.take('Z')) return items_.subject_end(true);
    if (modes_.ripgrep) {
      if (in_.take('<') || in_.take("b{start}")) return items_.at(word_edge::start);
      if (in_.take('>') || in_.take("b{end}")) return items_.at(word_edge::end);
      if (in_.take("b{start-half}")) return items_.at(word_edge::start_half);
      if (in_.take("b{end-half}")) return items_.at(word_edge::end_half);
    }
    if (modes_.unicode_classes && in_.at_any_of("bB")) {
      in_.unsupported(R"(\b and \B are not supported with flag W)",
                      R"(drop the flag, or match the context too, as with (?:^|\W))");
    }
    if (in_.take('b')) return items_.at(word_edge::either);
    if (in_.take('B')) return items_.at(word_edge::neither);
    return std::nullopt;
  }

  // Repeats

  /// A brace that opens no repeat is an ordinary character.
  void read_brace() {
    in_.skip(1);
    const std::size_t inside = in_.offset();
    const pattern_reader::number min = read_count();
    const pattern_reader::number max = in_.take(',') ? read_count() : min;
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

  pattern_reader::number read_count() {
    while (modes_.ripgrep && in_.take(' ')) continue;
    const pattern_reader::number count = in_.read_number(10);
    while (modes_.ripgrep && in_.take(' ')) continue;
    return count;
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
    pending_.back() = items_.add_repeat(pending_.back(), bounds);
    repeatable_ = modes_.ripgrep;
  }

  // Groups

  void open_group() {
    in_.skip(1);
    const syntax_modes outer = modes_;
    if (in_.peek() == '*') refuse_verb(in_);
    if (in_.take("?#")) {
      skip_comment();
      return;
    }
    repeatable_ = false;
    if (!in_.take('?')) {
      ++captures_;
    } else {
      refuse_unsupported_group(in_);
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
    const kind_set letters = kinds::word | (modes_.ripgrep ? kinds::beyond_ascii : 0);
    while ((kind_of(static_cast<unsigned char>(in_.peek())) & letters) != 0 ||
           (modes_.ripgrep && in_.at_any_of(".[]"))) {
      in_.skip(1);
    }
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
    while (in_.at_any_of(modes_.ripgrep ? "imsxuRU" : "imsx")) {
      if (in_.take('i')) modes_.caseless = on;
      if (in_.take('m')) modes_.multiline = on;
      if (in_.take('s')) modes_.dot_all = on;
      if (in_.take('x')) modes_.extended = on;
      if (!modes_.ripgrep) continue;
      if (in_.take('u')) modes_.utf8 = on;
      if (in_.take('R')) modes_.crlf = on;
      in_.take('U');  // It swaps lazy and greedy.
    }
    return in_.offset() != start;
  }

  syntax_modes modes_;
  bool allow_empty_;
  pattern_reader in_;
  syntax_tree tree_;
  item_builder items_;
  lean_vector<node_id> pending_;
  group group_;
  lean_vector<group> enclosing_;
  std::uint32_t captures_ = 0;
  bool repeatable_ = false;  // Whether a repeat may follow.
};

}  // namespace vyre::regex::detail
