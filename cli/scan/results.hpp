// What `vyre scan` prints for a request: the writer for each input, and the lines that sum up.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "scan/match_writer.hpp"
#include "scan/perl/matched_block.hpp"
#include "scan/prepare.hpp"

namespace vyre::cli {

class scan_results {
 public:
  /// All four must outlive it. `by_id` is for --format count, as in `scan_tally`.
  scan_results(const scan_request& request, const prepared_scan& scan, output& out,
               std::span<std::uint64_t> by_id)
      : request_{&request}, scan_{&scan}, out_{&out}, by_id_{by_id} {}

  /// `is_alone` if there is no other input, from which a column would have to tell it.
  [[nodiscard]] std::unique_ptr<match_writer> writer_for(std::string_view path, bool is_alone,
                                                         text_origin origin);

  /// The same for the matcher's rules.
  [[nodiscard]] std::unique_ptr<block_writer> block_writer_for(std::string_view path, bool is_alone,
                                                               text_origin origin);

  /// The part of `by_id` that the scanner adds to.
  [[nodiscard]] std::span<std::uint64_t> scanner_counts() const {
    return by_id_.first(scan_->compiled.ids.size());
  }

  /// For -c, -l and -L.
  void print_summary(std::string_view path, std::uint64_t selected) const;

  /// For --format count. Returns their sum.
  [[nodiscard]] std::uint64_t print_counts() const;

 private:
  const scan_request* request_;
  const prepared_scan* scan_;
  output* out_;
  std::span<std::uint64_t> by_id_;
  bool has_printed_lines_ = false;
};

}  // namespace vyre::cli
