// The terms of W3C's RDF 1.1 N-Triples, with relative IRIs too. Each comes out in one spelling,
// so that equal terms are one name: escapes are decoded, languages are in lower case, and a plain
// string has no datatype.
#pragma once

#include <forward_list>
#include <string>
#include <string_view>

namespace vyre::io::detail {

struct rdf_fault {
  std::string cause;
  std::string_view remedy;
};

/// Each call removes a term from the start of `rest`, or throws `rdf_fault`. A name is valid for as
/// long as the text and this object live.
class rdf_terms {
 public:
  /// An IRI, a blank node or a literal.
  std::string_view take_term(std::string_view& rest);

  /// Whether one of those starts `text`.
  static bool starts_term(std::string_view text) {
    return text.starts_with('<') || text.starts_with("_:") || text.starts_with('"');
  }

 private:
  std::string_view take_literal(std::string_view& rest);
  std::string_view take_enclosed(std::string_view& rest, char close);
  std::string_view keep(std::string name);

  std::forward_list<std::string> respelled_;
};

/// Less the spaces and tabs at its start, which are all the white space that the grammar has.
std::string_view skip_rdf_space(std::string_view text);

}  // namespace vyre::io::detail
