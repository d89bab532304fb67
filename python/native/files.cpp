// The readers of rules, graphs and facts.
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <vyre/io/read_file.hpp>
#include <vyre/io/read_graph.hpp>
#include <vyre/io/read_triples.hpp>
#include <vyre/io/rule_list.hpp>

#include "bindings.hpp"
#include "elements.hpp"
#include "rules.hpp"

namespace vyre::python {
namespace {

nb::list messages_of(const std::vector<std::string>& messages) {
  nb::list all;
  for (const std::string& each : messages) all.append(text_of(each, "backslashreplace"));
  return all;
}

nb::tuple read_rules(const nb::bytes& given, bool caseless, bool fixed_strings, bool bytes,
                     std::uint8_t format) {
  const std::string path = string_of(given);
  io::rule_list list{{.caseless = caseless,
                      .fixed_strings = fixed_strings,
                      .bytes = bytes,
                      .format = io::rules_format{format}}};
  {
    const without_gil released;
    list.add_file(io::read_file(path), path);
  }
  std::vector<rule_fields> rules;
  std::vector<std::string> origins;
  for (const scan::rule& rule : list.rules()) {
    origins.push_back(list.origin(rules.size()));
    rules.push_back(fields_of(rule));
  }
  return nb::make_tuple(rules, messages_of(origins), messages_of(list.warnings()));
}

io::edge_list read_edges(const nb::bytes& given, bool are_facts, const std::string& column_names,
                         std::optional<bool> header, std::optional<char> separator,
                         std::optional<bool> comments, std::optional<bool> undirected) {
  const std::string path = string_of(given);
  const without_gil released;
  return (are_facts ? io::read_triples : io::read_graph)(
      path, {column_names, header, separator, true, comments, undirected}, unlimited);
}

/// It empties the list of its edges, and leaves it the names.
nb::tuple take_edges(io::edge_list& list) {
  const auto take = [](std::vector<std::uint32_t>& ids) {
    return elements::on_host(std::exchange(ids, {}), element_type::uint32);
  };
  return nb::make_tuple(take(list.sources), take(list.targets), take(list.kinds));
}

}  // namespace

void bind_files(nb::module_& module) {
  module.attr("python_dialect") = static_cast<int>(scan::dialect::python);
  module.def("read_rules", read_rules);
  module.def("read_edges", read_edges);
  nb::class_<io::edge_list>(module, "EdgeList")
      .def_ro("nodes", &io::edge_list::nodes)
      .def("take_edges", take_edges)
      .def("node_names", [](const io::edge_list& own) { return names_in(own.node_names); })
      .def("kind_names", [](const io::edge_list& own) { return names_in(own.kind_names); })
      .def("warnings", [](const io::edge_list& own) { return messages_of(own.warnings); })
      .def("find_node", [](const io::edge_list& own,
                           std::string_view name) { return own.node_names.find(name); })
      .def("node_named",
           [](const io::edge_list& own, const nb::bytes& name, std::string_view place) {
             return own.node_named(string_of(name), place);
           });
}

}  // namespace vyre::python
