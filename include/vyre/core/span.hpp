// A pointer and a size that kernels can use. std::span would do, but using it in device code takes
// a compiler flag, and vyre asks its users for none.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include <vyre/core/macros.hpp>

namespace vyre {

static_assert(sizeof(std::size_t) == 8, "vyre's sizes and offsets are 64 bits wide");

template <class T>
class span;

namespace detail {

template <class T>
inline constexpr bool is_span = false;
template <class T>
inline constexpr bool is_span<span<T>> = true;

template <class Range>
using element_of = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>;

/// `From` is `To`, or `To` less a const: a derived class would have another stride.
template <class From, class To>
concept viewable_as = std::is_same_v<From, To> || std::is_same_v<const From, To>;

/// As with std::span, a temporary that owns its elements can only be viewed as constant.
template <class Range, class T>
concept range_of = !is_span<std::remove_cvref_t<Range>> && viewable_as<element_of<Range>, T> &&
                   requires(Range& range) { std::size(range); } &&
                   (std::is_const_v<T> || std::is_lvalue_reference_v<Range> ||
                    std::ranges::enable_borrowed_range<std::remove_cvref_t<Range>>);

}  // namespace detail

/// A view of `size()` elements in host or device memory. Indices are not checked.
template <class T>
class span {
 public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;

  constexpr span() noexcept = default;

  VYRE_HOST_DEVICE constexpr span(T* data, std::size_t size) noexcept : data_{data}, size_{size} {}

  template <detail::viewable_as<T> U>
  VYRE_HOST_DEVICE constexpr span(span<U> other) noexcept : span{other.data(), other.size()} {}

  /// Views an array, or anything with `data()` and `size()`. Host only.
  template <detail::range_of<T> Range>
  constexpr span(Range&& range) : span{std::data(range), std::size(range)} {}

  [[nodiscard]] VYRE_HOST_DEVICE constexpr T* data() const noexcept { return data_; }
  [[nodiscard]] VYRE_HOST_DEVICE constexpr std::size_t size() const noexcept { return size_; }
  [[nodiscard]] VYRE_HOST_DEVICE constexpr bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] VYRE_HOST_DEVICE constexpr T* begin() const noexcept { return data_; }
  [[nodiscard]] VYRE_HOST_DEVICE constexpr T* end() const noexcept { return data_ + size_; }

  [[nodiscard]] VYRE_HOST_DEVICE constexpr std::size_t size_bytes() const noexcept {
    return size_ * sizeof(T);
  }

  VYRE_HOST_DEVICE constexpr T& operator[](std::size_t index) const noexcept {
    return data_[index];
  }

  [[nodiscard]] VYRE_HOST_DEVICE constexpr span first(std::size_t count) const noexcept {
    return {data_, count};
  }

  [[nodiscard]] VYRE_HOST_DEVICE constexpr span subspan(std::size_t offset) const noexcept {
    return {data_ + offset, size_ - offset};
  }

  [[nodiscard]] VYRE_HOST_DEVICE constexpr span subspan(std::size_t offset,
                                                        std::size_t count) const noexcept {
    return {data_ + offset, count};
  }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

template <class Range>
span(Range&&) -> span<detail::element_of<Range>>;

}  // namespace vyre

template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<vyre::span<T>> = true;
