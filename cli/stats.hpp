// The part of --stats that every subcommand shares: the backend, its transfers and its memory, and
// where the time went.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "backend_report.hpp"
#include "console.hpp"

namespace vyre::cli {

/// Charges the time that passes to one phase after another. A phase may be entered many times.
class phase_clock {
 public:
  /// The name must outlive the clock.
  explicit phase_clock(std::string_view first) : phases_{{first}} {}

  void enter(std::string_view name);

  /// Each phase, in the order of first entry, and the total.
  [[nodiscard]] std::string summary();

 private:
  using clock = std::chrono::steady_clock;

  struct phase {
    std::string_view name;
    std::chrono::duration<double> spent{};
  };

  std::vector<phase> phases_;
  std::size_t current_ = 0;
  clock::time_point entered_ = clock::now();
};

std::string describe_backend(const backend_report& backend);

/// Prints a job's own lines, and then its times, memory, transfers and calls.
void print_statistics(console& messages, const std::vector<std::string>& lines, phase_clock& clock,
                      const backend_report& backend);

}  // namespace vyre::cli
