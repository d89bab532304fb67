// The formats of `vyre scan` that print or count Perl's matches one by one, and the one that prints
// the whole input.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "scan/perl/matched_block.hpp"
#include "scan/perl/rule_matcher.hpp"

namespace vyre::cli {

struct block_writer_setting : writer_setting {
  const rule_matcher* matcher;

  [[nodiscard]] std::uint32_t id_of(const scan::match_span& match) const {
    return matcher->rules()[match.id].id;
  }
};

/// `START END ID`, and `START END` for each group if the blocks have them.
std::unique_ptr<block_writer> make_matches_writer(const block_writer_setting& setting);

/// An object with each match's place, its text and its named groups' texts.
std::unique_ptr<block_writer> make_jsonl_groups_writer(const block_writer_setting& setting);

/// Adds to `by_rule`, which is in the order of the matcher's list, once the input is whole.
std::unique_ptr<block_writer> make_block_counter(std::span<std::uint64_t> by_rule);

/// The text with its matches replaced, and nothing else.
std::unique_ptr<block_writer> make_passthru_writer(output& out);

}  // namespace vyre::cli
