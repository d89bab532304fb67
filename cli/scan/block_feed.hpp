// One input's way through a scanner whose rules have Perl's syntax. A stream could not take all of
// those, so the input goes in blocks of whole lines, or else as one block.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <vyre/runtime/any_backend.hpp>
#include <vyre/scan/scanner.hpp>

#include "scan/block_reader.hpp"
#include "scan/part_cutter.hpp"
#include "scan/rule_scanner.hpp"

namespace vyre::cli {

struct block_feed_setting {
  scan::scanner<any_backend>* scanner;
  line_cuts cuts;
  /// Whether the rules were compiled so that an empty match reads the byte after it.
  bool tells_lines;
  piece_watch watch;
};

std::unique_ptr<text_feed> open_block_list(const block_feed_setting& setting,
                                           std::uint64_t first_offset, part_sink take);

/// `finish` adds to `by_id`, which is in the order of the ids.
std::unique_ptr<text_feed> open_block_count(const block_feed_setting& setting,
                                            std::uint64_t first_offset,
                                            std::span<std::uint64_t> by_id);

}  // namespace vyre::cli
