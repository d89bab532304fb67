// Parses Hyperscan's pattern syntax, and ripgrep's and Perl's additions to it. Open groups wait on
// an explicit stack, so no pattern can exhaust the call stack.
#include <optional>
#include <string>
#include <utility>

#include "regex/class_parser.hpp"
#include "regex/group_table.hpp"
#include "regex/syntax_tree.hpp"
#include "regex/unsupported.hpp"

namespace vyre::regex {
namespace {

class parser {
 public:
  parser(std::string_view pattern, const rule_flags& flags, set_pool& sets)
      : tree_{{}, flags}, modes_{flags.modes}, in_{pattern, modes_}, sets_{&sets} {
    if (pattern.size() > limits::pattern_bytes) {
      refuse_size("the pattern has", limits::pattern_bytes, "bytes",
                  "split it into several rules with the same id");
    }
    tree_.nodes.reserve(pattern.size() + 2);
  }

  parser(const parser&) = delete;
  parser& operator=(const parser&) = delete;

  [[nodiscard]] syntax_tree parse() && {
    while (in_.take("(*UTF8)") || in_.take("(*UTF)")) modes_.utf8 = true;
    tree_.flags.modes = modes_;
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
    end_alternation();
    captures_.resolve();
    return std::move(tree_);
  }

 private:
  using edge = syntax::word_edge::kind;

  /// An open group.
  struct group {
    std::size_t opening = 0;
    std::optional<syntax::node> kind{};  ///< None if it only holds its items together.
    syntax_modes outer_modes{};
    std::uint32_t branches = 0;  ///< The finished ones.
    std::uint32_t items = 0;     ///< Of the current branch.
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
        push_dot(modes_.dot_all);
        break;
      case '^':
        push_assertion(modes_.multiline ? line_start() : subject_start());
        break;
      case '$':
        push_assertion(modes_.multiline ? line_end() : subject_end(at_last_line_end));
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

  void push(const syntax::node& item) {
    tree_.nodes.push_back(item);
    ++group_.items;
    repeatable_ = true;
  }

  void push_assertion(const syntax::node& item) {
    push(item);
    repeatable_ = modes_.ripgrep;
  }

  void push_set(character_set set) {
    if (set.whole_characters().empty()) refuse_line_break(set.members());
    push(syntax::set{keep(set.members()), keep(set.whole_characters()), set.takes_lone_bytes(),
                     modes_.utf8});
  }

  // A few bytes name hundreds of intervals. No pattern with this many is within the other limits.
  std::uint32_t keep(std::span<const interval> set) {
    const std::uint32_t known = sets_->size();
    const std::uint32_t number = sets_->intern(set);
    if (number == known) new_intervals_ += set.size();
    if (new_intervals_ > limits::rule_follow_ranges) {
      refuse_size("the pattern's classes have", limits::rule_follow_ranges, "ranges",
                  "split it into several rules");
    }
    return number;
  }

  void push_dot(bool with_line_breaks) {
    interval_list set;
    append_difference({0, last_code_point},
                      std::span{line_breaks}.first(with_line_breaks ? 0
                                                   : modes_.crlf    ? 2
                                                                    : 1),
                      set);
    push_set(character_set{std::move(set)});
  }

  void push_character(std::uint32_t character) {
    if (modes_.caseless || character >= whole_character) {
      character_set set;
      set.add_range(character, character, modes_);
      return push_set(std::move(set));
    }
    const interval alone{character, character};
    refuse_line_break({&alone, 1});
    push(syntax::character{character, modes_.utf8});
  }

  /// Such an item could never match in a line, which would go unnoticed. `\r?` does no harm.
  void refuse_line_break(std::span<const interval> set) const {
    if (!modes_.ripgrep || set.empty() || !includes(modes_.unreadable(), set)) return;
    if (in_.at_any_of("?*") || in_.rest().starts_with("{0,")) return;
    in_.unsupported(R"(the pattern needs \n or \r, but each line is searched without its end)",
                    "use -U to match across lines, or $ for the end of one");
  }

  // Escapes

  void read_escape() {
    in_.skip(1);
    if (class_parser::at_class_escape(in_)) {
      push_set(class_parser{in_}.escape());
    } else if (const std::optional<syntax::node> assertion = read_assertion()) {
      push_assertion(*assertion);
    } else if (in_.take('C')) {
      if (modes_.utf8) in_.unsupported(R"(\C is not supported in UTF-8 mode)", "use (?s:.)");
      push_dot(true);
    } else {
      refuse_unsupported_escape(in_);
      read_other_escape();
    }
  }

  void read_other_escape() {
    if (const std::optional<syntax::backreference> reference = captures_.read_escape()) {
      push(*reference);
    } else if (in_.take('N')) {
      if (in_.peek() == '{' && in_.rest().find_first_of("0123456789") != 1) {
        in_.unsupported(R"(\N{name} is not supported)", R"(write a code point as \x{20AC})");
      }
      push_dot(false);
    } else {
      push_character(in_.escaped_character());
    }
  }

  // Assertions

  [[nodiscard]] syntax::anchor subject_start() const {
    return {modes_.by_line ? at_line_start : at_text_start};
  }

  [[nodiscard]] syntax::node subject_end(condition in_a_block) const {
    return modes_.by_line ? line_end() : syntax::anchor{in_a_block};
  }

  [[nodiscard]] syntax::node line_end() const {
    if (modes_.by_line) return syntax::line_end{};
    return syntax::anchor{modes_.crlf ? at_crlf_line_end : at_line_end};
  }

  [[nodiscard]] syntax::anchor line_start() const {
    if (modes_.python) return {at_line_start | between(kinds::newline, kinds::all)};
    return {modes_.crlf ? at_crlf_line_start : at_line_start};
  }

  [[nodiscard]] syntax::word_edge at(edge which) const {
    return {which, modes_.unicode_classes || (modes_.ripgrep && modes_.utf8)};
  }

  std::optional<syntax::node> read_assertion() {
    if (in_.take('A')) return subject_start();
    if (in_.take('z')) return subject_end(at_text_end);
    if (in_.take('Z')) return subject_end(modes_.python ? at_text_end : at_last_line_end);
    if (modes_.ripgrep) {
      if (in_.take('<') || in_.take("b{start}")) return at(edge::start);
      if (in_.take('>') || in_.take("b{end}")) return at(edge::end);
      if (in_.take("b{start-half}")) return at(edge::start_half);
      if (in_.take("b{end-half}")) return at(edge::end_half);
    }
    if (modes_.unicode_classes && in_.at_any_of("bB"))
      tree_.note_perl_syntax("a word boundary with flag W", in_.column());
    if (in_.take('b')) return at(edge::either);
    if (in_.take('B')) return at(edge::neither);
    return std::nullopt;
  }

  // Repeats

  /// A brace that opens no repeat is an ordinary character.
  void read_brace() {
    in_.skip(1);
    const std::size_t inside = in_.offset();
    const pattern_reader::number min = read_count();
    const bool has_comma = in_.take(',');
    const pattern_reader::number max = has_comma ? read_count() : min;
    const bool has_count = min.digits + max.digits != 0 || (modes_.python && has_comma);
    if (!has_count || !in_.take('}')) {
      in_.seek(inside);
      push_character('{');
      return;
    }
    if (min.digits == 0 && !modes_.python) refuse_missing_minimum(max.value);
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
    const std::string typed = std::string{"{,"} + std::to_string(max) + "}";
    in_.malformed(typed + " is a repeat in some engines and plain text in others",
                  std::string{"write {0"} + typed.substr(1) + " to repeat, or \\" + typed +
                      " to match the text");
  }

  void repeat(repeat_bounds bounds) {
    if (!repeatable_) {
      in_.malformed("there is nothing here to repeat",
                    "put what should repeat in a group, or a backslash before this character");
    }
    while (modes_.extended && !modes_.ripgrep && skip_layout()) continue;
    const bool is_possessive = in_.take('+');
    if (is_possessive) tree_.note_perl_syntax("a possessive repeat", in_.column());
    bounds.lazy = !is_possessive && in_.take('?') != modes_.ungreedy;
    tree_.nodes.emplace_back(syntax::repeat{bounds});
    if (is_possessive) tree_.nodes.emplace_back(syntax::atomic_group{});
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
    if (in_.take("?P=")) return push(captures_.read_named_reference());
    repeatable_ = false;
    std::optional<syntax::node> kind;
    if (!in_.take('?')) {
      kind = syntax::group{captures_.open()};
    } else {
      refuse_unsupported_group(in_);
      kind = read_group_kind();
      if (!kind && !read_modes()) return;
    }
    if (enclosing_.size() == limits::nesting) {
      refuse_size("groups are nested", limits::nesting, "deep", "remove needless groups",
                  in_.column());
    }
    enclosing_.push_back(group_);
    group_ = {in_.marked(), kind, outer};
  }

  /// After `(?`.
  std::optional<syntax::node> read_group_kind() {
    const bool behind = in_.rest().starts_with("<=") || in_.rest().starts_with("<!");
    if (behind || in_.at_any_of("=!")) {
      tree_.note_perl_syntax("lookaround", in_.column());
      in_.skip(behind ? 1 : 0);
      return syntax::lookaround{behind, in_.character() == '!',
                                static_cast<std::uint32_t>(in_.column())};
    }
    if (in_.take('>')) {
      tree_.note_perl_syntax("an atomic group", in_.column());
      return syntax::atomic_group{};
    }
    if (in_.at_any_of("P<'")) return syntax::group{captures_.open_named()};
    return std::nullopt;
  }

  void close_group() {
    if (enclosing_.empty()) {
      in_.malformed("this ) closes no group", R"(add (, or write \) to match a parenthesis)");
    }
    in_.skip(1);
    end_alternation();
    if (group_.kind) tree_.nodes.push_back(*group_.kind);
    modes_ = group_.outer_modes;
    group_ = enclosing_.back();
    enclosing_.pop_back();
    ++group_.items;
    repeatable_ = true;
  }

  void end_branch() {
    tree_.nodes.emplace_back(syntax::sequence{std::exchange(group_.items, 0)});
    ++group_.branches;
    repeatable_ = false;
  }

  void end_alternation() {
    end_branch();
    if (group_.branches > 1) tree_.nodes.emplace_back(syntax::alternation{group_.branches});
  }

  void skip_comment() {
    while (!in_.take(')')) {
      if (in_.done()) in_.malformed("the comment is never closed", "add )");
      in_.character();
    }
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
    while (in_.at_any_of(modes_.ripgrep ? "imsxuRU" : modes_.python && on ? "imsxau" : "imsx")) {
      if (in_.take('i')) modes_.caseless = on;
      if (in_.take('m')) modes_.multiline = on;
      if (in_.take('s')) modes_.dot_all = on;
      if (in_.take('x')) modes_.extended = on;
      if (modes_.python && on && in_.take('a')) modes_.unicode_classes = false;
      if (modes_.python && on && in_.take('u')) modes_.unicode_classes = modes_.utf8;
      if (!modes_.ripgrep) continue;
      if (in_.take('u')) modes_.utf8 = on;
      if (in_.take('R')) modes_.crlf = on;
      if (in_.take('U')) modes_.ungreedy = on;
    }
    return in_.offset() != start;
  }

  syntax_tree tree_;
  syntax_modes modes_;
  pattern_reader in_;
  set_pool* sets_;
  std::size_t new_intervals_ = 0;
  group group_;
  std::vector<group> enclosing_;
  group_table captures_{in_, tree_};
  bool repeatable_ = false;  // Whether a repeat may follow.
};

syntax_tree parse_classes_either_way(std::string_view text, rule_flags flags, set_pool& sets) {
  if (flags.modes.class_operators) {
    // As with `rg --engine auto`: what is not ripgrep's syntax, such as `[[]`, may be PCRE's.
    try {
      return parser{text, flags, sets}.parse();
    } catch (const pattern_error& fault) {
      if (fault.code() != errc::syntax) throw;
      flags.modes.class_operators = false;
    }
  }
  return parser{text, flags, sets}.parse();
}

}  // namespace

syntax_tree parse(std::string_view text, rule_flags flags, set_pool& sets) {
  syntax_tree tree = parse_classes_either_way(text, flags, sets);
  if (!tree.perl_syntax || flags.modes.perl) return tree;
  flags.modes.perl = true;
  return parse_classes_either_way(text, flags, sets);
}

}  // namespace vyre::regex
