// The relations that rules may use. They are numbered in the bytewise order of their names, so the
// library's ties by number are ties by name.
#pragma once

#include <cstdint>
#include <optional>

#include <vyre/io/edge_list.hpp>
#include <vyre/io/name_table.hpp>

#include "induce/inducer.hpp"

namespace vyre::cli {

struct candidate_relations {
  io::name_table names;
  host_relations relations;
};

/// Every relation of the file but `left_out`.
candidate_relations candidates_in(const io::edge_list& facts,
                                  std::optional<std::uint32_t> left_out);

/// Each pair once, since a repeated fact does not count again as a repeated example would.
host_pairs distinct_pairs_of(const io::edge_list& facts, std::uint32_t relation);

host_pairs distinct_pairs(const host_pairs& all);

}  // namespace vyre::cli
