#include "io/tables/ntriples.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "io/tables/edge_builder.hpp"
#include "io/tables/edge_columns.hpp"
#include "io/tables/rdf_terms.hpp"

namespace vyre::io::detail {
namespace {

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

}  // namespace vyre::io::detail
