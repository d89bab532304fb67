#include "spans/span_oracle.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "regex/first_path.hpp"
#include "regex/naive_oracle.hpp"
#include "regex/simulate.hpp"
#include "scan/rules/parsed_rules.hpp"

namespace vyre::test {
namespace {

std::vector<std::size_t> simulate_from(const automata::nfa& built,
                                       const std::vector<std::uint32_t>& firsts,
                                       std::string_view text, std::size_t start) {
  std::vector<std::size_t> ends;
  std::vector<std::uint32_t> entered;
  for (std::size_t offset = start; offset <= text.size() + 1; ++offset) {
    const unsigned symbol = symbol_ending_at(text, offset);
    const auto enter = [&](std::uint32_t index) {
      if (built.positions[index].symbols[symbol]) entered.push_back(index);
    };
    for (const std::uint32_t index : std::exchange(entered, {})) {
      for (const automata::interval to : built.follow(index)) {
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

}  // namespace

span_oracle::span_oracle(const std::vector<random_rule>& rules, std::string_view text)
    : size_{text.size()} {
  for (const random_rule& each : rules) {
    rules_.push_back({each.rule.id, [&each, text](std::size_t start) {
                        return naive_ends_from(each, text, start);
                      }});
  }
}

span_oracle::span_oracle(std::span<const scan::rule> rules, std::string_view text)
    : size_{text.size()} {
  for (const scan::rule& each : rules) {
    automata::nfa built = resolve_assertions(build_nfa(lowered(each)));
    std::vector<std::uint32_t> firsts;
    for (std::uint32_t index = 0; index < built.size(); ++index) {
      if (built.positions[index].starts) firsts.push_back(index);
    }
    rules_.push_back({each.id, [built = std::move(built), firsts, text](std::size_t start) {
                        return simulate_from(built, firsts, text, start);
                      }});
    if (!scan::detail::parsed_rules{{&each, 1}}.tree(0).has_lazy_repeat()) continue;
    rules_.back().token_ends_from = [ordered = build_nfa(lowered(each, automata::priorities::keep)),
                                     text](std::size_t start) {
      const first_path::offsets found = first_path{ordered, text}.find_token(start);
      return found.empty() ? found : std::vector{found[1]};
    };
  }
}

span_list span_oracle::spans() const {
  std::map<std::pair<std::size_t, std::uint32_t>, std::size_t> starts;
  for (std::size_t start = 0; start <= size_; ++start) {
    for (const rule& each : rules_) {
      for (const std::size_t end : each.ends_from(start)) starts.try_emplace({end, each.id}, start);
    }
  }
  span_list list;
  for (const auto& [match, start] : starts) list.push_back({start, match.first, match.second});
  return list;
}

span_list span_oracle::tokens() const {
  span_list list;
  for (std::size_t start = 0; start < size_;) {
    scan::match_span best{start, start, 0};
    for (const rule& each : rules_) {
      const auto& ends_from = each.token_ends_from ? each.token_ends_from : each.ends_from;
      for (const std::size_t end : ends_from(start)) {
        if (end > best.end || (end == best.end && each.id < best.id)) best = {start, end, each.id};
      }
    }
    if (best.end != start) list.push_back(best);
    start = std::max<std::size_t>(best.end, start + 1);
  }
  return list;
}

}  // namespace vyre::test
