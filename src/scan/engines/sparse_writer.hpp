// Lays NFAs out in words, for the sparse machine.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/parallel/bitset.hpp>
#include <vyre/scan/detail/tables/plan.hpp>

#include "automata/sparse_nfa.hpp"

namespace vyre::scan::detail {

class sparse_writer {
 public:
  std::vector<sparse_word> words;
  std::vector<sparse_jump> further_jumps{{}};

  /// Returns its first word. With `has_runs`, one jump may stand for any number of whole words,
  /// which `few_words` cannot follow.
  std::uint32_t add(const automata::sparse_nfa& source, bool has_runs);

  [[nodiscard]] sparse_tables upload(table_store& memory, uploader device) const {
    return {memory.keep(device, words), memory.keep(device, further_jumps)};
  }

 private:
  sparse_jump link(std::uint32_t sources, const automata::interval_list& targets, bool has_runs);
};

using vyre::detail::bit_of;

}  // namespace vyre::scan::detail
