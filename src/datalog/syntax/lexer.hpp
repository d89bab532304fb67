// A program's text as tokens.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vyre::datalog::detail {

struct token {
  enum class kind : std::uint8_t { name, number, string, directive, sign, end };

  kind is;
  bool has_comma = false;  ///< For `(`: whether one stands directly inside.
  std::uint32_t line;
  std::size_t closer = 0;  ///< For `(`: the index of its `)`, or 0.
  std::string_view text;   ///< As written.
};

/// The last is `end`.
[[nodiscard]] std::vector<token> read_tokens(std::string_view text);

/// What a string token spells.
[[nodiscard]] std::string unquote(const token& string);

}  // namespace vyre::datalog::detail
