// Columns of 32-bit values in one allocation, and their view.
#pragma once

#include <cstdint>

#include <vyre/core/buffer.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>

namespace vyre::detail {

/// Columns of one length, `stride` values apart.
struct column_set {
  std::uint32_t* values = nullptr;
  std::uint64_t stride = 0;
  std::uint32_t rows = 0;
  std::uint32_t columns = 0;

  VYRE_HOST_DEVICE std::uint32_t* operator[](std::uint32_t column) const {
    return values + column * stride;
  }

  [[nodiscard]] span<std::uint32_t> column(std::uint32_t number) const {
    return {(*this)[number], rows};
  }

  [[nodiscard]] column_set part(std::uint32_t first, std::uint32_t size) const {
    return {values + first, stride, size, columns};
  }
};

/// Their owner.
class column_store {
 public:
  column_store() = default;

  template <class Backend>
  column_store(const Backend& backend, std::uint32_t rows, std::uint32_t columns)
      : values_{backend, stride_for(rows) * columns},
        view_{values_.data(), stride_for(rows), rows, columns} {}

  [[nodiscard]] const column_set& view() const { return view_; }

 private:
  /// Each column is aligned for the widest load.
  static std::uint64_t stride_for(std::uint32_t rows) { return round_up(std::uint64_t{rows}, 4U); }

  buffer<std::uint32_t> values_;
  column_set view_;
};

}  // namespace vyre::detail
