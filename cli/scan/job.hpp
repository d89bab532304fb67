// The second half of `vyre scan`: takes each input through the scanner, alone or in a batch, to
// the output.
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

namespace vyre::cli {

struct scan_tally {
  std::uint64_t scanned = 0;
  std::uint64_t failed = 0;
  std::uint64_t batches = 0;
  std::uint64_t bytes = 0;
  std::uint64_t matches = 0;
  std::vector<std::uint64_t> by_id{};  ///< For --format count, in the order of the ids.
};

/// Whether a failure concerns only the input that was being scanned.
bool spares_other_inputs(const error& failure);

class scan_job {
 public:
  scan_job(const scan_request& request, const common_options& options, output& out,
           console& messages);

  void list(std::span<const std::string> operands);
  void tune();
  exit_status explain();

  /// `some` are a stretch of `inputs()`.
  void scan_each(std::span<input> some);

  /// `scan_input` returns the input's size. What is wrong with one input does not stop the others.
  void attempt(const std::string& path, const std::function<std::uint64_t()>& scan_input);

  /// Prints the counts, if those are the format.
  exit_status finish();
  void print_stats();

  [[nodiscard]] std::unique_ptr<match_writer> writer_for(std::string_view path) const;
  [[nodiscard]] const scan::program& rules() const { return scan_.rules; }
  [[nodiscard]] any_scanner& scanner() { return *scan_.scanner; }
  [[nodiscard]] std::vector<input>& inputs() { return inputs_; }
  [[nodiscard]] scan_tally& tally() { return tally_; }

 private:
  [[nodiscard]] std::uint64_t piece_bytes() const;
  [[nodiscard]] std::string_view column_for(std::string_view path) const;
  void announce(std::string_view path, std::uint64_t more_bytes = 0);
  void report(const error& failure);
  std::uint64_t scan_alone(input& next);
  std::uint64_t scan_source(const std::string& path, io::source& source);
  void write(std::size_t matches, const std::function<void()>& print);
  bool join_batch(input& next);
  void scan_batch();
  void write_batch(std::span<const scan::record_match> found);

  scan_format format_;
  output* out_;
  console* messages_;
  phase_clock clock_{"compile"};
  prepared_scan scan_;
  std::vector<input> inputs_;
  file_batch batch_;
  scan_tally tally_;
};

}  // namespace vyre::cli
