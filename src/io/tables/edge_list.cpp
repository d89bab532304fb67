#include <vyre/io/edge_list.hpp>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/core/error.hpp>

#include "io/tables/formats.hpp"

namespace vyre::io {

std::uint32_t edge_list::node_named(std::string_view name, std::string_view place) const {
  if (!node_names.empty()) {
    const auto node = has_rdf_names ? detail::find_rdf_term(node_names, name) : std::nullopt;
    return node ? *node : node_names.at(name, "node", place);
  }
  const std::uint32_t number = detail::number_in<std::uint32_t>(name).value_or(0);
  if (number != 0 && number <= nodes) return number - 1;
  throw error{errc::invalid_argument, place, "no node is named " + vyre::detail::in_quotes(name),
              nodes == 0 ? "check the file, as the graph is empty"
                         : "give a number from 1 to " + std::to_string(nodes)};
}

std::optional<std::uint32_t> edge_list::find_kind(std::string_view name) const {
  return has_rdf_names ? detail::find_rdf_term(kind_names, name) : kind_names.find(name);
}

std::uint32_t edge_list::kind_named(std::string_view name, std::string_view noun,
                                    std::string_view place) const {
  const std::optional<std::uint32_t> kind = find_kind(name);
  return kind ? *kind : kind_names.at(name, noun, place);
}

}  // namespace vyre::io
