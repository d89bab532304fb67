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
#include <vyre/scan/match_span.hpp>
#include <vyre/scan/program.hpp>
#include <vyre/scan/tune.hpp>

#include "backends/backend_report.hpp"
#include "common_options.hpp"
#include "scan/command.hpp"
#include "scan/file_batch.hpp"
#include "scan/scanned_part.hpp"

namespace vyre::cli {

class any_scanner {
 public:
  using match_sink = std::function<void(const scanned_part&)>;
  using span_sink = std::function<void(std::span<const scan::match_span>)>;

  // For `make_on_chosen_backend`.
  static std::unique_ptr<any_scanner> on_cpu(const common_options& options,
                                             const scan::program& rules,
                                             const scan_request& request);
  static std::unique_ptr<any_scanner> on_cuda(const common_options& options,
                                              const scan::program& rules,
                                              const scan_request& request);

  any_scanner() = default;
  any_scanner(const any_scanner&) = delete;
  any_scanner& operator=(const any_scanner&) = delete;
  virtual ~any_scanner() = default;

  // These three stream the input and return its size. Counts are added to `by_id`, which is in the
  // order of the program's ids. Spans and tokens need a request for their format.
  virtual std::uint64_t find_all(io::source& input, const match_sink& take) = 0;
  virtual std::uint64_t find_spans(io::source& input, const span_sink& take) = 0;
  virtual std::uint64_t count(io::source& input, std::span<std::uint64_t> by_id) = 0;

  virtual void tokenize(std::string_view text, const span_sink& take) = 0;

  [[nodiscard]] virtual std::vector<scan::record_match> find_all(const file_batch& files) = 0;
  virtual void count(const file_batch& files, std::span<std::uint64_t> by_id) = 0;

  /// Before any scan.
  virtual scan::tuning_report tune(std::string_view sample) = 0;

  [[nodiscard]] virtual std::span<const scan::group_summary> plan() const = 0;
  [[nodiscard]] virtual backend_report report() const = 0;
};

}  // namespace vyre::cli
