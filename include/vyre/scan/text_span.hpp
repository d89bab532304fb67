// The scanner's input: bytes that the backend can read, whatever the caller calls a byte.
#pragma once

#include <cstdint>

namespace vyre::scan {

/// A view, at any alignment. Nothing outside it is read.
class text_span {
 public:
  text_span(const void* data, std::uint64_t size) : data_{data}, size_{size} {}

  /// From anything with `data()` and `size()` over one-byte elements: a buffer or a span, and on
  /// the CPU a string.
  template <class Bytes>
    requires requires(const Bytes& bytes) {
      bytes.size();
      requires sizeof(*bytes.data()) == 1;
    }
  text_span(const Bytes& bytes)  // NOLINT(google-explicit-constructor)
      : text_span{bytes.data(), bytes.size()} {}

  [[nodiscard]] const void* data() const { return data_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  const void* data_;
  std::uint64_t size_;
};

}  // namespace vyre::scan
