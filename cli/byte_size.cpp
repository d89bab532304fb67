#include "byte_size.hpp"

#include <fmt/format.h>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <system_error>

namespace vyre::cli {
namespace {

constexpr std::string_view prefixes = "KMGT";

std::optional<double> bytes_in_unit(std::string_view written) {
  std::string unit;
  for (const unsigned char letter : written) {
    if (letter != ' ') unit += static_cast<char>(std::toupper(letter));
  }
  if (unit.empty() || unit == "B") return 1;
  const std::size_t prefix = prefixes.find(unit.front());
  if (prefix == std::string_view::npos) return std::nullopt;
  unit.erase(0, 1);
  const bool binary = unit.empty() || unit == "I" || unit == "IB";
  if (!binary && unit != "B") return std::nullopt;
  return std::pow(binary ? 1024 : 1000, prefix + 1);
}

}  // namespace

std::optional<std::uint64_t> parse_byte_size(std::string_view text) {
  double number = 0;
  const auto [rest, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::optional<double> unit = bytes_in_unit(text.substr(rest - text.data()));
  if (failure != std::errc{} || !unit) return std::nullopt;
  const double bytes = std::round(number * *unit);
  if (bytes >= 1 && bytes < 0x1p64) return static_cast<std::uint64_t>(bytes);
  return std::nullopt;
}

std::string format_byte_size(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  double number = static_cast<double>(bytes) / 1024;
  std::size_t prefix = 0;
  for (; number >= 1024 && prefix + 1 < prefixes.size(); ++prefix) number /= 1024;
  return fmt::format("{:.1f} {}iB", number, prefixes[prefix]);
}

}  // namespace vyre::cli
