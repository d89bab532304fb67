// Each rule's factors: a few rare literals, one of which every match must hold.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "automata/sparse_nfa.hpp"
#include "scan/engines/gaps.hpp"
#include "scan/engines/rule_profile.hpp"
#include "scan/filter/min_cut.hpp"
#include "scan/filter/text_model.hpp"

namespace vyre::scan::detail {

struct factor {
  /// The `cut` of a fixed string.
  static constexpr std::uint32_t whole_rule = filter_key::whole_rule;
  /// That of a literal which only wakes sweeps. Its `found` is a row of the wake map.
  static constexpr std::uint32_t wakes_sweeps = filter_key::wakes_sweeps;

  std::uint32_t first_letter;
  std::uint32_t length;
  std::uint32_t cut;  ///< The position that reads its first letter.
  report found;
};

/// A rule that the filter serves. Most are verified around a *cut*: positions of which every match
/// passes exactly one. The others are only woken.
struct cut_rule {
  const rule_profile* profile;
  std::vector<cut_side> sides{};
  std::uint32_t lead = absent;     ///< The most symbols up to the cut, unless a loop leads there.
  std::uint32_t first_factor = 0;  ///< Counting from the end of the fixed strings.
  std::uint32_t factor_count = 0;
  wake_plan wakes{};
};

class factor_set {
 public:
  /// Rules that are one fixed string, case aside, and so need no verifying.
  profile_list strings;
  std::vector<cut_rule> cut_rules;
  /// Those that are too large to verify, or have a gap that nothing closes. They are always swept.
  std::vector<cut_rule> woken_rules;
  std::vector<factor> factors;  ///< The fixed strings' come first, and those that wake last.
  std::uint32_t wake_rows = 0;
  text_model model;
  filter_costs costs;

  using cost_limit = std::function<double(const rule_profile&)>;

  /// Takes from `rules` those whose hits should cost less than `most_cost` for each byte of text.
  /// With `verifies_endless_gaps`, a rule that cannot be woken is verified in spite of one.
  factor_set(profile_list& rules, const filter_costs& prices, const cost_limit& most_cost,
             bool verifies_endless_gaps);

  void give_back_strings_below(std::uint32_t length, profile_list& left);

  /// The expected cost of the hits, for each byte of text.
  [[nodiscard]] double hit_cost() const;

  [[nodiscard]] std::span<const letter> letters_of(const factor& literal) const {
    return {letters_.data() + literal.first_letter, literal.length};
  }

  [[nodiscard]] std::span<const factor> factors_of(const cut_rule& rule) const {
    return {factors.data() + strings.size() + rule.first_factor, rule.factor_count};
  }

 private:
  bool spell_string(const rule_profile& profile);
  [[nodiscard]] double cost_of_string(const factor& fixed) const;
  template <class Wanted>
  void keep_strings(Wanted wanted, profile_list& left);
  void learn_from(const cut_rule& rule);
  bool find_cut(cut_rule& rule, double most_frequency);
  template <class Handicap>
  std::vector<cut_side> rarest_cut(const sparse_nfa& sparse, const nfa& rule, double most_frequency,
                                   std::uint32_t least_length, Handicap handicap_of) const;
  void plan_wakes(cut_rule& rule, double most_frequency, std::uint32_t least_length);
  std::uint32_t add_wake_row(const sparse_nfa& section, const std::vector<cut_side>& sides);

  std::vector<factor> wake_factors_;
  std::map<std::string, std::uint32_t> rows_by_literals_;
  std::vector<letter> letters_;
  double cut_cost_ = 0;
};

}  // namespace vyre::scan::detail
