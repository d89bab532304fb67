// How a block of an input and its Perl matches reach the formats. Offsets count from the block's
// start, and a match's `id` is its rule's index in the matcher's list.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <vyre/scan/match_table.hpp>

#include "scan/block_reader.hpp"
#include "scan/match_writer.hpp"

namespace vyre::cli {

struct matched_block : text_block {
  /// By start, end and id. Where they are replaced, only those that win.
  std::span<const scan::match_span> spans{};
  std::span<const std::uint64_t> group_offsets{};  ///< Empty unless groups are wanted.
  std::span<const scan::group_span> groups{};
  std::span<const std::uint64_t> replacement_offsets{};  ///< Empty unless matches are replaced.
  std::span<const char> replacements{};
  std::span<const std::uint64_t> counts{};  ///< By rule, if the matches are not listed.

  [[nodiscard]] bool is_replaced() const { return !replacement_offsets.empty(); }

  [[nodiscard]] std::string_view between(std::uint64_t start, std::uint64_t end) const {
    return text.substr(start, end - start);
  }

  /// What stands for a match in the results.
  [[nodiscard]] std::string_view text_of(std::size_t match) const {
    if (!is_replaced()) return between(spans[match].start, spans[match].end);
    return {replacements.data() + replacement_offsets[match],
            replacement_offsets[match + 1] - replacement_offsets[match]};
  }

  [[nodiscard]] std::span<const scan::group_span> groups_of(std::size_t match) const {
    if (group_offsets.empty()) return {};
    return groups.subspan(group_offsets[match], group_offsets[match + 1] - group_offsets[match]);
  }
};

using block_writer = result_writer<matched_block>;

}  // namespace vyre::cli
