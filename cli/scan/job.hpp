// The second half of `vyre scan`: takes each input through the scanner or the matcher, alone or in
// a batch, to the output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/core/error.hpp>

#include "inputs.hpp"
#include "scan/file_batch.hpp"
#include "scan/match_writer.hpp"
#include "scan/prepare.hpp"
#include "scan/results.hpp"

namespace vyre::cli {

struct scan_tally {
  std::uint64_t scanned = 0;
  std::uint64_t failed = 0;
  std::uint64_t batches = 0;
  std::uint64_t bytes = 0;
  std::uint64_t matches = 0;
  std::uint64_t results = 0;  ///< The matches, lines or rules that the format took.
  /// For --format count: in the order of the scanner's ids, and then of the matcher's rules.
  std::vector<std::uint64_t> by_id{};
};

/// What scanning one input, or a stretch of it, came to.
struct scan_outcome {
  std::uint64_t bytes = 0;
  std::uint64_t results = 0;
};

/// Whether a failure concerns only the input that was being scanned.
bool spares_other_inputs(const error& failure);

class scan_job {
 public:
  /// `request` must outlive it.
  scan_job(const scan_request& request, const common_options& options, output& out,
           console& messages);

  void list(input_listing& listing);
  void tune();
  exit_status explain();

  /// `some` are a stretch of `inputs()`.
  void scan_each(std::span<input> some);

  /// What is wrong with one input does not stop the others.
  void attempt(const std::string& path, const std::function<scan_outcome()>& scan_input);

  /// Prints the results for an input, or for some of its lines.
  scan_outcome scan_source(const std::string& path, io::source& source, text_origin origin = {});

  /// Prints the counts, if those are the format.
  exit_status finish();
  void print_stats();

  [[nodiscard]] std::unique_ptr<match_writer> writer_for(std::string_view path,
                                                         text_origin origin = {}) {
    return results_.writer_for(path, inputs_.size() == 1, origin);
  }

  [[nodiscard]] io::decoding decoding() const;
  [[nodiscard]] const prepared_scan& prepared() const { return scan_; }
  [[nodiscard]] const compiled_rules& compiled() const { return scan_.compiled; }
  [[nodiscard]] rule_scanner& scanner() { return *scan_.scanner; }
  [[nodiscard]] std::vector<input>& inputs() { return inputs_; }
  [[nodiscard]] scan_tally& tally() { return tally_; }

 private:
  [[nodiscard]] std::uint64_t piece_bytes() const { return scan_.report().piece_bytes(); }
  [[nodiscard]] std::string_view remedy_for(const error& failure) const;
  [[nodiscard]] bool keeps_marks() const;
  [[nodiscard]] bool counts_without_list() const;
  [[nodiscard]] bool asks_only_which_rules() const;
  [[nodiscard]] bool has_enough() const;
  void announce(std::string_view path, std::uint64_t more_bytes = 0);
  void report(const error& failure);
  void conclude(std::string_view path, scan_outcome outcome);
  scan_outcome scan_alone(input& next);
  scan_outcome match_source(const std::string& path, io::source& source, text_origin origin);
  void write(match_writer& writer, const scanned_part& part);
  void write(block_writer& writer, const matched_block& block);
  std::size_t join_batch(std::span<input> next);
  void scan_batch();
  bool scan_batch_at_once();
  void write_batch(const batch_matches& found);
  void write_batch(const found_matches& found);

  const scan_request* request_;
  output* out_;
  console* messages_;
  phase_clock clock_{"compile"};
  prepared_scan scan_;
  std::vector<input> inputs_;
  std::uint64_t links_passed_over_ = 0;
  file_batch batch_;
  scan_tally tally_;
  scan_results results_;
};

}  // namespace vyre::cli
