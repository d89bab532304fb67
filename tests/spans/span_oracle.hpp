// Starts and tokens by their definitions, from the ends that each rule has from each start.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <ostream>
#include <span>
#include <string_view>
#include <vector>

#include <vyre/scan/match.hpp>
#include <vyre/scan/program.hpp>

#include "regex/random_patterns.hpp"

namespace vyre::scan {

inline void PrintTo(const match_span& found, std::ostream* out) {
  *out << found.start << ".." << found.end << ':' << found.id;
}

}  // namespace vyre::scan

namespace vyre::test {

using span_list = std::vector<scan::match_span>;

class span_oracle {
 public:
  /// From the rules' own trees, which shares nothing with the library.
  span_oracle(const std::vector<random_rule>& rules, std::string_view text);

  /// For rules that have no tree: from their position automata, one start at a time.
  span_oracle(std::span<const scan::rule> rules, std::string_view text);

  /// Every match with its leftmost start, by end and then id. Flag H is not applied.
  [[nodiscard]] span_list spans() const;

  [[nodiscard]] span_list tokens() const;

 private:
  struct rule {
    std::uint32_t id;
    std::function<std::vector<std::size_t>(std::size_t start)> ends_from;
    /// For a rule with a lazy repeat: the one of those that can end a token, if there is any.
    decltype(ends_from) token_ends_from{};
  };

  std::vector<rule> rules_;
  std::size_t size_;
};

}  // namespace vyre::test
