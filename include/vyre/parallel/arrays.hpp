// Small operations on whole arrays in device memory, which every part needs. Each is one fill,
// launch or copy.
#pragma once

#include <cstdint>

#include <vyre/core/buffer.hpp>

namespace vyre::detail {

/// A new array in which every byte is `byte`.
template <class T, class Backend>
buffer<T> filled(const Backend& backend, std::uint64_t size, std::uint8_t byte) {
  buffer<T> array{backend, size};
  backend.fill_bytes(array.view(), byte);
  return array;
}

/// An element of an array in device memory. Synchronises.
template <class Backend, class T>
T read_element(const Backend& backend, const T* element) {
  T value{};
  backend.copy_to_host(span<const T>{element, 1}, {&value, 1});
  return value;
}

/// For `for_each_index`: sets each element to its index.
struct write_indices {
  std::uint32_t* to;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    to[index] = static_cast<std::uint32_t>(index);
  }
};

/// For `for_each_index`: sets `to[i]` to `values[indices[i]]`. `to` may be `indices`.
template <class T = std::uint32_t>
struct gather {
  const T* values;
  const std::uint32_t* indices;
  T* to;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    to[index] = values[indices[index]];
  }
};

}  // namespace vyre::detail
