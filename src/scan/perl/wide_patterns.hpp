// Small patterns without assertions that match at least what some part of a rule matches. What is
// too large for a scanner to run cheaply becomes a run of the bytes that it can hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "regex/syntax_tree.hpp"
#include "scan/perl/byte_extent.hpp"

namespace vyre::scan::detail::perl {

struct pattern_measure {
  /// The `size` of a pattern with a gap such as `.*`, which keeps a scanner busy once it is open.
  static constexpr std::size_t unfit = std::size_t{1} << 20U;

  std::size_t size = 0;  ///< Its characters and operators, with repeats written out.
  double chance = 1;     ///< A guess at its ends for each byte of text.
  byte_extent extent{};  ///< Of what the part of the rule matches.

  [[nodiscard]] pattern_measure then(const pattern_measure& next) const;
};

struct wide_pattern {
  std::vector<regex::syntax::node> nodes;
  pattern_measure measure;
};

/// An item of a sequence: some rounds of a small pattern.
struct wide_item {
  /// At an edge of a factor only the first or last rounds count, and so there are fewer ends.
  enum class place : std::uint8_t { inside, edge };

  wide_pattern body;
  std::uint64_t least = 1;
  std::uint64_t most = 1;

  [[nodiscard]] byte_extent extent() const { return body.measure.extent.times(least, most); }
  /// What comes before the rounds that begin a factor.
  [[nodiscard]] byte_extent before_edge() const;

  [[nodiscard]] pattern_measure measure(place where) const;
  void append_to(std::vector<regex::syntax::node>& nodes, place where) const;

 private:
  [[nodiscard]] automata::repeat_bounds bounds(place where) const;
};

/// Makes the items of many rules.
class item_maker {
 public:
  regex::set_pool sets;  ///< Of the items.

  /// `source` has the sets of the rules.
  explicit item_maker(const regex::set_pool& source) : source_{source} {}

  [[nodiscard]] static wide_item of(regex::syntax::character item);
  [[nodiscard]] wide_item of(regex::syntax::set item, const regex::syntax_modes& modes);
  [[nodiscard]] wide_item rounds_of(wide_pattern body, std::uint64_t least, std::uint64_t most);
  [[nodiscard]] wide_item any_text_within(const byte_extent& extent);

 private:
  regex::syntax::set set_of(const byte_set& bytes);

  const regex::set_pool& source_;
};

}  // namespace vyre::scan::detail::perl
