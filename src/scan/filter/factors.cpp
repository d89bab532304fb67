#include "scan/filter/factors.hpp"

#include <utility>

#include "scan/filter/literal_speller.hpp"

namespace vyre::scan::detail {
namespace {

constexpr literal_speller::bounds for_grams{8, 8};
constexpr literal_speller::bounds for_weights{64, 16};
constexpr literal_speller::bounds for_factors{64, 32};
/// Of equally rare cuts, the one with fewer literals wins.
constexpr double least_frequency = 1e-9;

// The one letter that a position takes, if there is one.
bool add_letter(const symbol_set& symbols, std::vector<letter>& letters) {
  const byte_set bytes{symbols};
  if (bytes.folded().size() != 1 || symbols[text_begin] || symbols[text_end] ||
      symbols[final_newline] != symbols['\n']) {
    return false;
  }
  bytes.folded().for_each(
      [&](std::uint32_t folded) { letters.push_back(letter::in(bytes, folded)); });
  return true;
}

}  // namespace

factor_set::factor_set(profile_list& rules, const filter_costs& prices,
                       const std::function<double(const rule_profile&)>& most_cost)
    : model{positions_in(rules)}, costs{prices} {
  profile_list left;
  std::vector<cut_rule> others;
  for (const rule_profile* rule : rules) {
    if (rule->size() > max_verify_positions) {
      left.push_back(rule);
    } else if (!spell_string(*rule)) {
      others.push_back({rule, sparse_nfa{*rule->positions}, {}});
      learn_from(others.back());
    }
  }
  model.settle();
  keep_strings([&](const factor& fixed,
                   const rule_profile& rule) { return cost_of_string(fixed) <= most_cost(rule); },
               left);
  for (cut_rule& rule : others) {
    if (find_cut(rule, most_cost(*rule.profile) / costs.verify_run)) {
      cut_rules.push_back(std::move(rule));
    } else {
      left.push_back(rule.profile);
    }
  }
  rules = std::move(left);
}

void factor_set::give_back_strings_below(std::uint32_t length, profile_list& left) {
  keep_strings(
      [&](const factor& fixed, const rule_profile& /*rule*/) { return fixed.length >= length; },
      left);
}

double factor_set::hit_cost() const {
  double cost = cut_cost_;
  for (std::size_t index = 0; index < strings.size(); ++index)
    cost += cost_of_string(factors[index]);
  return cost;
}

bool factor_set::spell_string(const rule_profile& profile) {
  const nfa& rule = *profile.positions;
  if (!profile.literal || rule.looks_ahead || rule.size() > max_phrase_bytes) return false;
  const factor fixed{static_cast<std::uint32_t>(letters_.size()), rule.size(), factor::whole_rule,
                     profile.found};
  for (std::uint32_t index = 0; index < rule.size(); ++index) {
    const automata::position& own = rule.positions[index];
    if (own.starts != (index == 0) || own.accepts != (index + 1 == rule.size()) ||
        !add_letter(own.symbols, letters_)) {
      letters_.resize(fixed.first_letter);
      return false;
    }
  }
  const auto letters = letters_of(fixed);
  for (std::size_t index = 0; index < letters.size(); ++index) {
    model.count(letters[index]);
    model.count_grams(letters.subspan(index));
  }
  factors.push_back(fixed);
  strings.push_back(&profile);
  return true;
}

double factor_set::cost_of_string(const factor& fixed) const {
  return model.chance_of(letters_of(fixed)) * costs.key_hit;
}

template <class Wanted>
void factor_set::keep_strings(Wanted wanted, profile_list& left) {
  profile_list kept_strings;
  std::vector<factor> kept;
  for (std::size_t index = 0; index < strings.size(); ++index) {
    const bool keep = wanted(factors[index], *strings[index]);
    (keep ? kept_strings : left).push_back(strings[index]);
    if (keep) kept.push_back(factors[index]);
  }
  append(kept, std::span{factors}.subspan(strings.size()));
  strings.swap(kept_strings);
  factors.swap(kept);
}

void factor_set::learn_from(const cut_rule& rule) {
  const nfa& positions = *rule.profile->positions;
  literal_speller speller{rule.sparse, model};
  std::vector<letter> previous;
  for (std::uint32_t position = 0; position < positions.size(); ++position) {
    previous.clear();
    if (!add_letter(positions.positions[position].symbols, previous)) continue;
    model.count(previous[0]);
    speller.spell(position, for_grams, [&](std::span<const letter> literal) {
      model.count_grams(literal, common_length(literal, previous));
      previous.clear();
      append(previous, literal);
    });
  }
}

bool factor_set::find_cut(cut_rule& rule, double most_frequency) {
  const nfa& positions = *rule.profile->positions;
  literal_speller speller{rule.sparse, model};
  rule.sides = min_cut{positions}.find(most_frequency, [&](std::uint32_t position) {
    // A hit must lie within its match, for an empty match at the head of a record is not the
    // filter's.
    if (positions.looks_ahead && positions.positions[position].accepts) return 2 * most_frequency;
    double frequency = 0;
    speller.spell(position, for_weights, [&](std::span<const letter> literal) {
      frequency +=
          literal.empty() ? 2 * most_frequency : model.frequency(literal) + least_frequency;
    });
    return frequency;
  });
  if (rule.sides.empty()) return false;

  rule.first_factor = static_cast<std::uint32_t>(factors.size() - strings.size());
  for (std::uint32_t position = 0; position < positions.size(); ++position) {
    if (rule.sides[position] != cut_side::on) continue;

    speller.spell(position, for_factors, [&](std::span<const letter> literal) {
      factors.push_back({static_cast<std::uint32_t>(letters_.size()),
                         static_cast<std::uint32_t>(literal.size()), position,
                         rule.profile->found});
      append(letters_, literal);
      cut_cost_ += model.frequency(literal) * costs.verify_run;
    });
  }
  rule.factor_count =
      static_cast<std::uint32_t>(factors.size() - strings.size()) - rule.first_factor;
  return true;
}

}  // namespace vyre::scan::detail
