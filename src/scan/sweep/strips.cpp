#include "scan/sweep/strips.hpp"

#include <algorithm>
#include <cstdint>

#include <vyre/parallel/bitset.hpp>

namespace vyre::scan::detail {
namespace {

bool mark_carries(const automata::nfa& positions, std::uint32_t from, sparse_word& word) {
  const std::uint32_t first = from / sparse_word::bits * sparse_word::bits;
  const std::uint32_t next_word = first + sparse_word::bits;
  bool jumps_within = false;
  for (const automata::interval to : positions.follow(from)) {
    if (to.first < first || to.last > next_word) return false;
    if (to.last == next_word) word.overflows |= vyre::detail::bit_of(from);
    jumps_within = jumps_within || to.first < from ||
                   std::max(to.first, from + 2) <= std::min(to.last, next_word - 1);
  }
  if (!jumps_within) word.stays_near |= vyre::detail::bit_of(from);
  return true;
}

bool lies_within_count(const sparse_word& word) {
  constexpr std::uint32_t last = 1U << (sparse_word::bits - 1);
  return word.roles.advances == ~last && word.overflows == last && word.stays_near == ~0U &&
         (word.roles.loops | word.roles.accepts | word.starts) == 0 &&
         std::ranges::all_of(word.masks,
                             [](std::uint32_t mask) { return mask == 0 || mask == ~0U; });
}

}  // namespace

bool mark_strips(const automata::nfa& positions, std::span<sparse_word> words) {
  for (std::uint32_t from = 0; from < positions.size(); ++from) {
    if (!mark_carries(positions, from, words[vyre::detail::word_of(from)])) return false;
  }
  for (std::uint32_t index = 0; index < words.size(); ++index) {
    if (!lies_within_count(words[index])) continue;
    const bool goes_on = index != 0 && words[index - 1].count_id != 0 &&
                         std::ranges::equal(words[index - 1].masks, words[index].masks);
    words[index].count_id = goes_on ? words[index - 1].count_id : index + 1;
  }
  return true;
}

}  // namespace vyre::scan::detail
