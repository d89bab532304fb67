// A matrix may declare far more nodes than its entries use, and a search takes time and memory for
// each. This drops those that play no part.
#pragma once

#include <cstdint>
#include <span>

#include <vyre/io/edge_list.hpp>

namespace vyre::cli {

/// If that saves much, keeps only the nodes of edges and of `asked`, which is renumbered too. They
/// keep their order and their names.
void drop_unused_nodes(io::edge_list& file, std::span<std::uint32_t> asked);

}  // namespace vyre::cli
