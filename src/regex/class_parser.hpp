// Reads the syntax that stands for a set of characters: `[...]`, `[:alpha:]`, `\d` and `\p{...}`.
// In Hyperscan, caseless matching widens characters and ranges; in ripgrep, named classes too.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include <vyre/regex/limits.hpp>

#include "regex/character_set.hpp"
#include "regex/named_classes.hpp"
#include "regex/pattern_reader.hpp"

namespace vyre::regex {

/// Reads one set. It may hold code points that the reader's mode has no characters for.
class class_parser {
 public:
  explicit class_parser(pattern_reader& reader) : in_{&reader} {}

  /// Whether the letter that comes next makes a class of the backslash before it.
  static bool at_class_escape(const pattern_reader& in) {
    return in.at_any_of("dDhHpPsSVwW") ||
           (in.peek() == 'v' && !in.modes().ripgrep && !in.modes().python);
  }

  /// Reads from the letter of an escape such as `\d`.
  [[nodiscard]] character_set escape() {
    character_set set;
    add_escape(set);
    return set;
  }

  /// Reads from the opening bracket.
  [[nodiscard]] character_set bracketed() {
    if (posix_item()) {
      in_->malformed("a POSIX class stands outside a class", "add brackets, as in [[:digit:]]");
    }
    return read_class();
  }

 private:
  [[nodiscard]] const syntax_modes& modes() const { return in_->modes(); }

  character_set read_class() {
    const std::size_t opening = in_->offset();
    if (++depth_ > limits::nesting) {
      refuse_size("classes are nested", limits::nesting, "deep", "remove needless brackets",
                  in_->column());
    }
    in_->skip(1);
    const bool negated = !in_->quoted() && in_->take('^');
    character_set set = read_operand(opening);
    while (!in_->take(']')) {
      const char operation = in_->peek();
      in_->mark();
      in_->skip(2);
      if (in_->peek() == ']') in_->malformed("the operator lacks its second set", "escape it");
      set.combine(operation, read_operand(opening));
    }
    if (negated) set.negate();
    --depth_;
    return set;
  }

  /// Reads at least one member, so a bracket that comes first is one.
  character_set read_operand(std::size_t opening) {
    character_set set;
    for (bool first = true; first || !at_operand_end(); first = false) {
      skip_blanks();
      if (in_->quoted(); in_->done()) {
        in_->mark(opening);
        in_->malformed("the class is never closed", R"(add ], or write \[ to match a bracket)");
      }
      add_member(set);
      skip_blanks();
    }
    return set;
  }

  void skip_blanks() {
    while (modes().extended && modes().class_operators && in_->at_any_of(" \t\n\v\f\r")) {
      in_->skip(1);
    }
  }

  bool at_operand_end() {
    if (in_->quoted()) return false;
    const std::string_view next = in_->rest().substr(0, 2);
    return in_->peek() == ']' ||
           (modes().class_operators && (next == "&&" || next == "--" || next == "~~"));
  }

  void add_member(character_set& set) {
    const std::size_t start = in_->offset();
    const std::optional<std::uint32_t> low = read_item(set);
    if (!low) return;
    std::optional<std::uint32_t> high = low;
    if (!in_->quoted() && !at_operand_end() && in_->take('-')) {
      if ((!in_->quoted() && in_->peek() == ']') || in_->done()) {
        set.add_range('-', '-', modes());
      } else {
        high = read_item(set);
      }
    }
    in_->mark(start);
    if (!high) in_->malformed("a range ends in a class", R"(write \- to match a hyphen)");
    if (code_point_of(*high) < code_point_of(*low)) {
      in_->malformed("the range runs backwards", R"(swap its ends, or write \- to match a hyphen)");
    }
    set.add_range(*low, *high, modes());
  }

  /// Returns a character. A class is added to `set` at once, and gives none.
  std::optional<std::uint32_t> read_item(character_set& set) {
    if (in_->quoted()) return in_->character();
    in_->mark();
    if (const std::optional<std::string_view> name = posix_item()) {
      add_posix(*name, set);
      return std::nullopt;
    }
    if (modes().class_operators && in_->peek() == '[') {
      set.add(read_class());
      return std::nullopt;
    }
    if (!in_->take('\\')) return in_->character();
    if (at_class_escape(*in_)) {
      add_escape(set);
      return std::nullopt;
    }
    if (in_->at_any_of("ABCGKNRXZgkz")) {
      in_->malformed("this escape has no meaning in a class",
                     "move it out of the class, or drop the backslash to match the letter");
    }
    return in_->take('b') ? std::uint32_t{'\b'} : in_->escaped_character();
  }

  /// Reads `[:name:]` if it comes next.
  std::optional<std::string_view> posix_item() {
    const std::string_view rest = in_->rest();
    const bool opens = rest.starts_with("[:") || rest.starts_with("[.") || rest.starts_with("[=");
    if (!opens) return std::nullopt;
    // Many openings can share one closing bracket, which is searched for only once.
    if (closing_ <= in_->offset()) {
      std::size_t end = rest.find(']');
      while (end != std::string_view::npos && rest[end - 1] == '\\') end = rest.find(']', end + 1);
      closing_ = in_->offset() + std::min(end, rest.size());
    }
    const std::size_t end = closing_ - in_->offset();
    if (end < 3 || end == rest.size() || rest[end - 1] != rest[1]) return std::nullopt;
    if (rest[1] != ':') {
      // ripgrep has no collating elements, and so reads `[.,.]` as the class that it looks like.
      if (modes().ripgrep && depth_ == 0) return std::nullopt;
      in_->unsupported("POSIX collating elements are not supported", "list the characters instead");
    }
    in_->skip(end + 1);
    return rest.substr(2, end - 3);
  }

  void add_posix(std::string_view name, character_set& set) {
    const bool negated = name.starts_with('^');
    if (negated) name.remove_prefix(1);
    const bool is_one_case = name == "lower" || name == "upper";
    if (modes().caseless && is_one_case && !modes().unicode_classes) name = "alpha";
    interval_list named;
    if (!append_posix_class(name, modes(), named)) {
      in_->malformed("there is no POSIX class of this name",
                     "use alnum, alpha, ascii, blank, cntrl, digit, graph, lower, print, punct, "
                     "space, upper, word or xdigit");
    }
    if (modes().ripgrep) add_other_cases(named, modes());
    add_named(std::move(named), negated, set);
  }

  void add_escape(character_set& set) {
    const std::uint32_t letter = in_->character();
    bool negated = letter < 'a';
    interval_list named;
    switch (const auto lower = static_cast<char>(letter | 0x20U)) {
      case 'h':
        append(named, horizontal_space);
        break;
      case 'v':
        append(named, vertical_space);
        break;
      case 'p':
        negated = negated != read_property(named);
        if (modes().ripgrep) add_other_cases(named, modes());
        break;
      default:
        append_perl_class(lower, modes(), named);
    }
    add_named(std::move(named), negated, set);
  }

  static void add_named(interval_list members, bool negated, character_set& set) {
    character_set named{std::move(members)};
    if (negated) named.negate();
    set.add(std::move(named));
  }

  /// Reads `L`, `{Greek}` or `{^Greek}`, and returns whether it had the caret.
  bool read_property(interval_list& out) {
    const bool braced = in_->take('{');
    const bool negated = braced && in_->take('^');
    const std::size_t length = braced ? in_->rest().find('}') : 1;
    const auto append = modes().ripgrep ? append_loose_property : append_property;
    if (length > in_->rest().size() || !append(in_->rest().substr(0, length), out)) {
      in_->malformed("there is no Unicode property of this name",
                     R"(name a general category, as in \p{Lu}, or a script, as in \p{Greek})");
    }
    in_->skip(braced ? length + 1 : length);
    return negated;
  }

  pattern_reader* in_;
  std::size_t depth_ = 0;
  std::size_t closing_ = 0;  // The offset of the next unescaped `]`, once it has been looked for.
};

}  // namespace vyre::regex
