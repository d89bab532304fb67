// `vyre induce` and `vyre mine`: what they take from the command line, and their entry points.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <vyre/induce/mined_rule.hpp>
#include <vyre/io/table_options.hpp>

#include "common_options.hpp"
#include "console.hpp"
#include "output.hpp"

namespace vyre::cli {

struct facts_request {
  std::optional<std::string> path;
  io::table_options table;
};

struct induce_request {
  static constexpr std::uint64_t default_top = 10;

  facts_request facts;
  std::optional<std::string> target;
  std::optional<std::string> positives;
  std::optional<std::string> negatives;
  std::string example_columns;
  std::optional<std::uint64_t> top;
  bool all = false;
};

enum class mine_format : std::uint8_t { tsv, anyburl, jsonl, datalog };

struct mine_request {
  facts_request facts;
  std::optional<std::string> head;
  induce::mining_options thresholds;
  mine_format format = mine_format::tsv;
};

exit_status run_induce(const induce_request& request, const common_options& options, output& out,
                       console& messages);

exit_status run_mine(const mine_request& request, const common_options& options, output& out,
                     console& messages);

}  // namespace vyre::cli
