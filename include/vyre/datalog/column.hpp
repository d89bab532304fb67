// A view of one column of facts in device memory: integers of any width, side by side or in
// structs.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/parallel/partition_point.hpp>

namespace vyre::datalog {

/// A value that its relation's type cannot hold is an error, and is never cut short.
class column {
  template <class T>
  static constexpr bool is_integer = std::integral<T> || std::is_enum_v<T>;

 public:
  /// From a span, a buffer or any other contiguous range of integers.
  template <class Range, class T = std::remove_cv_t<vyre::detail::element_of<const Range>>>
    requires is_integer<T>
  column(const Range& values) : column{std::data(values), std::size(values), sizeof(T)} {}

  /// One member of each struct, such as the `kind` of a fact graph's nodes.
  template <class Struct, class T>
    requires is_integer<T>
  [[nodiscard]] static column of_member(std::type_identity_t<span<const Struct>> structs,
                                        T Struct::* member) {
    return {structs.empty() ? nullptr : &(structs.data()->*member), structs.size(), sizeof(Struct)};
  }

  /// 0, 1, 2 and on.
  [[nodiscard]] static column indices(std::size_t size) {
    column counting{static_cast<const std::uint32_t*>(nullptr), 0, 0};
    counting.size_ = size;
    return counting;
  }

  /// The row of each of `size` elements in compressed rows, such as the source of a graph's edges.
  template <std::unsigned_integral Offset>
  [[nodiscard]] static column of_offsets(span<const Offset> offsets, std::size_t size) {
    column rows{offsets};
    rows.size_ = size;
    rows.is_offsets_ = true;
    return rows;
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  /// The memory that it reads.
  [[nodiscard]] span<const std::byte> bytes() const {
    return {data_, stored_ == 0 ? 0 : (stored_ - 1) * stride_ + width_};
  }

  /// An unsigned value past the result's range gives its largest.
  VYRE_HOST_DEVICE std::int64_t operator[](std::uint64_t index) const {
    if (stride_ == 0) return static_cast<std::int64_t>(index);
    if (!is_offsets_) return stored(index);
    return static_cast<std::int64_t>(vyre::detail::partition_point(
               1, stored_,
               [&](std::uint64_t row) {
                 return static_cast<std::uint64_t>(stored(row)) <= index;
               })) -
           1;
  }

 private:
  template <class T>
  column(const T* first, std::size_t size, std::size_t stride)
      : data_{reinterpret_cast<const std::byte*>(first)},
        size_{size},
        stored_{size},
        stride_{stride},
        width_{sizeof(T)},
        is_signed_{
            std::is_signed_v<typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>,
                                                         std::type_identity<T>>::type>} {
    static_assert(sizeof(T) <= sizeof(std::uint64_t));
  }

  template <class Signed>
  VYRE_HOST_DEVICE std::int64_t widen(const std::byte* at) const {
    const auto value = *reinterpret_cast<const std::make_unsigned_t<Signed>*>(at);
    if (is_signed_) return static_cast<Signed>(value);
    return std::uint64_t{value} >> 63U != 0 ? INT64_MAX : static_cast<std::int64_t>(value);
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::int64_t stored(std::uint64_t index) const {
    const std::byte* const at = data_ + index * stride_;
    if (width_ == 4) return widen<std::int32_t>(at);
    if (width_ == 8) return widen<std::int64_t>(at);
    return width_ == 2 ? widen<std::int16_t>(at) : widen<std::int8_t>(at);
  }

  const std::byte* data_;
  std::size_t size_;
  std::size_t stored_;
  std::size_t stride_;
  std::uint8_t width_;
  bool is_signed_;
  bool is_offsets_ = false;
};

}  // namespace vyre::datalog
