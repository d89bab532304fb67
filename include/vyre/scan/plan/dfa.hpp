// A deterministic automaton on the host, and its minimisation.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <vyre/core/detail/interner.hpp>
#include <vyre/core/lean_vector.hpp>

namespace vyre::scan::detail {

using vyre::detail::lean_vector;

/// State 0 is the one in which no position is active.
struct dfa {
  /// Bytes that no position tells apart share a column. The marks have the last three.
  std::array<std::uint8_t, 256> column_of{};
  std::uint32_t columns = 0;
  lean_vector<std::uint32_t> next;  ///< By state, then column.
  lean_vector<std::uint32_t>
      outputs;  ///< By state: an id in `report_codes`, 0 being the empty list.
  vyre::detail::interner report_codes;

  [[nodiscard]] std::uint32_t states() const { return static_cast<std::uint32_t>(outputs.size()); }
  [[nodiscard]] std::uint32_t first_mark_column() const { return columns - 3; }
  [[nodiscard]] std::uint32_t target(std::uint32_t state, std::uint32_t column) const {
    return next[std::size_t{state} * columns + column];
  }
};

/// The most states that stay distinct over an endless run of one symbol. Text like that costs the
/// table engine a pass for each.
inline std::uint32_t lasting_states(const dfa& table) {
  std::uint32_t most = 0;
  lean_vector<std::uint32_t> sources;
  for (std::uint32_t column = 0; column < table.first_mark_column(); ++column) {
    // Peel off the states that nothing leads to, until only cycles are left.
    constexpr std::uint32_t peeled = ~std::uint32_t{0};
    sources.assign(table.states(), 0);
    for (std::uint32_t state = 0; state < table.states(); ++state)
      ++sources[table.target(state, column)];
    std::uint32_t left = table.states();
    for (std::uint32_t first = 0; first < table.states(); ++first) {
      for (std::uint32_t state = first; sources[state] == 0; --left) {
        sources[state] = peeled;
        state = table.target(state, column);
        --sources[state];
      }
    }
    most = std::max(most, left);
  }
  return most;
}

/// Moore's refinement. It may need a round for each state, so it gives up on a large automaton,
/// which then stays as it is.
inline void minimise(dfa& table) {
  constexpr std::size_t max_work = std::size_t{1} << 22;
  lean_vector<std::uint32_t> block_of = table.outputs;
  lean_vector<std::uint32_t> refined(table.states());
  lean_vector<std::uint32_t> signature(table.columns + 1);
  std::uint32_t blocks = 0;
  for (std::size_t work = table.next.size();; work += table.next.size()) {
    if (work > max_work) return;
    vyre::detail::interner signatures;
    for (std::uint32_t state = 0; state < table.states(); ++state) {
      for (std::uint32_t column = 0; column < table.columns; ++column) {
        signature[column] = block_of[table.target(state, column)];
      }
      signature.back() = block_of[state];
      refined[state] = signatures.intern(signature);
    }
    block_of.swap(refined);
    if (signatures.size() == blocks) break;
    blocks = signatures.size();
  }

  // Blocks are numbered by their first state, so state 0 keeps its number.
  lean_vector<std::uint32_t> next;
  lean_vector<std::uint32_t> outputs;
  for (std::uint32_t state = 0; state < table.states(); ++state) {
    if (block_of[state] != outputs.size()) continue;
    outputs.push_back(table.outputs[state]);
    for (std::uint32_t column = 0; column < table.columns; ++column) {
      next.push_back(block_of[table.target(state, column)]);
    }
  }
  table.next.swap(next);
  table.outputs.swap(outputs);
}

}  // namespace vyre::scan::detail
