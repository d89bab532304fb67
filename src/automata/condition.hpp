// Assertions as data. Each depends only on the kinds of the two symbols around it, so it is a small
// matrix of bits: assertions in a row combine with `&`, and alternatives with `|`.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>

#include <vyre/core/detail/symbols.hpp>

namespace vyre::automata {

using detail::final_newline;
using detail::symbol_count;
using detail::text_begin;
using detail::text_end;

using symbol_set = std::bitset<symbol_count>;

/// A set of the kinds of symbol that assertions can tell apart.
using kind_set = unsigned;

namespace kinds {
inline constexpr kind_set text_edge = 1U << 0;  ///< `text_begin` behind, `text_end` ahead.
inline constexpr kind_set word = 1U << 1;
inline constexpr kind_set inner_newline = 1U << 2;
inline constexpr kind_set last_newline = 1U << 3;
inline constexpr kind_set continuation = 1U << 4;  ///< 0x80 to 0xBF.
inline constexpr kind_set lead = 1U << 5;          ///< 0xC0 and above.
inline constexpr kind_set carriage_return = 1U << 6;
inline constexpr kind_set other = 1U << 7;

inline constexpr unsigned count = 8;
inline constexpr kind_set all = (1U << count) - 1;
inline constexpr kind_set newline = inner_newline | last_newline;
inline constexpr kind_set beyond_ascii = continuation | lead;
}  // namespace kinds

/// Bit `behind * kinds::count + ahead` is set if the assertion holds between those kinds.
using condition = std::uint64_t;

/// Holds where a symbol of a kind in `behind` is followed by one of a kind in `ahead`.
constexpr condition between(kind_set behind, kind_set ahead) {
  condition result = 0;
  for (unsigned row = 0; row < kinds::count; ++row) {
    if (((behind >> row) & 1U) != 0)
      result |= condition{ahead & kinds::all} << (row * kinds::count);
  }
  return result;
}

/// The kinds that `when` allows after some kind in `behind`.
constexpr kind_set allowed_ahead(condition when, kind_set behind) {
  kind_set result = 0;
  for (unsigned row = 0; row < kinds::count; ++row) {
    if (((behind >> row) & 1U) != 0) result |= static_cast<kind_set>(when >> (row * kinds::count));
  }
  return result & kinds::all;
}

/// The kinds that `when` allows before some kind in `ahead`.
constexpr kind_set allowed_behind(condition when, kind_set ahead) {
  kind_set result = 0;
  for (unsigned row = 0; row < kinds::count; ++row) {
    if (((when >> (row * kinds::count)) & ahead) != 0) result |= 1U << row;
  }
  return result;
}

inline constexpr condition never = 0;
inline constexpr condition always = between(kinds::all, kinds::all);
inline constexpr condition at_text_start = between(kinds::text_edge, kinds::all);
inline constexpr condition at_text_end = between(kinds::all, kinds::text_edge);
inline constexpr condition at_last_line_end =
    at_text_end | between(kinds::all, kinds::last_newline);
/// As in PCRE, no line starts after the newline that ends the text.
inline constexpr condition at_line_start =
    at_text_start | between(kinds::inner_newline, kinds::all);
inline constexpr condition at_line_end =
    at_last_line_end | between(kinds::all, kinds::inner_newline);
inline constexpr condition inside_crlf = between(kinds::carriage_return, kinds::newline);
/// Seeing one symbol each way, these two must take a lone CR for a line end too, as ripgrep does.
inline constexpr condition at_crlf_line_start =
    (at_line_start | between(kinds::carriage_return, kinds::all)) & ~inside_crlf;
inline constexpr condition at_crlf_line_end =
    (at_line_end | between(kinds::all, kinds::carriage_return)) & ~inside_crlf;
/// An empty text has no line, and none follows a last newline.
inline constexpr condition in_a_line =
    ~between(kinds::text_edge | kinds::last_newline, kinds::text_edge);
inline constexpr condition at_character_boundary = between(kinds::all, ~kinds::continuation);
inline constexpr condition inside_utf8_character =
    between(kinds::beyond_ascii, kinds::continuation);

/// Whether `when` depends on the text at all.
constexpr bool is_guarded(condition when) {
  return when != always && when != never;
}

constexpr kind_set kind_of(unsigned symbol) {
  if (symbol == text_begin || symbol == text_end) return kinds::text_edge;
  if (symbol == final_newline) return kinds::last_newline;
  if (symbol == '\n') return kinds::inner_newline;
  if (symbol == '\r') return kinds::carriage_return;
  if (symbol >= 0x80) return symbol < 0xC0 ? kinds::continuation : kinds::lead;
  const bool letter = (symbol | 0x20U) >= 'a' && (symbol | 0x20U) <= 'z';
  return letter || (symbol >= '0' && symbol <= '9') || symbol == '_' ? kinds::word : kinds::other;
}

/// Every symbol whose kind is in `set`.
inline const symbol_set& symbols_of(kind_set set) {
  static const auto table = [] {
    std::array<symbol_set, kinds::all + 1> result{};
    for (unsigned symbol = 0; symbol < symbol_count; ++symbol) result[kind_of(symbol)].set(symbol);
    for (kind_set each = 1; each <= kinds::all; ++each) {
      result[each] = result[each & (each - 1)] | result[each & (0U - each)];
    }
    return result;
  }();
  return table[set];
}

inline symbol_set symbols_behind(kind_set set) {
  return symbol_set{symbols_of(set)}.reset(text_end);
}

inline symbol_set symbols_ahead(kind_set set) {
  return symbol_set{symbols_of(set)}.reset(text_begin);
}

inline kind_set kinds_of(const symbol_set& symbols) {
  kind_set result = 0;
  for (kind_set kind = 1; kind < kinds::all; kind <<= 1U) {
    if ((symbols & symbols_of(kind)).any()) result |= kind;
  }
  return result;
}

}  // namespace vyre::automata
