// Rules, and the program that they compile to. A program belongs to no backend: a scanner plans it
// for the device at hand. docs/regex.md gives the syntax and the limits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include <vyre/core/error.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/regex/automaton.hpp>
#include <vyre/regex/compile.hpp>
#include <vyre/regex/intervals.hpp>
#include <vyre/regex/limits.hpp>
#include <vyre/regex/pattern_error.hpp>
#include <vyre/regex/utf8.hpp>
#include <vyre/scan/construct.hpp>

namespace vyre::scan {

/// A pattern, and the id under which its matches are reported. Rules may share an id.
struct rule {
  std::uint32_t id;
  std::string pattern;
  /// Any of `i` (caseless), `s` (dot matches newline), `m` (multiline anchors), `8` (UTF-8),
  /// `H` (report only the id's first match) and `V` (the pattern may match the empty string).
  std::string flags{};
};

class program;

namespace detail {

using vyre::detail::lean_vector;

/// The alternation of all the rules that have one id.
struct unit {
  std::uint32_t id;
  bool single_match;
  std::size_t first_rule;  ///< The index in the list of the first rule with this id.
  regex::detail::automaton automaton;
};

/// One unit for each distinct id, ascending by id. They live as long as any copy of `compiled`.
inline std::span<const unit> units_of(const program& compiled);

/// The rules as they were given. A unit keeps only their ends, so starts and tokens begin here.
inline std::span<const rule> rules_of(const program& compiled);

/// The indices of `rules` in the low halves, ascending by id and then by index.
inline lean_vector<std::uint64_t> keys_by_id(std::span<const rule> rules) {
  lean_vector<std::uint64_t> keys(rules.size());
  for (std::size_t index = 0; index < keys.size(); ++index) {
    keys[index] = (std::uint64_t{rules[index].id} << 32U) | index;
  }
  regex::detail::ensure_sorted(keys);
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

}  // namespace detail

/// Compiled rules. A program is immutable, cheap to copy, and safe to share between threads.
class program {
 public:
  // Declaring these leaves out the moves, so that no program is ever empty.
  program(const program&) = default;
  program& operator=(const program&) = default;
  ~program() = default;

  [[nodiscard]] std::size_t rule_count() const { return contents_->rules.size(); }

  /// The distinct ids, ascending.
  [[nodiscard]] std::span<const std::uint32_t> ids() const { return contents_->ids; }

 private:
  struct contents {
    detail::lean_vector<rule> rules;
    detail::lean_vector<std::uint32_t> ids;
    detail::lean_vector<detail::unit> units;
  };

  program(std::span<const rule> rules, detail::lean_vector<detail::unit> units) {
    const auto made = std::make_shared<contents>();
    made->rules.append(rules);
    for (const detail::unit& each : units) made->ids.push_back(each.id);
    made->units = std::move(units);
    contents_ = made;
  }

  friend program compile(std::span<const rule> rules);
  friend std::span<const detail::unit> detail::units_of(const program& compiled);
  friend std::span<const rule> detail::rules_of(const program& compiled);

  std::shared_ptr<const contents> contents_;
};

namespace detail {

inline std::span<const unit> units_of(const program& compiled) {
  return compiled.contents_->units;
}

inline std::span<const rule> rules_of(const program& compiled) {
  return compiled.contents_->rules;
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

}  // namespace detail

/// Compiles `rules` on the calling thread. A refusal is a `vyre::error` that names the rule's id
/// and column, and whose `item()` is the rule's index in the list.
[[nodiscard]] inline program compile(std::span<const rule> rules) {
  if (rules.empty()) {
    throw error{errc::invalid_argument, "", "there are no rules", "give at least one rule"};
  }
  if (rules.size() > regex::limits::rules) {
    throw error{errc::limit_exceeded, "",
                std::string{"there are more than "}
                    .append(std::to_string(regex::limits::rules))
                    .append(" rules"),
                "compile them as several programs"};
  }
  return {rules, detail::construct<detail::compiled_units>(rules).units};
}

[[nodiscard]] inline program compile(std::initializer_list<rule> rules) {
  return compile(std::span{rules.begin(), rules.size()});
}

}  // namespace vyre::scan
