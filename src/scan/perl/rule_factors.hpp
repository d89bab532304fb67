// A rule's factor is a pattern that occurs in or around each of its matches. It is a stretch of the
// items of a sequence, or one such for each branch of an alternation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "scan/perl/wide_patterns.hpp"

namespace vyre::scan::detail::perl {

/// Where a factor ends, as seen from the start of a match.
struct factor_place {
  byte_extent lead{};  ///< Its lengths include the factor's own, but its bytes do not.
  byte_extent own{};
};

struct rule_factor {
  std::vector<regex::syntax::node> nodes;  ///< The branches, without the node that unites them.
  std::uint32_t branches;
  std::size_t size;
  double chance;
  factor_place place;
};

/// Null for a part of a rule that has none.
using optional_factor = std::unique_ptr<rule_factor>;

struct sequence_item {
  wide_item item;
  optional_factor inner{};  ///< The best one within it, or in what it looks at.
};

/// The one that should leave the fewest starts to try. It takes the items' own.
[[nodiscard]] optional_factor best_factor(std::span<sequence_item> items);

/// For the alternation of the parts that have these.
[[nodiscard]] optional_factor united(optional_factor one, optional_factor other);

}  // namespace vyre::scan::detail::perl
