// A resident graph with its searcher.
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <vyre/runtime/graph.hpp>

#include "bindings.hpp"
#include "elements.hpp"

namespace vyre::python {
namespace {

using graph::node_id;

/// A path query, or else the kinds and the direction.
struct route {
  std::optional<graph::path_query> query;
  graph::search_options options;

  route(std::uint64_t kinds, bool is_backward, std::uint32_t max_depth)
      : options{kinds, is_backward ? graph::direction::backward : graph::direction::forward,
                max_depth} {}

  route(std::string_view path, const std::vector<std::pair<nb::bytes, std::uint64_t>>& masks,
        std::uint32_t max_depth)
      : options{.max_depth = max_depth} {
    std::vector<graph::named_kind> kinds;
    kinds.reserve(masks.size());
    for (const auto& [name, mask] : masks) kinds.push_back({{name.c_str(), name.size()}, mask});
    query.emplace(path, kinds);
  }
};

class searched_graph {
 public:
  searched_graph(const any_backend& backend, std::uint64_t nodes, const elements& sources,
                 const elements& targets, const std::optional<elements>& masks)
      : backend_{backend},
        graph_{run_on(backend,
                      [&] {
                        return graph::build(
                            backend,
                            {nodes, sources.as<node_id>(), targets.as<node_id>(),
                             masks ? masks->as<std::uint64_t>() : span<const std::uint64_t>{}});
                      })},
        searcher_{backend, graph_.view()} {}

  /// No id or depth has its sign bit set, so those that are missing read as -1.
  columns search(const elements& sources, const route& way, bool with_parents) {
    return run_on(backend_, turn_, [&] {
      const graph::source_list from{sources.as<node_id>()};
      graph::search_result found = way.query
                                       ? searcher_.search(from, *way.query, {way.options.max_depth})
                                   : with_parents ? searcher_.search_with_parents(from, way.options)
                                                  : searcher_.search(from, way.options);
      columns all{{"depth", elements::own(backend_, std::move(found.depths), element_type::int32)}};
      if (with_parents)
        all.emplace_back("parent",
                         elements::own(backend_, std::move(found.parents), element_type::int32));
      return all;
    });
  }

  std::optional<std::vector<node_id>> find_path(const elements& sources, node_id target,
                                                const route& way) {
    const auto hops = run_on(backend_, turn_, [&] {
      const graph::source_list from{sources.as<node_id>()};
      return way.query ? searcher_.find_path(from, target, *way.query, {way.options.max_depth})
                       : searcher_.find_path(from, target, way.options);
    });
    if (!hops) return std::nullopt;
    std::vector<node_id> nodes;
    for (const graph::hop& each : *hops) nodes.push_back(each.from);
    nodes.push_back(target);
    return nodes;
  }

 private:
  any_backend backend_;
  graph::resident_graph<graph::runtime_layout> graph_;
  turn turn_;
  graph::any_searcher searcher_;
};

}  // namespace

void bind_graph(nb::module_& module) {
  module.def("kinds_in_path", graph::kinds_in_path);
  module.def("path_name",
             [](const nb::bytes& name) { return text_of(graph::path_name(string_of(name))); });
  nb::class_<route>(module, "Route")
      .def(nb::init<std::uint64_t, bool, std::uint32_t>())
      .def(nb::init<std::string_view, const std::vector<std::pair<nb::bytes, std::uint64_t>>&,
                    std::uint32_t>());
  nb::class_<searched_graph>(module, "Graph")
      .def(nb::init<const any_backend&, std::uint64_t, const elements&, const elements&,
                    const std::optional<elements>&>())
      .def("search", &searched_graph::search)
      .def("find_path", &searched_graph::find_path);
}

}  // namespace vyre::python
