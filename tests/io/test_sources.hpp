// Sources that give their bytes as awkwardly as the contract allows.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <string_view>

#include <vyre/core/error.hpp>
#include <vyre/io/source.hpp>

namespace vyre::test {

inline std::string random_text(std::size_t size, std::string_view alphabet) {
  std::minstd_rand random{size};
  std::string text(size, '\0');
  for (char& byte : text) byte = alphabet[random() % alphabet.size()];
  return text;
}

/// Gives up to 100 bytes at a time, claims any size, and may fail where it would end.
class awkward_source final : public io::source {
 public:
  awkward_source(std::string_view bytes, std::optional<std::uint64_t> claimed, bool fails = false)
      : bytes_{bytes}, claimed_{claimed}, fails_{fails} {}

  outcome read(std::uint64_t offset, std::span<char> into) override {
    if (offset < bytes_.size()) {
      return {bytes_.copy(into.data(), std::min(into.size(), 1 + (offset * 37 % 100)), offset)};
    }
    if (fails_) throw error{errc::io, "the source", "it broke", "mend it"};
    return {0, true};
  }

  [[nodiscard]] std::optional<std::uint64_t> size() const override { return claimed_; }

 private:
  std::string_view bytes_;
  std::optional<std::uint64_t> claimed_;
  bool fails_;
};

}  // namespace vyre::test
