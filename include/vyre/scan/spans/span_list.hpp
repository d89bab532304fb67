// Allocates a call's result.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <vyre/core/buffer.hpp>
#include <vyre/core/error.hpp>
#include <vyre/scan/match_span.hpp>

namespace vyre::scan::detail::spans {

/// If there is no room, the error says how large the list is. `call` is its place.
template <class Backend>
buffer<match_span> allocate_spans(const Backend& backend, std::uint64_t count,
                                  std::string_view call) {
  try {
    return {backend, count};
  } catch (const error& failure) {
    if (failure.code() != errc::out_of_budget && failure.code() != errc::out_of_memory) throw;
    throw error{failure.code(), call,
                "there is no room for " + std::to_string(count) + " spans of " +
                    std::to_string(sizeof(match_span)) + " bytes",
                "pass less text at once, or allow more memory"};
  }
}

}  // namespace vyre::scan::detail::spans
