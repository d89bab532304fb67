// A stretch of a source that can be read at any offset, as a source of its own.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include <vyre/core/detail/checked.hpp>
#include <vyre/io/source.hpp>

namespace vyre::io::detail {

class source_slice final : public source {
 public:
  /// `whole` must outlive it.
  source_slice(source& whole, std::uint64_t first, std::uint64_t size)
      : whole_{&whole}, first_{first}, size_{size} {}

  outcome read(std::uint64_t offset, std::span<char> into) override {
    if (offset >= size_) return {0, true};
    return whole_->read(first_ + offset,
                        into.first(vyre::detail::min<std::uint64_t>(into.size(), size_ - offset)));
  }

  [[nodiscard]] std::optional<std::uint64_t> size() const override { return size_; }

 private:
  source* whole_;
  std::uint64_t first_;
  std::uint64_t size_;
};

}  // namespace vyre::io::detail
