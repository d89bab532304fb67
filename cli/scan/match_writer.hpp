// What takes the matches of one input, and the formats that print them one by one or by rule.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "output.hpp"
#include "scan/rule_labels.hpp"
#include "scan/scanned_part.hpp"

namespace vyre::cli {

template <class Part>
class result_writer {
 public:
  result_writer() = default;
  result_writer(const result_writer&) = delete;
  result_writer& operator=(const result_writer&) = delete;
  virtual ~result_writer() = default;

  virtual void write(const Part& part) = 0;

  /// Whether the rest of the input would change nothing.
  [[nodiscard]] virtual bool has_enough() const { return false; }

  /// Writes what was held back for a part that might have followed. Returns how many matches or
  /// lines it took in all.
  virtual std::uint64_t finish() = 0;
};

using match_writer = result_writer<scanned_part>;

/// Where a writer's text begins in its input, which another rank may have begun.
struct text_origin {
  std::uint64_t offset = 0;
  std::uint64_t line = 1;
};

/// What every format needs to print a result.
struct writer_setting {
  output* out;
  const rule_labels* labels;
  std::string_view path;  ///< Empty to leave that column out.
  text_origin origin{};

  /// What a row starts with: the path and a tab, or nothing.
  [[nodiscard]] std::string path_column() const;
  /// What an object starts with, up to the id's value.
  [[nodiscard]] std::string json_head() const;
};

/// `END ID`, or `START END ID` for parts that have spans.
std::unique_ptr<match_writer> make_offsets_writer(const writer_setting& setting);

std::unique_ptr<match_writer> make_jsonl_writer(const writer_setting& setting);

/// `PATH ID` for each rule that matches.
std::unique_ptr<match_writer> make_rules_writer(const writer_setting& setting);

/// Adds to `by_id`, which is in the order of `ids`, once the input is whole.
std::unique_ptr<match_writer> make_match_counter(std::span<const std::uint32_t> ids,
                                                 std::span<std::uint64_t> by_id);

}  // namespace vyre::cli
