// How far back in the text the cause of an active position can lie, which decides what a chunk must
// learn from the chunks before it.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/scan/detail/tables/scratch_layout.hpp>

#include "automata/nfa.hpp"

namespace vyre::scan::detail {

using namespace automata;

enum class lifetime : std::uint8_t {
  head,     ///< No loop leads to it, so a warm-up of fixed length finds it.
  carrier,  ///< On a loop or between loops: it can outlive any chunk.
  tail,     ///< After the last loop: it dies out within a fixed length.
};

/// By position.
[[nodiscard]] std::vector<lifetime> lifetimes_of(const nfa& rule);

[[nodiscard]] lookback lookback_of(const nfa& rule, const std::vector<lifetime>& lifetimes);

}  // namespace vyre::scan::detail
