// Each rule's factors: a few rare literals, one of which every match must hold.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "automata/sparse_nfa.hpp"
#include "scan/engines/rule_profile.hpp"
#include "scan/filter/min_cut.hpp"
#include "scan/filter/text_model.hpp"

namespace vyre::scan::detail {

struct factor {
  /// The `cut` of a fixed string.
  static constexpr std::uint32_t whole_rule = ~std::uint32_t{0};

  std::uint32_t first_letter;
  std::uint32_t length;
  std::uint32_t cut;  ///< The position that reads its first letter.
  report found;
};

/// A rule that is verified around a *cut*: positions of which every match passes exactly one.
struct cut_rule {
  const rule_profile* profile;
  sparse_nfa sparse;
  std::vector<cut_side> sides;
  std::uint32_t first_factor = 0;  ///< Counting from the end of the fixed strings.
  std::uint32_t factor_count = 0;
};

class factor_set {
 public:
  /// Rules that are one fixed string, case aside, and so need no verifying.
  profile_list strings;
  std::vector<cut_rule> cut_rules;
  std::vector<factor> factors;  ///< The fixed strings' come first.
  text_model model;
  filter_costs costs;

  /// Takes from `rules` those whose hits should cost less than `most_cost` for each byte of text.
  factor_set(profile_list& rules, const filter_costs& prices,
             const std::function<double(const rule_profile&)>& most_cost);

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

  std::vector<letter> letters_;
  double cut_cost_ = 0;
};

}  // namespace vyre::scan::detail
