// Sizes as people write and read them, such as 512M and 1.5 GiB.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace vyre::cli {

/// As in coreutils, K and KiB are 1024 and KB is 1000, and so on for M, G and T, in either case.
/// CLI11's parser has one meaning for all three, and rounds fractions. Nothing unless `text` is a
/// size of at least a byte that fits 64 bits.
std::optional<std::uint64_t> parse_byte_size(std::string_view text);

/// Rounded, in the largest binary unit that fits.
std::string format_byte_size(std::uint64_t bytes);

}  // namespace vyre::cli
