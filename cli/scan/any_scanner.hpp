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
#include <vyre/scan/tune.hpp>

#include "backends/backend_report.hpp"
#include "common_options.hpp"
#include "scan/compiled_rules.hpp"
#include "scan/file_batch.hpp"
#include "scan/part_cutter.hpp"
#include "scan/request.hpp"

namespace vyre::cli {

struct batch_matches {
  std::vector<scan::record_match> matches;
  std::vector<scan::match_span> spans;  ///< The same with their starts, if those are wanted.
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

  // These two stream the input. Counts are added to `by_id`, which is in the order of the
  // program's ids, and the input's size is returned.
  virtual void find_all(io::source& input, const part_sink& take) = 0;
  virtual std::uint64_t count(io::source& input, std::span<std::uint64_t> by_id) = 0;

  /// Needs a request for that format.
  virtual void tokenize(std::string_view text, const span_sink& take) = 0;

  [[nodiscard]] virtual batch_matches find_all(const file_batch& files) = 0;
  virtual void count(const file_batch& files, std::span<std::uint64_t> by_id) = 0;

  /// Before any scan.
  virtual scan::tuning_report tune(std::string_view sample) = 0;

  [[nodiscard]] virtual std::span<const scan::group_summary> plan() const = 0;
  [[nodiscard]] virtual backend_report report() const = 0;
};

}  // namespace vyre::cli
