// A deterministic automaton on the host.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <vyre/core/detail/interner.hpp>

#include "automata/byte_classes.hpp"
#include "automata/nfa_union.hpp"

namespace vyre::automata {

/// State 0 is the one in which no position is active.
struct dfa {
  std::array<std::uint16_t, symbol_count> class_of{};  ///< A symbol's class is its column.
  std::uint32_t columns = 0;
  std::vector<std::uint32_t> next;     ///< By state, then column.
  std::vector<std::uint32_t> outputs;  ///< By state: a number in `output_lists`.
  detail::interner output_lists;

  [[nodiscard]] std::uint32_t states() const { return static_cast<std::uint32_t>(outputs.size()); }
  [[nodiscard]] std::uint32_t target(std::uint32_t state, std::uint32_t column) const {
    return next[(std::size_t{state} * columns) + column];
  }
};

/// Where a subset construction gives up.
struct dfa_budget {
  std::uint64_t states;
  std::uint64_t work;
};

/// The DFA of an unanchored search. Each state has the outputs of its accepts, and list 0 is the
/// empty one. Adds to `work` what it took, whether or not it is finished.
[[nodiscard]] std::optional<dfa> search_dfa(const nfa_union& source, const byte_classes& classes,
                                            const dfa_budget& most, std::uint64_t& work);

/// It may need a round for each state, so it gives up on a large DFA, which then stays as it is.
void minimise(dfa& table);

}  // namespace vyre::automata
