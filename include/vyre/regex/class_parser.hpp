// Reads the syntax that stands for a set of characters: `[...]`, `[:alpha:]`, `\d` and `\p{...}`.
// As in Hyperscan, caseless matching widens characters and ranges but not named classes.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include <vyre/regex/intervals.hpp>
#include <vyre/regex/pattern_reader.hpp>
#include <vyre/regex/unicode.hpp>

namespace vyre::regex::detail {

/// Appends the POSIX class `name`, and returns false if there is none.
inline bool append_posix_class(std::string_view name, interval_list& out) {
  struct named_class {
    std::string_view name;
    std::string_view bounds;  // The first and the last byte of each range.
  };
  static constexpr std::array<named_class, 14> classes{{
      {"alnum", "09AZaz"},
      {"alpha", "AZaz"},
      {"ascii", {"\0\x7F", 2}},
      {"blank", "\t\t  "},
      {"cntrl", {"\0\x1F\x7F\x7F", 4}},
      {"digit", "09"},
      {"graph", "!~"},
      {"lower", "az"},
      {"print", " ~"},
      {"punct", "!/:@[`{~"},
      {"space", "\t\r  "},
      {"upper", "AZ"},
      {"word", "09AZ__az"},
      {"xdigit", "09AFaf"},
  }};
  for (const auto& [known, bounds] : classes) {
    if (known != name) continue;
    for (std::size_t index = 0; index < bounds.size(); index += 2) {
      out.push_back({static_cast<std::uint32_t>(bounds[index]),
                     static_cast<std::uint32_t>(bounds[index + 1])});
    }
    return true;
  }
  return false;
}

inline constexpr std::array<interval, 9> horizontal_space{{{'\t', '\t'},
                                                           {' ', ' '},
                                                           {0xA0, 0xA0},
                                                           {0x1680, 0x1680},
                                                           {0x180E, 0x180E},
                                                           {0x2000, 0x200A},
                                                           {0x202F, 0x202F},
                                                           {0x205F, 0x205F},
                                                           {0x3000, 0x3000}}};
inline constexpr std::array<interval, 3> vertical_space{
    {{'\n', '\r'}, {0x85, 0x85}, {0x2028, 0x2029}}};

/// Appends `\p{name}`, a Unicode property or one of PCRE's own, and returns false if there is none.
inline bool append_property(std::string_view name, interval_list& out) {
  if (name == "Any") {
    out.push_back({0, last_code_point});
  } else if (name == "Xan" || name == "Xwd") {
    append_unicode_property("L", out);
    append_unicode_property("N", out);
    if (name == "Xwd") out.push_back({'_', '_'});
  } else if (name == "Xsp" || name == "Xps") {
    out.append(horizontal_space);
    out.append(vertical_space);
  } else {
    return append_unicode_property(name, out);
  }
  return true;
}

/// Reads one set. It may hold code points that the reader's mode has no characters for.
class class_parser {
 public:
  class_parser(pattern_reader& reader, bool caseless) : in_{&reader}, caseless_{caseless} {}

  /// The letters that make a class of a backslash.
  static constexpr std::string_view escape_letters = "dDhHpPsSvVwW";

  [[nodiscard]] interval_list single(std::uint32_t character) && {
    add_range({character, character});
    return finish(false);
  }

  /// Reads from the letter of an escape such as `\d`.
  [[nodiscard]] interval_list escape() && {
    add_escape();
    return finish(false);
  }

  /// Reads from the opening bracket.
  [[nodiscard]] interval_list bracketed() && {
    const std::size_t opening = in_->offset();
    if (posix_item()) {
      in_->malformed("a POSIX class stands outside a class", "add brackets, as in [[:digit:]]");
    }
    in_->skip(1);
    const bool negated = !in_->quoted() && in_->take('^');
    // A bracket that comes first is a member.
    for (bool first = true; in_->quoted() || first || !in_->take(']'); first = false) {
      if (in_->done()) {
        in_->mark(opening);
        in_->malformed("the class is never closed", R"(add ], or write \[ to match a bracket)");
      }
      add_member();
    }
    return finish(negated);
  }

 private:
  interval_list finish(bool negated) {
    coalesce(set_);
    if (!negated) return std::move(set_);
    interval_list complement;
    append_difference({0, last_code_point}, set_, complement);
    return complement;
  }

  void add_range(interval range) {
    set_.push_back(range);
    if (caseless_) case_closure{range, in_->utf8() ? last_code_point : last_ascii}.append_to(set_);
  }

  void add_named(interval_list& named, bool negated) {
    coalesce(named);
    if (negated) {
      append_difference({0, last_code_point}, named, set_);
    } else {
      set_.append(named);
    }
  }

  void add_member() {
    // A class that lists large sets many times must not pile them all up.
    if (set_.size() > (2 * coalesced_size_) + 64) {
      coalesce(set_);
      coalesced_size_ = set_.size();
    }
    const std::size_t start = in_->offset();
    const std::optional<std::uint32_t> low = read_item();
    if (!low) return;
    std::optional<std::uint32_t> high = low;
    if (!in_->quoted() && in_->take('-')) {
      if ((!in_->quoted() && in_->peek() == ']') || in_->done()) {
        add_range({'-', '-'});
      } else {
        high = read_item();
      }
    }
    in_->mark(start);
    if (!high) in_->malformed("a range ends in a class", R"(write \- to match a hyphen)");
    if (*high < *low) {
      in_->malformed("the range runs backwards", R"(swap its ends, or write \- to match a hyphen)");
    }
    add_range({*low, *high});
  }

  /// Returns a character. A named class is added at once, and gives none.
  std::optional<std::uint32_t> read_item() {
    if (in_->quoted()) return in_->character();
    in_->mark();
    if (const std::optional<std::string_view> name = posix_item()) {
      add_posix(*name);
      return std::nullopt;
    }
    if (!in_->take('\\')) return in_->character();
    if (in_->at_any_of(escape_letters)) {
      add_escape();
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
      in_->unsupported("POSIX collating elements are not supported", "list the characters instead");
    }
    in_->skip(end + 1);
    return rest.substr(2, end - 3);
  }

  void add_posix(std::string_view name) {
    const bool negated = name.starts_with('^');
    if (negated) name.remove_prefix(1);
    if (caseless_ && (name == "lower" || name == "upper")) name = "alpha";
    interval_list named;
    if (!append_posix_class(name, named)) {
      in_->malformed("there is no POSIX class of this name",
                     "use alnum, alpha, ascii, blank, cntrl, digit, graph, lower, print, punct, "
                     "space, upper, word or xdigit");
    }
    add_named(named, negated);
  }

  void add_escape() {
    const std::uint32_t letter = in_->character();
    bool negated = letter < 'a';
    interval_list named;
    switch (letter | 0x20U) {
      case 'd':
        append_posix_class("digit", named);
        break;
      case 's':
        append_posix_class("space", named);
        break;
      case 'w':
        append_posix_class("word", named);
        break;
      case 'h':
        named.append(horizontal_space);
        break;
      case 'v':
        named.append(vertical_space);
        break;
      default:
        negated = negated != read_property(named);
    }
    add_named(named, negated);
  }

  /// Reads `L`, `{Greek}` or `{^Greek}`, and returns whether it had the caret.
  bool read_property(interval_list& out) {
    const bool braced = in_->take('{');
    const bool negated = braced && in_->take('^');
    const std::size_t length = braced ? in_->rest().find('}') : 1;
    if (length > in_->rest().size() || !append_property(in_->rest().substr(0, length), out)) {
      in_->malformed("there is no Unicode property of this name",
                     R"(name a general category, as in \p{Lu}, or a script, as in \p{Greek})");
    }
    in_->skip(braced ? length + 1 : length);
    return negated;
  }

  pattern_reader* in_;
  bool caseless_;
  interval_list set_;
  std::size_t coalesced_size_ = 0;
  std::size_t closing_ = 0;  // The offset of the next unescaped `]`, once it has been looked for.
};

}  // namespace vyre::regex::detail
