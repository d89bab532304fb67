// From a list of rules to an automaton for each id.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include <vyre/core/error.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/core/sorting.hpp>
#include <vyre/regex/automaton.hpp>
#include <vyre/regex/compile.hpp>
#include <vyre/regex/limits.hpp>
#include <vyre/regex/pattern_error.hpp>
#include <vyre/regex/utf8.hpp>
#include <vyre/scan/rule.hpp>

namespace vyre::scan::detail {

using vyre::detail::lean_vector;

/// The alternation of all the rules that have one id.
struct unit {
  std::uint32_t id;
  bool single_match;
  std::size_t first_rule;  ///< The index in the list of the first rule with this id.
  regex::detail::automaton automaton;
};

/// The indices of `rules` in the low halves, ascending by id and then by index.
inline lean_vector<std::uint64_t> keys_by_id(std::span<const rule> rules) {
  lean_vector<std::uint64_t> keys(rules.size());
  for (std::size_t index = 0; index < keys.size(); ++index) {
    keys[index] = (std::uint64_t{rules[index].id} << 32U) | index;
  }
  vyre::detail::ensure_sorted(keys);
  return keys;
}

/// Removes the keys of the first id from `keys`, and returns them.
inline std::span<const std::uint64_t> take_first_id(std::span<const std::uint64_t>& keys) {
  std::size_t count = 1;
  while (count < keys.size() && keys[count] >> 32U == keys[0] >> 32U) ++count;
  return std::exchange(keys, keys.subspan(count)).first(count);
}

/// `fault`, laid at one of `rules`.
inline error at_rule(const regex::detail::pattern_error& fault, std::span<const rule> rules,
                     std::size_t index) {
  return fault.within(std::string{"rule "}.append(std::to_string(rules[index].id))).at_item(index);
}

/// Compiles in two passes. The first checks and sizes every rule and keeps nothing, so that a bad
/// or oversized list is refused before any automaton takes memory.
class rule_compiler {
 public:
  explicit rule_compiler(std::span<const rule> rules) : rules_{rules} {}

  [[nodiscard]] lean_vector<unit> compile() && {
    try {
      check_rules();
      return build_units();
    } catch (const regex::detail::pattern_error& fault) {
      throw at_rule(fault, rules_, current_);
    }
  }

 private:
  /// A running total for the whole program.
  struct program_size {
    std::size_t positions = 0;
    std::size_t follow_ranges = 0;

    void add(std::size_t more_positions, std::size_t more_ranges) {
      check(positions += more_positions, regex::limits::program_positions, "positions");
      check(follow_ranges += more_ranges, regex::limits::program_follow_ranges, "follow ranges");
    }

    static void check(std::size_t total, std::size_t limit, const char* units) {
      if (total <= limit) return;
      regex::detail::refuse_size("the rules up to this one need", limit, units,
                                 "lower their repeat counts, or compile them as several programs");
    }
  };

  [[nodiscard]] regex::detail::rule_flags flags() const {
    return regex::detail::parse_flags(rules_[current_].flags);
  }

  [[nodiscard]] regex::detail::expression pattern() {
    return regex::detail::parse_for_ends(rules_[current_].pattern, flags(), encodings_);
  }

  void check_rules() {
    program_size size;
    for (current_ = 0; current_ < rules_.size(); ++current_) {
      const regex::detail::expression parsed = pattern();
      positions_.push_back(parsed.tree[parsed.root].positions);
      size.add(positions_.back(), regex::detail::count_follow_ranges(parsed));
    }
  }

  lean_vector<unit> build_units() {
    const lean_vector<std::uint64_t> keys = keys_by_id(rules_);
    lean_vector<unit> units;
    for (std::span<const std::uint64_t> left = keys; !left.empty();) {
      units.push_back(build_unit(take_first_id(left), false));
    }
    return units;
  }

  /// The low half of each key is the index of one of the id's rules.
  unit build_unit(std::span<const std::uint64_t> keys, bool look_ahead) {
    const program_size size_before = built_;
    current_ = static_cast<std::uint32_t>(keys[0]);
    unit result{rules_[current_].id, flags().single_match, current_, {}};
    for (const std::uint64_t key : keys) {
      current_ = static_cast<std::uint32_t>(key);
      if (flags().single_match != result.single_match) {
        throw regex::detail::pattern_error{errc::invalid_argument,
                                           regex::detail::pattern_error::no_column,
                                           "some rules with this id have flag H and some do not",
                                           "give H to all of them or to none"};
      }
      regex::detail::automaton branch = regex::detail::build_for_ends(pattern(), look_ahead);
      if (branch.looks_ahead && !look_ahead && result.automaton.size() != 0) {
        // The earlier rules must delay their accepts too.
        built_ = size_before;
        return build_unit(keys, true);
      }
      look_ahead = look_ahead || branch.looks_ahead;
      // Resolving assertions can add to the sizes that the first pass counted.
      built_.add(branch.size(), branch.follow_ranges.size());
      regex::detail::add_alternative(result.automaton, std::move(branch));
      if (key == keys[0] && keys.size() > 1) result.automaton.positions.reserve(positions_of(keys));
    }
    return result;
  }

  [[nodiscard]] std::size_t positions_of(std::span<const std::uint64_t> keys) const {
    std::size_t total = 0;
    for (const std::uint64_t key : keys) total += positions_[static_cast<std::uint32_t>(key)];
    return total;
  }

  std::span<const rule> rules_;
  std::size_t current_ = 0;               // The rule at which an error is laid.
  lean_vector<std::uint32_t> positions_;  // Of each rule, as the first pass counted them.
  program_size built_;
  regex::detail::utf8_cache encodings_;
};

struct compiled_units {
  lean_vector<unit> units;

  explicit compiled_units(std::span<const rule> rules) : units{rule_compiler{rules}.compile()} {}
};

}  // namespace vyre::scan::detail
