// The switches that decide how a pattern is read, and the flag letters that set them.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include <vyre/core/error.hpp>

#include "automata/intervals.hpp"
#include "automata/pattern_error.hpp"

namespace vyre::regex {

inline constexpr std::array<automata::interval, 2> line_breaks{{{'\n', '\n'}, {'\r', '\r'}}};

struct syntax_modes {
  // A pattern can change these as it goes.
  bool caseless = false;
  bool dot_all = false;
  bool multiline = false;
  bool extended = false;
  bool utf8 = false;
  bool ungreedy = false;         ///< A repeat is lazy unless a `?` follows it.
  bool crlf = false;             ///< `.`, `^` and `$` take a CR for a line end too.
  bool unicode_classes = false;  ///< Flag `W`.

  /// PCRE2's reading where Hyperscan's is laxer: of `\8`, `\9` and a group name that comes twice.
  bool perl = false;
  /// ripgrep's syntax and classes, wherever those differ from PCRE's.
  bool ripgrep = false;
  /// The syntax and classes of Python's `re`, likewise.
  bool python = false;
  /// `&&`, `--`, `~~` and classes within classes.
  bool class_operators = false;
  /// Without `utf8`, a character that is typed in UTF-8 is still one unit.
  bool whole_characters = false;
  /// Each line, less its LF or CRLF, is a subject of its own.
  bool by_line = false;
  bool whole_word = false;
  bool whole_line = false;

  /// What no item reads in a subject that is one line. As in ripgrep, that includes any CR.
  [[nodiscard]] std::span<const automata::interval> unreadable() const {
    return std::span{line_breaks}.first(!by_line ? 0 : ripgrep ? 2 : 1);
  }
};

struct rule_flags {
  syntax_modes modes;
  bool single_match = false;
  bool allow_empty = false;
};

inline constexpr std::string_view flag_letters = "ismx8WHV";

inline rule_flags parse_flags(std::string_view letters) {
  for (const char letter : letters) {
    if (flag_letters.find(letter) != std::string_view::npos) continue;
    const bool printable = letter > ' ' && letter <= '~';
    const std::string name =
        printable ? std::string{'\'', letter, '\''} : "a blank or unprintable byte";
    throw automata::pattern_error{errc::syntax, automata::pattern_error::no_column,
                                  name + " is not a flag", "use only i, s, m, x, 8, W, H and V"};
  }
  const auto has = [&](char letter) { return letters.find(letter) != std::string_view::npos; };
  return {.modes = {.caseless = has('i'),
                    .dot_all = has('s'),
                    .multiline = has('m'),
                    .extended = has('x'),
                    .utf8 = has('8'),
                    .unicode_classes = has('W')},
          .single_match = has('H'),
          .allow_empty = has('V')};
}

}  // namespace vyre::regex
