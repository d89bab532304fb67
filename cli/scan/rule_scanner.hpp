// The command's rules on a backend, with host memory on both sides: one group of them, or several
// whose lists are merged.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <vyre/io/source.hpp>
#include <vyre/scan/group_summary.hpp>
#include <vyre/scan/match.hpp>
#include <vyre/scan/tune.hpp>
#include <vyre/scan/work.hpp>

#include "backend_report.hpp"
#include "scan/file_batch.hpp"
#include "scan/part_cutter.hpp"
#include "stopwatch.hpp"

namespace vyre::cli {

struct batch_match {
  std::uint32_t record;
  scan::match_span span;  ///< Its start is 0 unless starts are wanted.
};

/// Sorted by record, end and id.
using batch_matches = std::vector<batch_match>;

/// Told of each piece of a stream, and of the time that scanning it took, without reading or
/// printing. It may throw to stop the stream.
using piece_watch = std::function<void(std::uint64_t bytes, seconds spent)>;

struct scanner_setting {
  unsigned threads = 0;  ///< For reading.
  bool counts_work = false;
  piece_watch watch = nullptr;
};

/// One input on its way through a scanner, which serves no other meanwhile.
class text_feed {
 public:
  text_feed() = default;
  text_feed(const text_feed&) = delete;
  text_feed& operator=(const text_feed&) = delete;
  virtual ~text_feed() = default;

  /// Streams all of `more`, and returns its size.
  virtual std::uint64_t feed(io::source& more) = 0;

  /// The input has nothing more for the moment, so what is known should not wait.
  virtual void pause() {}

  virtual void finish() = 0;
};

class rule_scanner {
 public:
  using span_sink = std::function<void(std::span<const scan::match_span>)>;

  rule_scanner() = default;
  rule_scanner(const rule_scanner&) = delete;
  rule_scanner& operator=(const rule_scanner&) = delete;
  virtual ~rule_scanner() = default;

  /// The size of all the inputs as they are stored, as far as that is known.
  virtual void expect(std::uint64_t /*bytes*/) {}

  /// An error calls the first byte `first_offset`. The matches count from 0.
  [[nodiscard]] virtual std::unique_ptr<text_feed> open_list(part_sink take,
                                                             std::uint64_t first_offset) = 0;
  /// `finish` adds to `by_id`, which is in the order of the ids.
  [[nodiscard]] virtual std::unique_ptr<text_feed> open_count(std::span<std::uint64_t> by_id,
                                                              std::uint64_t first_offset) = 0;

  /// Needs a request for that format.
  virtual void tokenize(std::string_view text, const span_sink& take) = 0;

  [[nodiscard]] virtual batch_matches find_all(const file_batch& files) = 0;
  /// One match for each file and rule that has any, with 0 for its end.
  [[nodiscard]] virtual batch_matches fired(const file_batch& files) = 0;
  virtual void count(const file_batch& files, std::span<std::uint64_t> by_id) = 0;

  /// Before any scan. There is a report for each group of rules.
  virtual std::vector<scan::tuning_report> tune(std::string_view sample) = 0;

  /// Nothing unless it `counts_work`.
  [[nodiscard]] virtual scan::work_report take_work() = 0;
  [[nodiscard]] virtual std::vector<scan::group_summary> plan() const = 0;
  [[nodiscard]] virtual backend_report report() const = 0;
};

}  // namespace vyre::cli
