// What a backend is and what it has done so far, in a form that names no backend type.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include <vyre/core/launch.hpp>
#include <vyre/core/telemetry.hpp>
#include <vyre/io/detail/piece_ring.hpp>

#include "host_memory.hpp"

namespace vyre::cli {

struct backend_report {
  std::string_view name;
  backend_traits traits;
  std::uint64_t budget = 0;
  std::uint64_t peak_bytes = 0;
  telemetry counts;
  /// If the job began on the CPU: the bytes that were scanned there.
  std::optional<std::uint64_t> taken_over_at = std::nullopt;

  /// For a batch, a block or a sample: as much as the library streams at once.
  [[nodiscard]] std::uint64_t piece_bytes() const {
    return std::min(io::detail::bytes_read_at_once(traits), budget / 16);
  }

  /// Of an input or a line that has to be taken whole.
  [[nodiscard]] std::uint64_t most_whole_bytes() const {
    return std::min(budget, max_input_bytes());
  }
};

template <class Backend>
backend_report report_on(const Backend& backend) {
  return {backend.name, backend.traits(), backend.budget(), backend.peak_bytes(),
          backend.telemetry()};
}

}  // namespace vyre::cli
