// Between the offsets of a text and those of its codes, and the kernels that translate lists.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/parallel/partition_point.hpp>
#include <vyre/scan/detail/alphabet/transcoding.hpp>
#include <vyre/scan/match.hpp>

namespace vyre::scan::detail {

struct unit_index {
  span<const std::uint64_t> starts{};     ///< By word. Empty if each unit is one byte.
  const std::uint64_t* before = nullptr;  ///< By word, and one more: the units before it.
  std::uint64_t bytes = 0;

  /// `offset` is the start of a unit, or the end of the text.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t code_offset(std::uint64_t offset) const {
    const std::uint64_t word = offset / unit_word_bytes;
    const std::uint64_t lower = (std::uint64_t{1} << (offset % unit_word_bytes)) - 1;
    return before[word] + (lower == 0 ? 0 : Context::popcount(starts[word] & lower));
  }

  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t byte_offset(std::uint64_t code) const {
    if (starts.empty()) return code;
    if (code == before[starts.size()]) return bytes;
    const std::uint64_t word = vyre::detail::partition_point(
        code / unit_word_bytes, std::uint64_t{starts.size()},
        [&](std::uint64_t index) { return before[index + 1] <= code; });
    std::uint64_t bits = starts[word];
    for (std::uint64_t skipped = before[word]; skipped < code; ++skipped) bits &= bits - 1;
    return (word * unit_word_bytes) + Context::popcount(~bits & (bits - 1));
  }
};

/// How far a stream has come, in whole units.
struct unit_progress {
  std::uint64_t codes = 0;
  std::uint64_t bytes = 0;
  std::uint64_t last_start =
      0;  ///< Of the last unit. The matches that end there are still to come.
  std::uint64_t equal_until = 0;  ///< Up to here each unit was one byte.
};

struct offset_pair {
  std::uint64_t code;
  std::uint64_t byte;
};

/// For a whole text, or for one piece of a stream and the few earlier offsets that still matter.
struct offset_map {
  unit_index index{};
  unit_progress entry{};
  span<const offset_pair> open_starts{};  ///< Ascending.

  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t byte_offset(std::uint64_t code) const {
    if (code >= entry.codes) return entry.bytes + index.byte_offset<Context>(code - entry.codes);
    if (code <= entry.equal_until) return code;
    if (code + 1 == entry.codes) return entry.last_start;
    const auto is_below = [&](std::uint64_t item) { return open_starts[item].code < code; };
    return open_starts[vyre::detail::partition_point(0, open_starts.size(), is_below)].byte;
  }
};

/// For each item of a list.
template <class Item>
struct offsets_to_bytes {
  offset_map map;
  Item* items;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t index) const {
    translate<Context>(items[index]);
  }

 private:
  template <class Context>
  VYRE_HOST_DEVICE void translate(match& found) const {
    found.end = map.byte_offset<Context>(found.end);
  }

  template <class Context>
  VYRE_HOST_DEVICE void translate(match_span& found) const {
    found.start = map.byte_offset<Context>(found.start);
    found.end = map.byte_offset<Context>(found.end);
  }

  template <class Context>
  VYRE_HOST_DEVICE void translate(offset_pair& pair) const {
    pair.byte = map.byte_offset<Context>(pair.code);
  }
};

/// For each offset of a column.
struct record_offsets_to_codes {
  unit_index index;
  const std::uint64_t* offsets;
  std::uint64_t* code_offsets;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t record) const {
    code_offsets[record] = index.code_offset<Context>(offsets[record]);
  }
};

/// For each match in a column.
struct record_matches_to_bytes {
  unit_index index;
  const std::uint64_t* code_offsets;
  record_match* matches;
  match_span* spans;  ///< The same with their starts, or null.

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t item) const {
    const std::uint64_t first_code = code_offsets[matches[item].record];
    const std::uint64_t first_byte = index.byte_offset<Context>(first_code);
    const auto translate = [&](std::uint64_t& offset) {
      offset = index.byte_offset<Context>(first_code + offset) - first_byte;
    };
    translate(matches[item].end);
    if (spans == nullptr) return;
    translate(spans[item].start);
    spans[item].end = matches[item].end;
  }
};

}  // namespace vyre::scan::detail
