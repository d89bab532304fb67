// From a list of rules to an automaton for each id.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/core/sorting.hpp>
#include <vyre/regex/automaton.hpp>
#include <vyre/regex/character_encoding.hpp>
#include <vyre/regex/compile.hpp>
#include <vyre/regex/limits.hpp>
#include <vyre/regex/pattern_error.hpp>
#include <vyre/regex/reduce.hpp>
#include <vyre/scan/rule.hpp>
#include <vyre/scan/rule_parser.hpp>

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

struct compile_options {
  /// The program is for text that has been brought into this encoding.
  shared_encoding encoding = nullptr;
  /// Whether a match need only tell its line, as the one that holds its last byte.
  bool lines_only = false;
};

/// Compiles in two passes. The first checks and sizes every rule and keeps nothing, so that a bad
/// or oversized list is refused before any automaton takes memory.
class rule_compiler {
 public:
  rule_compiler(std::span<const rule> rules, const compile_options& choices)
      : rules_{rules},
        keys_{keys_by_id(rules)},
        encoding_{or_utf8(choices.encoding)},
        lines_only_{choices.lines_only} {}

  [[nodiscard]] lean_vector<unit> compile() && {
    const lean_vector<bool> single_match = single_match_by_rule();
    program_size size;
    for (current_ = 0; current_ < rules_.size(); ++current_) {
      noting_refusal([&] { check_rule(single_match[current_], size); });
    }
    throw_refusals();
    lean_vector<unit> units;
    for (std::span<const std::uint64_t> left = keys_; !left.empty();) {
      noting_refusal([&] { units.push_back(build_unit(take_first_id(left), false)); });
    }
    throw_refusals();
    return units;
  }

 private:
  /// A running total for the whole program.
  struct program_size {
    std::size_t positions = 0;
    std::size_t follow_ranges = 0;
  };

  template <class Step>
  void noting_refusal(Step step) {
    try {
      step();
    } catch (const regex::detail::pattern_error& fault) {
      refusals_.push_back(at_rule(fault, rules_, current_));
    }
  }

  void throw_refusals() {
    if (!refusals_.empty()) throw error{std::move(refusals_)};
  }

  /// Past a limit of the whole program it stops, since the later rules could take long to size.
  void add(program_size& size, std::size_t positions, std::size_t follow_ranges) {
    const auto check = [&](std::size_t total, std::size_t limit, const char* units) {
      if (total <= limit) return;
      throw_refusals();
      throw at_rule(regex::detail::size_error(
                        "the rules up to this one need", limit, units,
                        "lower their repeat counts, or compile them as several programs"),
                    rules_, current_);
    };
    check(size.positions += positions, regex::limits::program_positions, "positions");
    check(size.follow_ranges += follow_ranges, regex::limits::program_follow_ranges,
          "follow ranges");
  }

  /// Whether the first rule with the same id has flag `H`.
  [[nodiscard]] lean_vector<bool> single_match_by_rule() const {
    lean_vector<bool> result(rules_.size());
    for (std::span<const std::uint64_t> left = keys_; !left.empty();) {
      const std::span<const std::uint64_t> keys = take_first_id(left);
      const std::string& flags = rules_[static_cast<std::uint32_t>(keys[0])].flags;
      for (const std::uint64_t key : keys) {
        result[static_cast<std::uint32_t>(key)] = flags.find('H') != std::string::npos;
      }
    }
    return result;
  }

  [[nodiscard]] regex::detail::expression pattern() {
    regex::detail::expression parsed = parse_rule(rules_[current_], *encoding_);
    if (lines_only_) reduce_to_lines(parsed, flags_of(rules_[current_]).modes);
    shrink_leading_repeats(parsed);
    return parsed;
  }

  void check_rule(bool single_match, program_size& size) {
    const regex::detail::expression parsed = pattern();
    if (flags_of(rules_[current_]).single_match != single_match) {
      throw regex::detail::pattern_error{errc::invalid_argument,
                                         regex::detail::pattern_error::no_column,
                                         "some rules with this id have flag H and some do not",
                                         "give H to all of them or to none"};
    }
    positions_.push_back(parsed.tree[parsed.root].positions);
    add(size, positions_.back(), regex::detail::count_follow_ranges(parsed));
  }

  /// The low half of each key is the index of one of the id's rules.
  unit build_unit(std::span<const std::uint64_t> keys, bool look_ahead) {
    const program_size size_before = built_;
    current_ = static_cast<std::uint32_t>(keys[0]);
    unit result{rules_[current_].id, flags_of(rules_[current_]).single_match, current_, {}};
    for (const std::uint64_t key : keys) {
      current_ = static_cast<std::uint32_t>(key);
      regex::detail::automaton branch = regex::detail::build_for_ends(pattern(), look_ahead);
      if (branch.looks_ahead && !look_ahead && result.automaton.size() != 0) {
        // The earlier rules must delay their accepts too.
        built_ = size_before;
        return build_unit(keys, true);
      }
      look_ahead = look_ahead || branch.looks_ahead;
      // Resolving assertions can add to the sizes that the first pass counted.
      add(built_, branch.size(), branch.follow_ranges.size());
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
  lean_vector<std::uint64_t> keys_;
  shared_encoding encoding_;
  bool lines_only_;
  std::size_t current_ = 0;               // The rule at which an error is laid.
  lean_vector<std::uint32_t> positions_;  // Of each rule, as the first pass counted them.
  program_size built_;
  std::vector<error> refusals_;
};

struct compiled_units {
  lean_vector<unit> units;

  compiled_units(std::span<const rule> rules, const compile_options& choices)
      : units{rule_compiler{rules, choices}.compile()} {}
};

}  // namespace vyre::scan::detail
