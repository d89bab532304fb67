// A scanner on whichever backend was chosen at run time, with host memory on both sides. It keeps
// the costly instantiations, one file a backend, apart from the rest of the command.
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

#include "backends/backend_report.hpp"
#include "common_options.hpp"
#include "scan/compiled_rules.hpp"
#include "scan/file_batch.hpp"
#include "scan/part_cutter.hpp"
#include "scan/request.hpp"

namespace vyre::cli {

struct batch_match {
  std::uint32_t record;
  scan::match_span span;  ///< Its start is 0 unless starts are wanted.
};

/// Sorted by record, end and id.
using batch_matches = std::vector<batch_match>;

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

class any_scanner {
 public:
  using span_sink = std::function<void(std::span<const scan::match_span>)>;

  // For `make_on_chosen_backend`.
  static std::unique_ptr<any_scanner> on_cpu(const common_options& options,
                                             const compiled_rules& rules,
                                             const scan_request& request);
  static std::unique_ptr<any_scanner> on_cuda(const common_options& options,
                                              const compiled_rules& rules,
                                              const scan_request& request);

  any_scanner() = default;
  any_scanner(const any_scanner&) = delete;
  any_scanner& operator=(const any_scanner&) = delete;
  virtual ~any_scanner() = default;

  [[nodiscard]] virtual std::unique_ptr<text_feed> open_list(part_sink take) = 0;
  /// `finish` adds to `by_id`, which is in the order of the ids.
  [[nodiscard]] virtual std::unique_ptr<text_feed> open_count(std::span<std::uint64_t> by_id) = 0;

  /// Needs a request for that format.
  virtual void tokenize(std::string_view text, const span_sink& take) = 0;

  [[nodiscard]] virtual batch_matches find_all(const file_batch& files) = 0;
  virtual void count(const file_batch& files, std::span<std::uint64_t> by_id) = 0;

  /// Before any scan. There is a report for each group of rules.
  virtual std::vector<scan::tuning_report> tune(std::string_view sample) = 0;

  [[nodiscard]] virtual std::vector<scan::group_summary> plan() const = 0;
  [[nodiscard]] virtual backend_report report() const = 0;
};

}  // namespace vyre::cli
