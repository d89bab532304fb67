// The errors that building a graph, searching it and dividing it among ranks have in common.
#pragma once

#include <cstdint>
#include <string_view>

#include <vyre/core/detail/arguments.hpp>
#include <vyre/core/error.hpp>
#include <vyre/graph/view.hpp>

namespace vyre::graph::detail {

[[nodiscard]] error kind_past_mask(std::string_view place, std::uint64_t kind, unsigned bits);
[[noreturn]] void throw_no_such_node(std::string_view array, std::uint64_t index, node_id node,
                                     std::uint64_t nodes);
[[noreturn]] void throw_bad_source(std::uint64_t source, node_id nodes, bool has_owners);
[[noreturn]] void throw_needs_reverse(const char* place);
void require_target(std::uint64_t target, node_id nodes);
void require_counts_fit(std::uint64_t nodes, std::uint64_t edges, unsigned offset_bits);

template <class Layout>
void require_counts_fit(std::uint64_t nodes, std::uint64_t edges) {
  require_counts_fit(nodes, edges, 8 * sizeof(typename Layout::offset_type));
}

}  // namespace vyre::graph::detail
