// Checks of the arrays that a caller passes: their size, and who can address them. `name` is the
// place of the error.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace vyre::detail {

/// Such as `roots[3]`.
[[nodiscard]] std::string element_name(std::string_view array, std::uint64_t index);

void require_size(std::uint64_t given, std::uint64_t size, std::string_view name);

template <class Backend, class Span>
void require_on_device(const Backend& backend, Span array, std::string_view name) {
  backend.require_reachable(array.data(), array.size_bytes(), name);
}

template <class Backend, class Span>
void require_on_host(const Backend& backend, Span array, std::string_view name) {
  backend.require_on_host(array.data(), array.size_bytes(), name);
}

/// Throws unless `array` has exactly `size` elements, in memory that the device can reach.
template <class Backend, class Span>
void require_array(const Backend& backend, Span array, std::uint64_t size, std::string_view name) {
  require_size(array.size(), size, name);
  require_on_device(backend, array, name);
}

}  // namespace vyre::detail
