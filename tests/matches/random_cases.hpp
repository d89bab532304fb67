// Seeded patterns with all of Perl's syntax that a matcher takes, texts for them, and the matches
// that PCRE2 finds in those.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "matches/pcre2_oracle.hpp"

namespace vyre::test {

class random_patterns {
 public:
  explicit random_patterns(std::uint64_t seed) : random_{seed} {}

  std::size_t below(std::size_t end) { return random_() % end; }

  /// One that PCRE2 takes.
  scan::rule rule(std::uint32_t id) {
    while (true) {
      groups_ = 0;
      scan::rule made{id, alternation(3), pick({"", "", "i", "s", "m", "8", "8W", "i8W", "W"})};
      if (pcre2_oracle{made}.compiles()) return made;
    }
  }

  std::string text() {
    std::string made;
    for (std::size_t left = below(std::size_t{4} << below(5)); left > 0; --left)
      made += pick({"a", "a", "a", "b", "b", "A", "1", " ", "\n", "\r\n", "\r", "é", "É", "€"});
    return made;
  }

  /// With counts that get a memo, and a text in which they come to their bounds.
  std::pair<scan::rule, std::string> long_counts() {
    scan::rule made{0, "", pick({"", "s", "8", "s8"})};
    for (std::size_t left = 1 + below(2); left > 0; --left) {
      made.pattern += pick({"", "a", "(a|é)", "\\b", "(?:aa|a)", "b?"});
      made.pattern += pick({".", "[^b]", "[aé]", "\\S"});
      made.pattern += pick({"{0,64}", "{1,90}", "{64}", "{60,70}", "{66,}"});
      made.pattern += pick({"", "", "?", "+"});
    }
    made.pattern += pick({"b", "(b)a", "(?=1)", "$", " |b1", "(?<=é)b"});
    std::string text;
    for (std::size_t left = below(400); left > 0; --left)
      text += below(25) == 0 ? pick({"b", "b", "1", " ", "\n", "€"}) : pick({"a", "a", "é"});
    return {made, text};
  }

 private:
  std::string pick(std::initializer_list<const char*> choices) {
    return std::data(choices)[below(choices.size())];
  }

  std::string alternation(unsigned depth) {
    std::string made = sequence(depth);
    while (below(4) == 0) made += '|' + sequence(depth);
    return made;
  }

  std::string sequence(unsigned depth) {
    std::string made;
    for (std::size_t left = below(4); left > 0; --left) made += item(depth);
    return made;
  }

  std::string character() {
    return pick(
        {"a", "a", "b", ".", "[ab]", "[^a]", "\\w", "\\W", "\\s", "\\N", "é", "[é€b]", "\\r"});
  }

  std::string item(unsigned depth) {
    const std::size_t kind = below(depth == 0 ? 7 : 12);
    if (kind == 0) return pick({"^", "$", "\\b", "\\B", "\\A", "\\z", "\\Z"});
    std::string made;
    if (kind == 1 && groups_ != 0) {
      made = '\\' + std::to_string(1 + below(std::min(groups_, 9U)));
    } else if (kind < 7) {
      made = character();
    } else if (kind == 7) {
      made = pick({"(?<=", "(?<!"});
      made += fixed(depth);
      if (below(3) == 0) made += '|' + fixed(depth);
      return made + ')';
    } else {
      made = pick({"(", "(", "(?:", "(?>", "(?=", "(?!"});
      groups_ += made == "(" ? 1 : 0;
      made += alternation(depth - 1) + ')';
    }
    if (below(2) == 0) return made;
    made += pick({"*", "+", "?", "{2}", "{0,2}", "{2,}", "{1,3}"});
    return made + pick({"", "", "?", "+"});
  }

  std::string fixed(unsigned depth) {
    std::string made;
    for (std::size_t left = below(3); left > 0; --left) {
      const std::size_t kind = below(6);
      groups_ += kind == 0 ? 1 : 0;
      made += kind == 0   ? '(' + character() + ')'
              : kind == 1 ? "(?=" + alternation(depth - 1) + ')'
                          : character();
    }
    return made;
  }

  std::mt19937_64 random_;
  unsigned groups_ = 0;
};

inline bool add_by_lines(const pcre2_oracle& oracle, std::string_view text, std::uint32_t record,
                         perl_matches& out) {
  for (std::size_t first = 0, end = 0; first < text.size(); first = end + 1) {
    end = std::min(text.find('\n', first), text.size());
    std::string_view line = text.substr(first, end - first);
    if (end != text.size() && line.ends_with('\r')) line.remove_suffix(1);
    if (!oracle.add_matches(line, record, first, out)) return false;
  }
  return true;
}

/// Returns false if PCRE2 gives up.
inline bool find_with_oracle(const std::vector<scan::rule>& rules,
                             const std::vector<std::string>& texts, perl_matches& out,
                             pcre2_oracle::search kind = pcre2_oracle::search::global) {
  for (const scan::rule& rule : rules) {
    const pcre2_oracle oracle{rule, kind};
    for (std::uint32_t record = 0; record < texts.size(); ++record) {
      if (!(rule.by_line ? add_by_lines(oracle, texts[record], record, out)
                         : oracle.add_matches(texts[record], record, 0, out)))
        return false;
    }
  }
  std::ranges::stable_sort(out, {}, [](const perl_match& each) {
    return std::tuple{each.record, each.start, each.end, each.id};
  });
  return true;
}

}  // namespace vyre::test
