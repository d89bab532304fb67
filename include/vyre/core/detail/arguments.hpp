// The check of an array whose size a call prescribes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <vyre/core/error.hpp>
#include <vyre/core/span.hpp>

namespace vyre::detail {

inline void require_size(std::uint64_t given, std::uint64_t size, std::string_view name) {
  if (given == size) return;
  throw error{errc::invalid_argument, name, "it has " + std::to_string(given) + " elements",
              "pass " + std::to_string(size)};
}

/// Throws unless `array` has exactly `size` elements, in memory that the device can reach.
template <class Backend, class T>
void require_array(const Backend& backend, span<T> array, std::uint64_t size,
                   std::string_view name) {
  require_size(array.size(), size, name);
  backend.require_reachable(array.data(), array.size_bytes(), name);
}

}  // namespace vyre::detail
