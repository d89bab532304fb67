#include <vyre/io/edge_list.hpp>

#include <charconv>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/core/error.hpp>

#include "io/tables/rdf_terms.hpp"

namespace vyre::io {
namespace {

/// As `names.find`, and with `is_rdf` also for any other spelling of a term, or a bare IRI.
std::optional<std::uint32_t> find_name(const name_table& names, std::string_view name,
                                       bool is_rdf) {
  if (!is_rdf) return names.find(name);
  const std::string term =
      detail::rdf_terms::starts_term(name) ? std::string{name} : '<' + std::string{name} + '>';
  try {
    detail::rdf_terms terms;
    std::string_view rest = term;
    const std::string_view spelling = terms.take_term(rest);
    return rest.empty() ? names.find(spelling) : std::nullopt;
  } catch (const detail::rdf_fault&) {
    return std::nullopt;
  }
}

}  // namespace

std::uint32_t edge_list::node_named(std::string_view name, std::string_view place) const {
  if (!node_names.empty()) {
    const std::optional<std::uint32_t> node = find_name(node_names, name, has_rdf_names);
    return node ? *node : node_names.at(name, "node", place);
  }
  std::uint32_t number = 0;
  const char* const first = name.data();
  const char* const end = first + name.size();
  if (std::from_chars(first, end, number).ptr == end && number != 0 && number <= nodes) {
    return number - 1;
  }
  throw error{errc::invalid_argument, place, "no node is named " + vyre::detail::in_quotes(name),
              nodes == 0 ? "check the file, as the graph is empty"
                         : "give a number from 1 to " + std::to_string(nodes)};
}

std::optional<std::uint32_t> edge_list::find_kind(std::string_view name) const {
  return find_name(kind_names, name, has_rdf_names);
}

std::uint32_t edge_list::kind_named(std::string_view name, std::string_view noun,
                                    std::string_view place) const {
  const std::optional<std::uint32_t> kind = find_kind(name);
  return kind ? *kind : kind_names.at(name, noun, place);
}

}  // namespace vyre::io
