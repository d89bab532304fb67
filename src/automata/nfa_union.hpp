// Several NFAs as one, in which positions that are always active together are merged. Words become
// a trie, so the active sets stay small however many rules there are.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "automata/nfa.hpp"

namespace vyre::automata {

struct nfa_union {
  struct member {
    const nfa* source;
    std::uint32_t output;  ///< What its accepts report.
  };

  /// Merging takes time and memory for each edge, so a member that has more than `most_edges`, plus
  /// 16 for each position, keeps its own positions.
  nfa_union(std::span<const member> members, std::uint64_t most_edges);

  nfa merged;
  std::vector<std::vector<std::uint32_t>> outputs;  ///< By position.
};

}  // namespace vyre::automata
