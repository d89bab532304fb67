#include "scan/rule_survey.hpp"

#include <algorithm>
#include <string>

#include <vyre/regex/character_encoding.hpp>
#include <vyre/regex/named_classes.hpp>
#include <vyre/scan/rule_compiler.hpp>
#include <vyre/scan/rule_parser.hpp>

namespace vyre::scan::detail {
namespace {

using namespace regex::detail;

class note_taker final : public character_encoding {
 public:
  note_taker(rule_survey& survey, alphabet_needs& needs) : survey_{&survey}, needs_{&needs} {}

  void read(const rule& source) {
    const expression parsed = parse_rule(source, *this);
    const syntax_modes modes = flags_of(source).modes;
    const auto holds = [&](const char* text) {
      return source.pattern.find(text) != std::string::npos;
    };
    const bool may_switch_off = holds("(?") && holds("-");
    if (!(modes.ripgrep && modes.utf8 && modes.caseless) || may_switch_off)
      needs_->is_caseless = false;
    // Hyperscan says by bytes where an empty match may stand.
    const condition before_high_byte = between(kinds::all, kinds::beyond_ascii);
    const bool is_empty_there = (parsed.tree[parsed.root].empty & before_high_byte) != never;
    if (is_empty_there && !(modes.ripgrep && modes.utf8)) needs_->reads_bytes = true;
  }

  node_id add_character(syntax_tree& tree, std::span<const interval> set) override {
    needs_->weight += weight_of(set);
    note(set);
    return add_any(tree);
  }

  node_id add_lenient_run(syntax_tree& tree, std::span<const interval> set,
                          std::uint32_t min) override {
    // Its item was weighed as a class, but `.*` is as small over bytes.
    if (min <= 1 && includes(set, {&beyond_ascii, 1})) needs_->weight -= weight_of(set);
    return tree.add_repeat(add_any(tree), {min, unbounded});
  }

  node_id add_byte(syntax_tree& tree, std::span<const interval> set) override {
    if (overlaps({beyond_ascii.first, last_byte}, set)) needs_->reads_bytes = true;
    return character_encoding::add_byte(tree, set);
  }

  kind_set word_kinds() override {
    needs_->has_word_edges = true;
    note(unicode_word_characters());
    return kinds::word;
  }

 private:
  static node_id add_any(syntax_tree& tree) { return tree.add_symbols(symbols_of(kinds::lead)); }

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

rule_survey::rule_survey(std::span<const rule> rules) {
  const lean_vector<std::uint64_t> keys = keys_by_id(rules);
  for (std::span<const std::uint64_t> left = keys; !left.empty();) {
    alphabet_needs& needs = ids.emplace_back();
    for (const std::uint64_t key : take_first_id(left)) {
      needs.rules.push_back(static_cast<std::uint32_t>(key));
      try {
        note_taker{*this, needs}.read(rules[needs.rules.back()]);
      } catch (const pattern_error&) {
        continue;
      }
    }
    std::ranges::sort(needs.sets);
    needs.sets.erase(std::unique(needs.sets.begin(), needs.sets.end()), needs.sets.end());
  }
}

}  // namespace vyre::scan::detail
