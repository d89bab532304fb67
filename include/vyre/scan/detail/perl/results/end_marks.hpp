// Where a scanner's rules with Perl's syntax put their ends: a bit for each id and start. An end
// can be reached in many ways, and a bit holds it once.
#pragma once

#include <cstdint>
#include <span>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/parallel/bit_rows.hpp>
#include <vyre/parallel/partition_point.hpp>
#include <vyre/scan/detail/perl/text/subjects.hpp>

namespace vyre::scan::detail::perl {

struct mark_row {
  std::uint32_t* words = nullptr;

  template <class Context>
  VYRE_HOST_DEVICE void set(Context& ctx, std::uint64_t start) const {
    using vyre::detail::bits_in_word;
    vyre::detail::bit_row{words + start / bits_in_word}.set(
        ctx, static_cast<std::uint32_t>(start % bits_in_word));
  }
};

struct end_marks {
  span<const std::uint32_t> ids{};  ///< Of the rows, ascending.
  std::uint32_t* words = nullptr;
  std::uint64_t row_words = 0;

  [[nodiscard]] VYRE_HOST_DEVICE bool are_wanted() const { return words != nullptr; }

  [[nodiscard]] VYRE_HOST_DEVICE mark_row row_of(std::uint32_t id) const {
    return {words + vyre::detail::place_among(ids, id) * row_words};
  }
};

/// What sets a piece of a stream apart from a whole text.
struct piece {
  start_range reported{};
  piece_edges<std::uint64_t> edges{};
  /// For each rule where its set of nodes begins in those states, and then where all end.
  std::span<const std::uint64_t> first_state_words{};

  [[nodiscard]] bool has_state(std::uint64_t rule) const {
    return !first_state_words.empty() && first_state_words[rule] != first_state_words[rule + 1];
  }

  [[nodiscard]] piece_edges<std::uint64_t> edges_of(std::uint64_t rule) const {
    const std::uint64_t first = first_state_words[rule];
    return {edges.entry == nullptr ? nullptr : edges.entry + first,
            edges.exit == nullptr ? nullptr : edges.exit + first};
  }
};

}  // namespace vyre::scan::detail::perl
