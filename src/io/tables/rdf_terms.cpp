#include "io/tables/rdf_terms.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <vyre/core/detail/characters.hpp>
#include <vyre/core/detail/spelling.hpp>
#include <vyre/io/detail/encoding.hpp>
#include <vyre/io/detail/typed_text.hpp>

namespace vyre::io::detail {
namespace {

constexpr std::string_view escape_letters = "tbnrf\"\\'";
constexpr std::string_view escaped_characters = "\t\b\n\r\f\"\\'";
constexpr std::string_view string_datatype = "<http://www.w3.org/2001/XMLSchema#string>";

constexpr bool is_ascii_letter(std::uint32_t code) {
  return (code | 0x20U) >= 'a' && (code | 0x20U) <= 'z';
}

constexpr bool is_ascii_digit(std::uint32_t code) {
  return code >= '0' && code <= '9';
}

/// Whether a character stands for itself in an IRI, which ends in >, or else in a string.
constexpr bool is_plain(std::uint32_t code, char close) {
  if (code < ' ' || code == '"' || code == '\\') return false;
  if (close == '"') return code != 0x7F;
  return code != ' ' && code != '<' && code != '>' && code != '^' && code != '`' &&
         (code < '{' || code > '}');
}

std::uint32_t take_character(std::string_view& rest) {
  const std::uint32_t code = vyre::detail::take_code_point(rest);
  if (code != vyre::detail::not_utf8) return code;
  throw rdf_fault{"a term is not UTF-8, as N-Triples must be", "save the file as UTF-8"};
}

[[noreturn]] void refuse_escape(std::string_view escape) {
  const bool shows = is_utf8(escape);
  throw rdf_fault{vyre::detail::in_quotes(shows ? escape : "\\") + " is no escape here",
                  R"(write a character as \uXXXX or \UXXXXXXXX, and in a literal a \ as \\)"};
}

std::uint32_t take_numeric_escape(std::string_view& rest) {
  const std::size_t length = rest.starts_with("\\u") ? 6 : rest.starts_with("\\U") ? 10 : 2;
  const std::string_view escape = rest.substr(0, length);
  if (length == 2 || escape.size() < length) refuse_escape(escape);
  std::uint32_t code = 0;
  const char* const first = escape.data();
  if (std::from_chars(first + 2, first + length, code, 16).ptr != first + length ||
      code > 0x10FFFF) {
    refuse_escape(escape);
  }
  rest.remove_prefix(length);
  return code;
}

std::uint32_t take_escape(std::string_view& rest, char close) {
  const std::size_t letter = rest.size() > 1 ? escape_letters.find(rest[1]) : std::string::npos;
  if (close == '"' && letter != std::string::npos) {
    rest.remove_prefix(2);
    return static_cast<unsigned char>(escaped_characters[letter]);
  }
  const std::string_view escape = rest.substr(0, 6);
  const std::uint32_t code = take_numeric_escape(rest);
  if (!vyre::detail::is_surrogate(code)) return code;
  // Java's writers give a character past U+FFFF as two halves.
  const std::uint32_t low = rest.starts_with("\\u") ? take_numeric_escape(rest) : 0;
  if (code >= 0xDC00 || low < 0xDC00 || low > 0xDFFF) refuse_escape(escape);
  return 0x10000 + ((code - 0xD800) << 10U) + (low - 0xDC00);
}

void append_canonical(std::uint32_t code, char close, std::string& name) {
  if (is_plain(code, close)) return append_utf8(code, name);
  const std::size_t letter = escaped_characters.find(static_cast<char>(code));
  if (close == '"' && letter != std::string::npos) {
    name += {'\\', escape_letters[letter]};
    return;
  }
  constexpr std::string_view digits = "0123456789ABCDEF";
  name += {'\\', 'u', '0', '0', digits[code / 16], digits[code % 16]};
}

/// The grammar's PN_CHARS, or with `is_first` those that may start a label.
bool is_in_label(std::uint32_t code, bool is_first) {
  using range = std::pair<std::uint32_t, std::uint32_t>;
  constexpr std::array<range, 12> letters{{{0xC0, 0xD6},
                                           {0xD8, 0xF6},
                                           {0xF8, 0x2FF},
                                           {0x370, 0x37D},
                                           {0x37F, 0x1FFF},
                                           {0x200C, 0x200D},
                                           {0x2070, 0x218F},
                                           {0x2C00, 0x2FEF},
                                           {0x3001, 0xD7FF},
                                           {0xF900, 0xFDCF},
                                           {0xFDF0, 0xFFFD},
                                           {0x10000, 0xEFFFF}}};
  constexpr std::array<range, 4> joiners{
      {{'-', '.'}, {0xB7, 0xB7}, {0x300, 0x36F}, {0x203F, 0x2040}}};
  const auto holds = [code](range each) { return code >= each.first && code <= each.second; };
  return is_ascii_letter(code) || is_ascii_digit(code) || code == '_' ||
         std::ranges::any_of(letters, holds) || (!is_first && std::ranges::any_of(joiners, holds));
}

std::string_view take_blank_node(std::string_view& rest) {
  std::size_t length = 2;
  for (std::string_view ahead = rest.substr(2); !ahead.empty();) {
    const std::uint32_t code = take_character(ahead);
    if (!is_in_label(code, length == 2)) break;
    if (code != '.') length = rest.size() - ahead.size();  // A last dot ends the statement.
  }
  if (length == 2) throw rdf_fault{"a blank node has no label", "write one like _:b1"};
  const std::string_view name = rest.substr(0, length);
  rest.remove_prefix(length);
  return name;
}

/// With its @.
std::string_view take_language(std::string_view& rest) {
  std::size_t length = 0;
  do {
    const std::size_t start = ++length;
    const auto is_part = [&](unsigned char each) {
      return is_ascii_letter(each) || (start != 1 && is_ascii_digit(each));
    };
    while (length < rest.size() && is_part(rest[length])) ++length;
    if (length == start) {
      throw rdf_fault{"the language tag is malformed", "write one like @en or @de-CH"};
    }
  } while (rest.substr(length).starts_with('-'));
  const std::string_view tag = rest.substr(0, length);
  rest.remove_prefix(length);
  return tag;
}

}  // namespace

std::string_view skip_rdf_space(std::string_view text) {
  while (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
  return text;
}

std::string_view rdf_terms::take_term(std::string_view& rest) {
  if (rest.starts_with('<')) return take_enclosed(rest, '>');
  return rest.starts_with('"') ? take_literal(rest) : take_blank_node(rest);
}

std::string_view rdf_terms::keep(std::string name) {
  return respelled_.emplace_front(std::move(name));
}

std::string_view rdf_terms::take_enclosed(std::string_view& rest, char close) {
  const std::string_view whole = rest;
  std::string name;  // Stays empty while the text is its own spelling.
  std::size_t copied = 0;
  for (rest.remove_prefix(1); !rest.starts_with(close);) {
    if (rest.empty()) {
      throw rdf_fault{close == '"' ? "a literal is not closed" : "an IRI is not closed",
                      R"(close it on this line, and write a line break in a literal as \n)"};
    }
    const std::size_t at = whole.size() - rest.size();
    const bool is_escape = rest[0] == '\\';
    const std::uint32_t code = is_escape ? take_escape(rest, close) : take_character(rest);
    if (!is_escape && is_plain(code, close)) continue;
    if (!is_escape && close == '>') {
      throw rdf_fault{"an IRI cannot hold " + vyre::detail::in_quotes(whole.substr(at, 1)),
                      "close it with >, or write the character with %, as %20 for a space"};
    }
    name += whole.substr(copied, at - copied);
    append_canonical(code, close, name);
    copied = whole.size() - rest.size();
  }
  rest.remove_prefix(1);
  const std::string_view written = whole.substr(0, whole.size() - rest.size());
  if (name.empty()) return written;
  name += written.substr(copied);
  return name == written ? written : keep(std::move(name));
}

std::string_view rdf_terms::take_literal(std::string_view& rest) {
  const std::string_view whole = rest;
  const std::string_view text = take_enclosed(rest, '"');
  rest = skip_rdf_space(rest);
  std::string suffix;
  if (rest.starts_with('@')) {
    suffix = lower_case(take_language(rest));
  } else if (rest.starts_with("^^")) {
    rest = skip_rdf_space(rest.substr(2));
    if (!rest.starts_with('<')) throw rdf_fault{"no IRI follows ^^", "write the datatype in < >"};
    const std::string_view datatype = take_enclosed(rest, '>');
    if (datatype != string_datatype) suffix.append("^^").append(datatype);
  }
  if (suffix.empty()) return text;
  const std::string_view written = whole.substr(0, whole.size() - rest.size());
  suffix.insert(0, text);
  return suffix == written ? written : keep(std::move(suffix));
}

}  // namespace vyre::io::detail
