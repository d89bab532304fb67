// The sets of characters that have a name: POSIX classes, `\d`, `\s` and `\w`, and properties.
// Hyperscan, its flag `W` and ripgrep each mean something else by some of them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "regex/syntax_modes.hpp"
#include "regex/unicode.hpp"

namespace vyre::regex {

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
    append_category("L", out);
    append_category("N", out);
    if (name == "Xwd") out.push_back({'_', '_'});
  } else if (name == "Xsp" || name == "Xps") {
    append(out, horizontal_space);
    append(out, vertical_space);
  } else {
    return append_category(name, out) || append_script(name, out);
  }
  return true;
}

/// Appends the ASCII members of the POSIX class `name`, and returns false if there is none.
inline bool append_ascii_class(std::string_view name, interval_list& out) {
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

/// Appends what flag `W` adds to the POSIX class `name`, as in PCRE2.
inline void append_wide_class(std::string_view name, interval_list& out) {
  constexpr std::string_view properties[][2]{{"alnum", "Xan"}, {"alpha", "L"},  {"cntrl", "Cc"},
                                             {"digit", "Nd"},  {"lower", "Ll"}, {"punct", "P"},
                                             {"space", "Xsp"}, {"upper", "Lu"}, {"word", "Xwd"}};
  for (const auto& [known, property] : properties) {
    if (known == name) append_property(property, out);
  }
  if (name == "blank") append(out, horizontal_space);
  if (name != "graph" && name != "print") return;
  interval_list blank{{0x061C, 0x061C}, {0x2066, 0x2069}};
  for (const char* category : {"Cc", "Cn", "Co", "Cs", "Zl", "Zp"})
    append_category(category, blank);
  if (name == "graph") append(blank, horizontal_space);
  coalesce(blank);
  append_difference({0, last_code_point}, blank, out);
}

inline bool append_posix_class(std::string_view name, const syntax_modes& modes,
                               interval_list& out) {
  if (modes.unicode_classes) append_wide_class(name, out);
  return append_ascii_class(name, out);
}

/// `\w` as Unicode's standard for regexes has it, and ripgrep with it. It is coalesced.
inline const interval_list& unicode_word_characters() {
  static const interval_list set = [] {
    interval_list made;
    for (const char* name : {"Alphabetic", "Join_Control"}) append_binary_property(name, made);
    for (const char* name : {"M", "Nd", "Pc"}) append_category(name, made);
    coalesce(made);
    return made;
  }();
  return set;
}

/// Appends `\d`, `\s` or `\w`, given the letter.
inline void append_perl_class(char letter, const syntax_modes& modes, interval_list& out) {
  if (letter == 's' && modes.python && modes.unicode_classes) {
    append_binary_property("White_Space", out);
    out.push_back({0x1C, 0x1F});
  } else if (!modes.ripgrep || !modes.utf8) {
    append_posix_class(letter == 'd' ? "digit" : letter == 's' ? "space" : "word", modes, out);
  } else if (letter == 'd') {
    append_category("Nd", out);
  } else if (letter == 's') {
    append_binary_property("White_Space", out);
  } else {
    append(out, unicode_word_characters());
  }
}

/// Appends `\p{name}` as ripgrep reads it: spelt loosely, in any of its aliases, and perhaps after
/// `gc=` or `sc=`. Returns false if there is none.
inline bool append_loose_property(std::string_view name, interval_list& out) {
  namespace tables = unicode_tables;
  const std::size_t equals = name.find_first_of("=:");
  const bool is_bare = equals == std::string_view::npos;
  const std::string_view value = name.substr(is_bare ? 0 : equals + 1);
  const auto may_be = [&](std::string_view brief, std::string_view full) {
    return is_bare || same_loosely(name.substr(0, equals), brief) ||
           same_loosely(name.substr(0, equals), full);
  };
  if (may_be("gc", "General_Category") &&
      append_category(official_name(value, {}, tables::category_aliases), out)) {
    return true;
  }
  interval_list unassigned;
  const std::string_view script =
      official_name(value, tables::script_names, tables::script_aliases);
  if (may_be("sc", "Script") && script == "Common") {
    // The table counts these as Common, for Hyperscan's sake.
    for (const char* category : {"Cn", "Co", "Cs"}) append_category(category, unassigned);
    coalesce(unassigned);
    interval_list common;
    append_script(script, common);
    for (const interval range : common) append_difference(range, unassigned, out);
    return true;
  }
  if (may_be("sc", "Script") && append_script(script, out)) return true;
  if (same_loosely(name, "ASCII")) return append_ascii_class("ascii", out);
  if (same_loosely(name, "Assigned")) {
    append_category("Cn", unassigned);
    append_difference({0, last_code_point}, unassigned, out);
    return true;
  }
  return append_binary_property(official_name(name, tables::binary_names, tables::binary_aliases),
                                out) ||
         append_property(same_loosely(name, "Any") ? "Any" : name, out);
}

}  // namespace vyre::regex
