// A scanner on whichever backend was chosen at run time, with host memory on both sides. It keeps
// the costly instantiations, one file a backend, apart from the rest of the command.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <vyre/scan/group_summary.hpp>
#include <vyre/scan/match.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/program.hpp>

#include "backends/backend_report.hpp"
#include "common_options.hpp"

namespace vyre::cli {

class any_scanner {
 public:
  using match_sink = std::function<void(std::span<const scan::match>)>;

  // For `make_on_chosen_backend`.
  static std::unique_ptr<any_scanner> on_cpu(const common_options& options,
                                             const scan::program& rules,
                                             const scan::options& choices);
  static std::unique_ptr<any_scanner> on_cuda(const common_options& options,
                                              const scan::program& rules,
                                              const scan::options& choices);

  any_scanner() = default;
  any_scanner(const any_scanner&) = delete;
  any_scanner& operator=(const any_scanner&) = delete;
  virtual ~any_scanner() = default;

  /// Hands the sorted list to `take` in pieces, none of them empty.
  virtual void find_all(std::string_view text, const match_sink& take) = 0;

  /// In the order of the program's ids.
  [[nodiscard]] virtual std::vector<std::uint64_t> count_by_id(std::string_view text) = 0;

  [[nodiscard]] virtual std::span<const scan::group_summary> plan() const = 0;
  [[nodiscard]] virtual backend_report report() const = 0;
};

}  // namespace vyre::cli
