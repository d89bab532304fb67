// Arrays whose element type is known only at run time, as other languages hand them over, and the
// few kernels that bring them into the shape that a call or its caller wants.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <vyre/core/buffer.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/runtime/any_backend.hpp>

namespace vyre::detail {

enum class element_type : std::uint8_t {
  bit,      ///< Low bits first, as in Arrow.
  boolean,  ///< A byte each.
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float64,  ///< Its bits are read as an integer's, so it converts only to itself.
};

/// For a `bit` it is that of a byte.
VYRE_HOST_DEVICE constexpr unsigned bytes_of(element_type type) {
  if (type <= element_type::uint8) return 1;
  return type <= element_type::uint16 ? 2 : type <= element_type::uint32 ? 4 : 8;
}

/// Elements are aligned to their size.
struct element_view {
  const std::byte* data = nullptr;
  std::uint64_t size = 0;
  element_type type = element_type::uint8;
  std::uint64_t stride = 1;     ///< In bytes, for all but bits.
  std::uint64_t first_bit = 0;  ///< For bits.

  VYRE_HOST_DEVICE std::int64_t operator[](std::uint64_t index) const {
    switch (type) {
      case element_type::bit:
        return static_cast<unsigned>(data[(first_bit + index) / 8]) >> (first_bit + index) % 8 & 1U;
      case element_type::int8:
        return read<std::int8_t>(index);
      case element_type::boolean:
      case element_type::uint8:
        return read<std::uint8_t>(index);
      case element_type::int16:
        return read<std::int16_t>(index);
      case element_type::uint16:
        return read<std::uint16_t>(index);
      case element_type::int32:
        return read<std::int32_t>(index);
      case element_type::uint32:
        return read<std::uint32_t>(index);
      default:
        return read<std::int64_t>(index);
    }
  }

 private:
  template <class T>
  [[nodiscard]] VYRE_HOST_DEVICE std::int64_t read(std::uint64_t index) const {
    return *reinterpret_cast<const T*>(data + index * stride);
  }
};

/// Element i is `values[rows[i]] + addend`, or 0 where `mask[i]` is 0. An empty `rows` stands for
/// all in order, and an empty `mask` for ones.
struct selection {
  element_view values;
  element_view rows{};
  element_view mask{};
  std::int64_t addend = 0;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t size() const {
    return rows.size != 0 ? rows.size : values.size;
  }

  VYRE_HOST_DEVICE std::int64_t operator[](std::uint64_t index) const {
    if (mask.size != 0 && mask[index] == 0) return 0;
    const std::int64_t value =
        values[rows.size != 0 ? static_cast<std::uint64_t>(rows[index]) : index];
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(value) + addend);
  }
};

// All arrays are in device memory.

/// Writes them side by side. A bit or a boolean is whether one is not 0, and an integer its low
/// bits.
void convert(const any_backend& backend, const selection& from, element_type type, std::byte* to);

/// The indices of those that are not 0, ascending. Synchronises once.
[[nodiscard]] buffer<std::uint64_t> find_nonzero(const any_backend& backend, const selection& from);

struct value_range {
  std::uint64_t end;  ///< One more than the greatest within the bounds, or 0.
  std::optional<std::uint64_t> first_outside;
};

/// The bounds are 0 and, past the greatest, `end`. Synchronises once.
[[nodiscard]] value_range find_range(const any_backend& backend, const element_view& values,
                                     std::uint64_t end);

}  // namespace vyre::detail
