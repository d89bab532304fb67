// Reads W3C's RDF 1.1 N-Triples, with relative IRIs too: a statement is an edge from its subject to
// its object, and its predicate is the kind. Each term comes out in one spelling, so that equal
// terms are one name: escapes are decoded, languages are in lower case, and a plain string has no
// datatype.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <optional>
#include <string_view>
#include <utility>

#include <vyre/core/detail/characters.hpp>
#include <vyre/io/detail/encoding.hpp>
#include <vyre/io/detail/typed_text.hpp>

#include "io/tables/edge_builder.hpp"
#include "io/tables/formats.hpp"

namespace vyre::io::detail {
namespace {

struct rdf_fault {
  std::string cause;
  std::string_view remedy;
};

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
  throw rdf_fault{in_quotes(shows ? escape : "\\") + " is no escape here",
                  R"(write a character as \uXXXX or \UXXXXXXXX, and in a literal a \ as \\)"};
}

std::uint32_t take_numeric_escape(std::string_view& rest) {
  const std::size_t length = rest.starts_with("\\u") ? 6 : rest.starts_with("\\U") ? 10 : 2;
  const std::string_view escape = rest.substr(0, length);
  if (length == 2 || escape.size() < length) refuse_escape(escape);
  const auto code = number_in<std::uint32_t>(escape.substr(2), 16);
  if (!code || *code > 0x10FFFF) refuse_escape(escape);
  rest.remove_prefix(length);
  return *code;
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

/// Less the spaces and tabs at its start, which are all the white space that the grammar has.
std::string_view skip_rdf_space(std::string_view text) {
  while (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
  return text;
}

/// Each call removes a term from the start of `rest`, or throws `rdf_fault`. A name is valid for as
/// long as the text and this object live.
class rdf_terms {
 public:
  /// An IRI, a blank node or a literal.
  std::string_view take_term(std::string_view& rest) {
    if (rest.starts_with('<')) return take_enclosed(rest, '>');
    return rest.starts_with('"') ? take_literal(rest) : take_blank_node(rest);
  }

  /// Whether one of those starts `text`.
  static bool starts_term(std::string_view text) {
    return text.starts_with('<') || text.starts_with("_:") || text.starts_with('"');
  }

 private:
  std::string_view take_literal(std::string_view& rest) {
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

  std::string_view take_enclosed(std::string_view& rest, char close) {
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
        throw rdf_fault{"an IRI cannot hold " + in_quotes(whole.substr(at, 1)),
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

  std::string_view keep(std::string name) { return respelled_.emplace_front(std::move(name)); }

  std::forward_list<std::string> respelled_;
};

using statement = std::array<std::string_view, 3>;

bool is_only_comment(std::string_view text) {
  text = skip_rdf_space(text);
  return text.empty() || text[0] == '#';
}

/// Throws `rdf_fault`.
statement read_statement(std::string_view rest, rdf_terms& terms) {
  const auto take = [&](bool is_there, const char* cause) {
    if (!is_there) {
      throw rdf_fault{cause, "write <subject> <predicate> <object> . and convert Turtle first"};
    }
    const std::string_view term = terms.take_term(rest);
    rest = skip_rdf_space(rest);
    return term;
  };
  rest = skip_rdf_space(rest);
  statement triple;
  triple[0] = take(rest.starts_with('<') || rest.starts_with("_:"),
                   "the subject is neither an IRI nor a blank node");
  triple[1] = take(rest.starts_with('<'), "the predicate is not an IRI");
  triple[2] = take(rdf_terms::starts_term(rest), "the object is no IRI, blank node or literal");
  if (!rest.starts_with('.')) {
    throw rdf_fault{"no dot follows the object",
                    "end each statement after three terms, and convert N-Quads or Turtle first"};
  }
  if (!is_only_comment(rest.substr(1))) {
    throw rdf_fault{"text follows the dot", "give each statement a line of its own"};
  }
  return triple;
}

/// Of the subject, the predicate and the object.
edge_columns statement_columns(const table_file& file) {
  if (file.options.columns.empty()) {
    return {.from = 0, .to = 2, .kind = file.form.kind_is_label ? absent : 1};
  }
  const edge_columns columns = columns_listed(file);
  if (columns.last_end() > 2 ||
      (columns.kind != absent && (columns.kind > 2 || file.form.kind_is_label))) {
    throw error{errc::invalid_argument, file.form.option,
                "N-Triples has only a subject, a predicate and an object", "leave it out"};
  }
  return columns;
}

}  // namespace

bool starts_as_ntriples(line_cursor lines) {
  std::optional<typed_line> line = lines.next();
  while (line && line->is_comment()) line = lines.next();
  if (!line) return false;
  const std::string_view text = trim_blanks(line->text.substr(0, line->text.find('\r')));
  if (!text.starts_with('<') && !text.starts_with("_:")) return false;
  try {
    rdf_terms terms;
    read_statement(text, terms);
    return true;
  } catch (const rdf_fault&) {
    const bool has_predicate = text.find(" <") != absent || text.find("\t<") != absent;
    return has_predicate && (text.ends_with(" .") || text.ends_with("\t.") ||
                             text.ends_with(">.") || text.ends_with(" ;"));
  }
}

void escape_nul_bytes(std::string& ntriples) {
  if (ntriples.find('\0') == absent) return;
  std::string escaped;
  for (const char& each : ntriples) {
    escaped += each == '\0' ? std::string_view{"\\u0000"} : std::string_view{&each, 1};
  }
  ntriples = std::move(escaped);
}

edge_list read_ntriples(const table_file& file) {
  const edge_columns columns = statement_columns(file);
  rdf_terms terms;
  edge_builder builder{file, columns.kind != absent};
  line_cursor lines = file.text.lines();
  while (const std::optional<typed_line> line = lines.next()) {
    // A carriage return alone also ends a statement.
    for (std::string_view rest = line->text; !rest.empty();) {
      const std::string_view text = rest.substr(0, rest.find('\r'));
      rest.remove_prefix(std::min(text.size() + 1, rest.size()));
      if (is_only_comment(text)) continue;
      try {
        const statement triple = read_statement(text, terms);
        builder.add(triple[columns.from], triple[columns.to],
                    columns.kind == absent ? std::string_view{} : triple[columns.kind]);
      } catch (const rdf_fault& fault) {
        file.refuse(line->number, fault.cause,
                    std::string{fault.remedy} + "; or give --separator and " + file.form.option +
                        " if this is a table");
      }
    }
  }
  edge_list edges = builder.finish();
  edges.has_rdf_names = true;
  return edges;
}

std::optional<std::uint32_t> find_rdf_term(const name_table& names, std::string_view name) {
  const std::string term =
      rdf_terms::starts_term(name) ? std::string{name} : '<' + std::string{name} + '>';
  try {
    rdf_terms terms;
    std::string_view rest = term;
    const std::string_view spelling = terms.take_term(rest);
    return rest.empty() ? names.find(spelling) : std::nullopt;
  } catch (const rdf_fault&) {
    return std::nullopt;
  }
}

}  // namespace vyre::io::detail
