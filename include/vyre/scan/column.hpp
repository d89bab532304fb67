// The input of a record scan: a column of strings in Arrow's layout.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <vyre/scan/detail/text/column_view.hpp>
#include <vyre/scan/text_span.hpp>

namespace vyre::scan {
namespace detail {

template <class T>
concept offset_type = std::integral<T> && (sizeof(T) == 4 || sizeof(T) == 8);

template <class Backend, class Policy>
class column_index;

}  // namespace detail

/// A view of n records, of which record r is the bytes from `offsets[r]` up to `offsets[r + 1]`.
/// Both arrays are in memory that the backend can read. Bytes outside the records are not read.
class column {
 public:
  /// `offsets` has `data()` and `size()` over n + 1 integers of 32 or 64 bits, signed or not.
  /// Without records it may be empty.
  template <class Offsets>
    requires detail::offset_type<vyre::detail::element_of<const Offsets>>
  column(text_span bytes, const Offsets& offsets)
      : bytes_{bytes},
        offsets_{offsets.data(), sizeof(*offsets.data()),
                 std::is_signed_v<vyre::detail::element_of<const Offsets>>},
        offset_count_{offsets.size()} {}

  /// The number of records.
  [[nodiscard]] std::uint64_t size() const { return offset_count_ == 0 ? 0 : offset_count_ - 1; }

 private:
  template <class Backend, class Policy>
  friend class detail::column_index;

  text_span bytes_;
  detail::offset_array offsets_;
  std::uint64_t offset_count_;
};

}  // namespace vyre::scan
