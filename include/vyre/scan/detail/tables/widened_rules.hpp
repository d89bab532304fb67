// Rules with Perl's syntax, widened to patterns that a scanner takes. Wherever a rule matches, its
// pattern has an end, and its *lead* tells how far before that end the match can start.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/bitset.hpp>
#include <vyre/scan/detail/tables/alphabet.hpp>
#include <vyre/scan/detail/tables/perl_tables.hpp>

namespace vyre::scan::detail::perl {

struct byte_bitmap {
  std::uint32_t words[vyre::detail::words_for(256)];

  [[nodiscard]] VYRE_HOST_DEVICE bool has(std::uint32_t byte) const {
    return (words[vyre::detail::word_of(byte)] & vyre::detail::bit_of(byte)) != 0;
  }
};

/// The text from the start of a match to that end. It is some `bytes_before`, and then up to
/// `most_within` of the `bytes_within` the widened pattern's match.
struct rule_lead {
  std::uint64_t least;
  std::uint64_t most;
  std::uint64_t most_within;
  byte_bitmap bytes_before;
  byte_bitmap bytes_within;
};

struct widened_rules {
  /// A rule's id and index are its rank in the code. Those that would end nearly everywhere are not
  /// among the `indices`. The patterns have no assertions, so a column can be scanned as a block.
  rule_group patterns;
  std::vector<rule_lead> leads;  ///< By rank.
};

/// For the rules of `code`, which was written from some of those of `parsed`.
[[nodiscard]] widened_rules widen(const program& parsed, const compiled_code& code);

}  // namespace vyre::scan::detail::perl
