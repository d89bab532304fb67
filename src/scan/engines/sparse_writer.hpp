// Lays NFAs out in words, for the sparse machine.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/scan/detail/tables/plan.hpp>

#include "automata/sparse_nfa.hpp"

namespace vyre::scan::detail {

class sparse_writer {
 public:
  std::vector<sparse_word> words;
  std::vector<sparse_jump> further_jumps{{}};

  /// With `has_runs`, one jump may stand for any number of whole words, as `many_words` allows.
  explicit sparse_writer(bool has_runs) : has_runs_{has_runs} {}

  /// Returns its first word.
  std::uint32_t add(const automata::sparse_nfa& source);

  [[nodiscard]] sparse_tables upload(table_store& memory, uploader device) const {
    return {memory.keep(device, words), memory.keep(device, further_jumps)};
  }

 private:
  sparse_jump link(std::uint32_t sources, const automata::interval_list& targets);

  bool has_runs_;
};

inline std::uint32_t bit_of(std::uint32_t position) {
  return 1U << (position % sparse_word::bits);
}

}  // namespace vyre::scan::detail
