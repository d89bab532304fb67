// What a graph is built from: parallel arrays of edges, the masks of their kinds, and the options.
#pragma once

#include <cstdint>

#include <vyre/core/span.hpp>
#include <vyre/graph/detail/errors.hpp>
#include <vyre/graph/view.hpp>

namespace vyre::graph {

/// Arrays in device memory, with an element for each edge, in any order.
template <class Layout = layout<>>
struct edge_list {
  std::uint64_t nodes = 0;  ///< The ids are those below this.
  span<const node_id> sources{};
  span<const node_id> targets{};
  span<const typename Layout::kinds_type> kinds{};  ///< Masks. If empty, every edge has the mask 1.
};

/// What a `resident_graph` keeps besides the forward edges.
struct build_options {
  /// Also keep the edges by the node that they enter, for backward and bottom-up traversal.
  bool reverse = true;
  /// A promise that each edge is also listed the other way, with the same kinds. The reverse is
  /// then the forward arrays, and takes no memory. A checksum holds the list to it.
  bool symmetric = false;
};

/// The mask of these kinds, which are numbers or enumerators from 0. Throws errc::limit_exceeded
/// for one that the layout has no bit for.
template <class Layout = layout<>, class... Kind>
[[nodiscard]] constexpr typename Layout::kinds_type mask_of(Kind... kinds) {
  using kinds_type = typename Layout::kinds_type;
  constexpr unsigned bits = 8 * sizeof(kinds_type);
  [[maybe_unused]] const auto bit = [](std::uint64_t kind) {
    if (kind >= bits) throw detail::kind_past_mask("mask_of", kind, bits);
    return std::uint64_t{1} << kind;
  };
  return static_cast<kinds_type>((std::uint64_t{0} | ... | bit(static_cast<std::uint64_t>(kinds))));
}

}  // namespace vyre::graph
