// Starts and tokens by their definitions, from the ends that each rule has from each start.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <ostream>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/regex/compile.hpp>
#include <vyre/scan/match_span.hpp>
#include <vyre/scan/program.hpp>

#include "regex/naive_oracle.hpp"
#include "regex/simulate.hpp"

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
  span_oracle(const std::vector<random_rule>& rules, std::string_view text) : size_{text.size()} {
    for (const random_rule& each : rules) {
      rules_.push_back({each.rule.id, [matcher = naive_matcher{each, text}](std::size_t start) {
                          return matcher.ends_from(start);
                        }});
    }
  }

  /// For rules that have no tree: from their position automata, one start at a time.
  span_oracle(std::span<const scan::rule> rules, std::string_view text) : size_{text.size()} {
    using namespace regex::detail;
    utf8_cache encodings;
    for (const scan::rule& each : rules) {
      automaton built = build_automaton(parse(each.pattern, parse_flags(each.flags), encodings));
      std::vector<std::uint32_t> firsts;
      for (std::uint32_t index = 0; index < built.size(); ++index) {
        if (built.positions[index].starts) firsts.push_back(index);
      }
      rules_.push_back({each.id, [built = std::move(built), firsts, text](std::size_t start) {
                          return simulate_from(built, firsts, text, start);
                        }});
    }
  }

  /// Every match with its leftmost start, by end and then id. Flag H is not applied.
  [[nodiscard]] span_list spans() const {
    std::map<std::pair<std::size_t, std::uint32_t>, std::size_t> starts;
    for (std::size_t start = 0; start <= size_; ++start) {
      for (const rule& each : rules_) {
        for (const std::size_t end : each.ends_from(start))
          starts.try_emplace({end, each.id}, start);
      }
    }
    span_list list;
    for (const auto& [match, start] : starts) list.push_back({start, match.first, match.second});
    return list;
  }

  [[nodiscard]] span_list tokens() const {
    span_list list;
    for (std::size_t start = 0; start < size_;) {
      scan::match_span best{start, start, 0};
      for (const rule& each : rules_) {
        for (const std::size_t end : each.ends_from(start)) {
          if (end > best.end || (end == best.end && each.id < best.id))
            best = {start, end, each.id};
        }
      }
      if (best.end != start) list.push_back(best);
      start = std::max<std::size_t>(best.end, start + 1);
    }
    return list;
  }

 private:
  using offsets = naive_matcher::offsets;

  struct rule {
    std::uint32_t id;
    std::function<offsets(std::size_t start)> ends_from;
  };

  static offsets simulate_from(const regex::detail::automaton& built,
                               const std::vector<std::uint32_t>& firsts, std::string_view text,
                               std::size_t start) {
    offsets ends;
    std::vector<std::uint32_t> entered;
    for (std::size_t offset = start; offset <= text.size() + 1; ++offset) {
      const unsigned symbol = symbol_ending_at(text, offset);
      const auto enter = [&](std::uint32_t index) {
        if (built.positions[index].symbols[symbol]) entered.push_back(index);
      };
      for (const std::uint32_t index : std::exchange(entered, {})) {
        for (const regex::detail::position_range to : built.follow(index)) {
          for (std::uint32_t next = to.first; next <= to.last; ++next) enter(next);
        }
      }
      // The symbol before the match may enter what looks behind, and its first any other start.
      for (const std::uint32_t index : firsts) {
        if (offset == start + (built.positions[index].looks_behind ? 0 : 1)) enter(index);
      }
      if (entered.empty() && offset > start) break;
      std::sort(entered.begin(), entered.end());
      entered.erase(std::unique(entered.begin(), entered.end()), entered.end());
      for (const std::uint32_t index : entered) {
        if (built.positions[index].accepts) ends.push_back(built.looks_ahead ? offset - 1 : offset);
      }
    }
    return ends;
  }

  std::vector<rule> rules_;
  std::size_t size_;
};

}  // namespace vyre::test
