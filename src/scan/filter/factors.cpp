#include "scan/filter/factors.hpp"

#include <limits>
#include <utility>

#include "scan/filter/literal_speller.hpp"

namespace vyre::scan::detail {
namespace {

/// Enough for a digit, or a cut would seem rare for ending in one.
constexpr literal_speller::bounds for_grams{12, 8, 0};
constexpr literal_speller::bounds for_weights{64, 16};
constexpr literal_speller::bounds for_factors{64, max_factor_bytes};
/// Of equally rare cuts, the one with fewer literals wins.
constexpr double least_frequency = 1e-9;
/// What comes before a long gap is most often the context, which is commoner than its letters say.
/// Several hits there can also lead to one end, which takes the NFA to tell apart.
constexpr double context_frequency = 5e-5;
constexpr double ruled_out = std::numeric_limits<double>::infinity();

// Waking is worth more to a rule that is always swept than to one that seldom is.
constexpr double most_wakes = 1e-3;
constexpr double most_spare_wakes = 1e-4;
constexpr std::uint32_t least_wake_letters = 3;
constexpr std::uint32_t max_lead = 4096;
constexpr std::uint32_t max_woken_positions = 1U << 14U;

/// The most symbols that a path reads up to a cut, or `absent` if a loop leads there.
std::uint32_t lead_of(const nfa& section, const std::vector<cut_side>& sides) {
  std::vector<std::uint32_t> depths(section.size(), 1);
  std::uint32_t most = 0;
  for (std::uint32_t from = 0; from < section.size(); ++from) {
    if (sides[from] == cut_side::on) most = max(most, depths[from]);
    if (sides[from] != cut_side::before) continue;
    if (overlaps({0, from}, section.follow(from))) return absent;
    section.for_each_successor(
        from, [&](std::uint32_t to) { depths[to] = max(depths[to], depths[from] + 1); });
  }
  return most;
}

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

factor_set::factor_set(profile_list& rules, const filter_costs& prices, const cost_limit& most_cost,
                       bool verifies_endless_gaps)
    : model{positions_in(rules)}, costs{prices} {
  profile_list left;
  std::vector<cut_rule> others;
  for (const rule_profile* rule : rules) {
    if (rule->size() > max_woken_positions) {
      left.push_back(rule);
    } else if (!spell_string(*rule)) {
      others.push_back({rule});
      learn_from(others.back());
    }
  }
  model.settle();
  keep_strings([&](const factor& fixed,
                   const rule_profile& rule) { return cost_of_string(fixed) <= most_cost(rule); },
               left);
  for (cut_rule& rule : others) {
    const bool is_small = rule.profile->size() <= max_verify_positions;
    const bool is_endless = rule.profile->has_endless_gap;
    const double cost = most_cost(*rule.profile);
    if (is_endless || !is_small) plan_wakes(rule, most_wakes, least_wake_letters);
    if (!rule.wakes.sources.empty()) {
      woken_rules.push_back(std::move(rule));
    } else if (is_small && (!is_endless || verifies_endless_gaps) &&
               find_cut(rule, cost / costs.verify_run)) {
      cut_rules.push_back(std::move(rule));
    } else {
      left.push_back(rule.profile);
    }
  }
  // These must not cost the prefilter a window so short that it often hits.
  std::uint32_t shortest = max_window_bytes / 2;
  for (const factor& each : factors) shortest = min(shortest, each.length);
  for (cut_rule& rule : cut_rules) {
    if (rule.profile->lookback.has_loops() && !gaps_of(rule.profile->sparse()).empty())
      plan_wakes(rule, most_spare_wakes, max(shortest, least_wake_letters));
  }
  append(factors, wake_factors_);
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
  if (!profile.literal || rule.looks_ahead || rule.size() > max_string_bytes) return false;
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
  literal_speller speller{rule.profile->sparse(), model};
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

template <class Handicap>
std::vector<cut_side> factor_set::rarest_cut(const sparse_nfa& sparse, const nfa& rule,
                                             double most_frequency, std::uint32_t least_length,
                                             Handicap handicap_of) const {
  literal_speller speller{sparse, model};
  return min_cut{rule}.find(most_frequency, [&](std::uint32_t position) {
    double frequency = handicap_of(position);
    if (frequency > most_frequency) return 2 * most_frequency;
    speller.spell(position, for_weights, [&](std::span<const letter> literal) {
      frequency += literal.size() < least_length ? 2 * most_frequency
                                                 : model.frequency(literal) + least_frequency;
    });
    return frequency;
  });
}

// Nothing is planned unless the start can sleep, or a gap that never closes can.
void factor_set::plan_wakes(cut_rule& rule, double most_frequency, std::uint32_t least_length) {
  const std::vector<gap> gaps = gaps_of(rule.profile->sparse());
  const auto add_source = [&](wake_source source) {
    const std::optional<nfa> whole = section_from(rule.profile->sparse(), gaps, source.position);
    if (!whole) return false;
    const sparse_nfa section{*whole};
    const std::vector<lifetime> lifetimes = lifetimes_of(*whole);
    const std::vector<cut_side> sides =
        rarest_cut(section, *whole, most_frequency, least_length, [&](std::uint32_t position) {
          return lifetimes[position] == lifetime::head ? 0 : ruled_out;
        });
    if (sides.empty()) return false;
    const std::uint32_t lead = lead_of(section, sides);
    if (lead > max_lead) return false;
    source.literal_row = add_wake_row(section, sides);
    rule.wakes.lead = max(rule.wakes.lead, lead);
    rule.wakes.sources.push_back(source);
    return true;
  };
  rule.wakes = {};
  if (!add_source({absent, 0, absent, 0})) {
    if (!rule.profile->has_endless_gap) return;
    rule.wakes.sources.push_back({absent, absent, absent, 0});
  }
  for (const gap& each : gaps) {
    if (rule.wakes.sources.size() == max_wake_sources) break;
    if (rule.profile->sparse().positions[each.position].accepts) continue;
    std::uint32_t refused = 0;
    for (unsigned index = 0; index < max_refused_bytes && !each.refused.empty(); ++index)
      refused = refused << 8U | each.refused[index % each.refused.size()];
    add_source({each.position, 0, each.refused.empty() ? absent : 0, refused});
  }
  if (!rule.wakes.start_sleeps() && rule.wakes.sources.size() == 1) rule.wakes = {};
  relate_sources(rule.profile->sparse(), rule.wakes);
}

std::uint32_t factor_set::add_wake_row(const sparse_nfa& section,
                                       const std::vector<cut_side>& sides) {
  const std::size_t first_letter = letters_.size();
  std::vector<factor> literals;
  std::string name;
  literal_speller speller{section, model};
  for (std::uint32_t position = 0; position < section.size(); ++position) {
    if (sides[position] != cut_side::on) continue;
    speller.spell(position, for_weights, [&](std::span<const letter> literal) {
      literals.push_back({static_cast<std::uint32_t>(letters_.size()),
                          static_cast<std::uint32_t>(literal.size()), factor::wakes_sweeps,
                          report{wake_rows}});
      append(letters_, literal);
      for (const letter each : literal)
        name += {static_cast<char>(each.byte), each.caseless ? 'i' : ' '};
      name += "||";
    });
  }
  const auto [known, is_new] = rows_by_literals_.try_emplace(std::move(name), wake_rows);
  if (!is_new) {
    letters_.resize(first_letter);
    return known->second;
  }
  for (const factor& each : literals) cut_cost_ += cost_of_string(each);
  append(wake_factors_, literals);
  return wake_rows++;
}

bool factor_set::find_cut(cut_rule& rule, double most_frequency) {
  const nfa& positions = *rule.profile->positions;
  literal_speller speller{rule.profile->sparse(), model};
  const std::vector<bool> is_context = leads_to_gap_over_text(rule.profile->sparse());
  rule.sides =
      rarest_cut(rule.profile->sparse(), positions, most_frequency, 1, [&](std::uint32_t position) {
        // A hit must lie within its match, for an empty match at the head of a record is not the
        // filter's.
        if (positions.looks_ahead && positions.positions[position].accepts) return ruled_out;
        return is_context[position] ? min(context_frequency, most_frequency / 16) : 0;
      });
  if (rule.sides.empty()) return false;

  if (rule.profile->lookback.keeps_stream_state())
    rule.lead = lead_of(rule.profile->sparse(), rule.sides);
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
