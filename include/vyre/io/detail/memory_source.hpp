// Host memory as a source, which several threads can copy from at once.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <vyre/io/source.hpp>

namespace vyre::io::detail {

class memory_source final : public source {
 public:
  explicit memory_source(std::string_view bytes) : bytes_{bytes} {}

  outcome read(std::uint64_t offset, std::span<char> into) override {
    if (offset >= bytes_.size()) return {0, true};
    return {bytes_.copy(into.data(), into.size(), offset), false};
  }

  [[nodiscard]] std::optional<std::uint64_t> size() const override { return bytes_.size(); }

 private:
  std::string_view bytes_;
};

}  // namespace vyre::io::detail
