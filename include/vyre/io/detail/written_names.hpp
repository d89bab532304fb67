// How the writers of e-graphs refer to nodes and classes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/core/error.hpp>
#include <vyre/io/detail/encoding.hpp>
#include <vyre/io/host_egraph.hpp>
#include <vyre/io/name_table.hpp>

namespace vyre::io::detail {

inline void require_utf8(std::string_view name) {
  if (is_utf8(name)) return;
  throw error{errc::invalid_argument, vyre::detail::in_quotes(name), "the name is not valid UTF-8",
              "convert it before the e-graph is written"};
}

inline std::string id_in(const name_table& ids, std::uint32_t number) {
  return ids.empty() ? std::to_string(number) : std::string{ids[number]};
}

/// Both formats point at a class through one of its nodes.
class first_nodes {
 public:
  explicit first_nodes(const host_egraph& graph) : first_(graph.class_count, egraph::none) {
    for (std::uint32_t node = graph.nodes(); node-- != 0;) first_[graph.classes[node]] = node;
    for (const egraph::class_id id : graph.children) require_node(id);
    for (const egraph::class_id id : graph.roots) require_node(id);
  }

  std::uint32_t operator[](egraph::class_id id) const { return first_[id]; }

 private:
  void require_node(egraph::class_id id) const {
    if (id < first_.size() && first_[id] != egraph::none) return;
    throw error{errc::invalid_argument, "class " + std::to_string(id),
                "it is a child or a root, but has no node", "give it a node"};
  }

  std::vector<std::uint32_t> first_;
};

}  // namespace vyre::io::detail
