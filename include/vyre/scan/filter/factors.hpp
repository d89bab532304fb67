// Finds each rule's factors: a few rare literals, one of which every match must hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/filter/literal_speller.hpp>
#include <vyre/scan/filter/min_cut.hpp>
#include <vyre/scan/plan/costs.hpp>
#include <vyre/scan/plan/rule_profile.hpp>

namespace vyre::scan::detail {

struct factor {
  /// The `cut` of a word.
  static constexpr std::uint32_t whole_rule = ~std::uint32_t{0};

  std::uint32_t first_letter;
  std::uint32_t length;
  std::uint32_t cut;  ///< The position that reads its first letter.
  report found;
};

/// A rule that its automaton confirms.
struct cut_rule {
  const rule_profile* profile;
  sparse_automaton edges;
  lean_vector<cut_side> sides;
  std::uint32_t first_factor = 0;  ///< Counting from the end of the words.
  std::uint32_t factor_count = 0;
};

class factor_set {
 public:
  /// Rules that are one fixed string, case aside, and so need no automaton.
  rule_list words;
  lean_vector<cut_rule> cut_rules;
  lean_vector<factor> factors;  ///< The words' come first.
  text_model model;
  filter_costs costs;

  factor_set(const rule_list& rules, const filter_costs& prices)
      : model{positions_in(rules)}, costs{prices} {}

  /// Takes the rules whose hits should cost less than `most_cost(rule)` for each byte of text, and
  /// returns the others.
  template <class MostCost>
  rule_list take(const rule_list& rules, MostCost most_cost) {
    rule_list left;
    lean_vector<cut_rule> others;
    for (const rule_profile* rule : rules) {
      if (rule->size() > max_confirm_positions) {
        left.push_back(rule);
      } else if (!spell_word(*rule)) {
        others.push_back({rule, sparse_automaton{*rule->positions}, {}});
        learn_from(others.back());
      }
    }
    model.settle();
    keep_words([&](const factor& word,
                   const rule_profile& rule) { return cost_of_word(word) <= most_cost(rule); },
               left);
    for (cut_rule& rule : others) {
      if (find_cut(rule, most_cost(*rule.profile) / costs.confirm_run)) {
        cut_rules.push_back(std::move(rule));
      } else {
        left.push_back(rule.profile);
      }
    }
    return left;
  }

  void give_back_words_below(std::uint32_t length, rule_list& left) {
    keep_words(
        [&](const factor& word, const rule_profile& /*rule*/) { return word.length >= length; },
        left);
  }

  /// The expected cost of the hits, for each byte of text.
  [[nodiscard]] double hit_cost() const {
    double cost = cut_cost_;
    for (std::size_t index = 0; index < words.size(); ++index) cost += cost_of_word(factors[index]);
    return cost;
  }

  [[nodiscard]] std::span<const letter> letters_of(const factor& literal) const {
    return {letters_.data() + literal.first_letter, literal.length};
  }

  [[nodiscard]] std::span<const factor> factors_of(const cut_rule& rule) const {
    return {factors.data() + words.size() + rule.first_factor, rule.factor_count};
  }

 private:
  static constexpr literal_speller::bounds for_grams{8, 8};
  static constexpr literal_speller::bounds for_weights{64, 16};
  static constexpr literal_speller::bounds for_factors{64, 32};
  /// Of equally rare cuts, the one with fewer literals wins.
  static constexpr double least_frequency = 1e-9;

  // The one letter that a position takes, if there is one.
  static bool add_letter(const regex::detail::symbol_set& symbols, lean_vector<letter>& letters) {
    const byte_set bytes{symbols};
    if (bytes.folded().size() != 1 || symbols[regex::detail::text_begin] ||
        symbols[regex::detail::text_end] ||
        symbols[regex::detail::final_newline] != symbols['\n']) {
      return false;
    }
    bytes.folded().for_each(
        [&](std::uint32_t folded) { letters.push_back(letter::in(bytes, folded)); });
    return true;
  }

  bool spell_word(const rule_profile& profile) {
    const automaton& rule = *profile.positions;
    if (!profile.literal || rule.looks_ahead || rule.size() > max_phrase_bytes) return false;
    const factor word{static_cast<std::uint32_t>(letters_.size()), rule.size(), factor::whole_rule,
                      profile.found};
    for (std::uint32_t index = 0; index < rule.size(); ++index) {
      const regex::detail::position& own = rule.positions[index];
      if (own.starts != (index == 0) || own.accepts != (index + 1 == rule.size()) ||
          !add_letter(own.symbols, letters_)) {
        letters_.truncate(word.first_letter);
        return false;
      }
    }
    const auto letters = letters_of(word);
    for (std::size_t index = 0; index < letters.size(); ++index) {
      model.count(letters[index]);
      model.count_grams(letters.subspan(index));
    }
    factors.push_back(word);
    words.push_back(&profile);
    return true;
  }

  [[nodiscard]] double cost_of_word(const factor& word) const {
    return model.chance_of(letters_of(word)) * costs.key_hit;
  }

  template <class Wanted>
  void keep_words(Wanted wanted, rule_list& left) {
    rule_list kept_words;
    lean_vector<factor> kept;
    for (std::size_t index = 0; index < words.size(); ++index) {
      const bool keep = wanted(factors[index], *words[index]);
      (keep ? kept_words : left).push_back(words[index]);
      if (keep) kept.push_back(factors[index]);
    }
    kept.append(std::span{factors}.subspan(words.size()));
    words.swap(kept_words);
    factors.swap(kept);
  }

  void learn_from(const cut_rule& rule) {
    const automaton& positions = *rule.profile->positions;
    literal_speller speller{positions, rule.edges, model};
    lean_vector<letter> previous;
    for (std::uint32_t position = 0; position < positions.size(); ++position) {
      previous.clear();
      if (!add_letter(positions.positions[position].symbols, previous)) continue;
      model.count(previous[0]);
      speller.spell(position, for_grams, [&](std::span<const letter> literal) {
        model.count_grams(literal, common_length(literal, previous));
        previous.clear();
        previous.append(literal);
      });
    }
  }

  bool find_cut(cut_rule& rule, double most_frequency) {
    const automaton& positions = *rule.profile->positions;
    literal_speller speller{positions, rule.edges, model};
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

    rule.first_factor = static_cast<std::uint32_t>(factors.size() - words.size());
    for (std::uint32_t position = 0; position < positions.size(); ++position) {
      if (rule.sides[position] != cut_side::on) continue;

      speller.spell(position, for_factors, [&](std::span<const letter> literal) {
        factors.push_back({static_cast<std::uint32_t>(letters_.size()),
                           static_cast<std::uint32_t>(literal.size()), position,
                           rule.profile->found});
        letters_.append(literal);
        cut_cost_ += model.frequency(literal) * costs.confirm_run;
      });
    }
    rule.factor_count =
        static_cast<std::uint32_t>(factors.size() - words.size()) - rule.first_factor;
    return true;
  }

  lean_vector<letter> letters_;
  double cut_cost_ = 0;
};

}  // namespace vyre::scan::detail
