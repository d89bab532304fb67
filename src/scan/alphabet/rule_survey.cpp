#include "scan/alphabet/rule_survey.hpp"

#include <string>

#include "regex/character_encoding.hpp"
#include "regex/named_classes.hpp"

namespace vyre::scan::detail {
namespace {

using namespace regex;

class note_taker final : public character_encoding {
 public:
  note_taker(rule_survey& survey, alphabet_needs& needs) : survey_{&survey}, needs_{&needs} {}

  void read(parsed_rules& list, std::size_t index) {
    const expression lowered = list.lower(index, *this);
    const syntax_modes& modes = list.tree(index).flags.modes;
    const auto holds = [&](const char* text) {
      return list.rules[index].pattern.find(text) != std::string::npos;
    };
    const bool may_switch_off = holds("(?") && holds("-");
    if (!(modes.ripgrep && modes.utf8 && modes.caseless) || may_switch_off)
      needs_->is_caseless = false;
    // Hyperscan says by bytes where an empty match may stand.
    const condition before_high_byte = between(kinds::all, kinds::beyond_ascii);
    const bool is_empty_there = (lowered.top().empty & before_high_byte) != never;
    if (is_empty_there && !(modes.ripgrep && modes.utf8)) needs_->reads_bytes = true;
  }

  node_id add_character(expression& tree, std::span<const interval> set) override {
    needs_->weight += weight_of(set);
    note(set);
    return add_any(tree);
  }

  node_id add_lenient_run(expression& tree, std::span<const interval> set,
                          repeat_bounds bounds) override {
    // Its item was weighed as a class, but `.*` is as small over bytes.
    if (bounds.min <= 1 && includes(set, {&beyond_ascii, 1})) needs_->weight -= weight_of(set);
    return tree.add_repeat(add_any(tree), bounds);
  }

  node_id add_byte(expression& tree, std::span<const interval> set) override {
    if (overlaps({beyond_ascii.first, last_byte}, set)) needs_->reads_bytes = true;
    return character_encoding::add_byte(tree, set);
  }

  kind_set word_kinds() override {
    needs_->has_word_edges = true;
    note(unicode_word_characters());
    return kinds::word;
  }

 private:
  static node_id add_any(expression& tree) { return tree.add_symbols(symbols_of(kinds::lead)); }

  static std::uint64_t weight_of(std::span<const interval> set) {
    std::uint32_t members = 0;
    for (const interval range : set) members += range.last - range.first + 1;
    if (members > unicode_tables::longest_case_cycle) return alphabet_needs::class_weight;
    return members == 1 ? 0 : 1;
  }

  void note(std::span<const interval> set) {
    needs_->sets.push_back(survey_->sets.intern(intervals_from(set, beyond_ascii.first)));
  }

  rule_survey* survey_;
  alphabet_needs* needs_;
};

}  // namespace

rule_survey::rule_survey(parsed_rules& list, const index_list& indices) {
  for (index_list& own : list.by_id(indices)) {
    alphabet_needs& needs = ids.emplace_back(alphabet_needs{std::move(own)});
    for (const std::size_t index : needs.rules) {
      try {
        note_taker{*this, needs}.read(list, index);
      } catch (const pattern_error&) {
        continue;
      }
    }
    sort_unique(needs.sets);
  }
}

}  // namespace vyre::scan::detail
