// What a backend is and what it has done so far, in a form that names no backend type.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <vyre/core/launch.hpp>
#include <vyre/core/telemetry.hpp>

namespace vyre::cli {

struct backend_report {
  std::string_view name;
  backend_traits traits;
  std::uint64_t budget = 0;
  std::uint64_t peak_bytes = 0;
  telemetry counts;
  /// If the job began on the CPU: the bytes that were scanned there.
  std::optional<std::uint64_t> taken_over_at = std::nullopt;
};

template <class Backend>
backend_report report_on(const Backend& backend) {
  return {backend.name, backend.traits(), backend.budget(), backend.peak_bytes(),
          backend.telemetry()};
}

}  // namespace vyre::cli
