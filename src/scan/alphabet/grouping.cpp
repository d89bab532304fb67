// Decides which rules read codes, and which of them share an alphabet.
#include <vyre/scan/detail/tables/alphabet.hpp>

#include <algorithm>
#include <memory>
#include <utility>

#include "scan/alphabet/code_table.hpp"
#include "scan/alphabet/rule_survey.hpp"

namespace vyre::scan::detail {
namespace {

using id_list = std::vector<const alphabet_needs*>;

rule_group group_of(const id_list& ids) {
  rule_group group;
  for (const alphabet_needs* id : ids) {
    group.indices.insert(group.indices.end(), id->rules.begin(), id->rules.end());
  }
  std::ranges::sort(group.indices);
  return group;
}

rule_group group_without_codes(const id_list& ids) {
  rule_group group = group_of(ids);
  const auto first = std::ranges::find_if(ids, &alphabet_needs::has_word_edges);
  if (first != ids.end()) group.ascii_words = (*first)->rules.front();
  return group;
}

class alphabet_builder {
 public:
  explicit alphabet_builder(const rule_survey& survey)
      : survey_{&survey}, has_set_(survey.sets.size()) {}

  /// After one failure it takes only ids that ask for nothing new, so that the others cost little.
  bool try_add(const alphabet_needs& id) {
    if (id.reads_bytes) return false;
    const bool is_new =
        (id.has_word_edges && !tells_words_) ||
        std::ranges::any_of(id.sets, [&](std::uint32_t set) { return !has_set_[set]; });
    if (is_new && (is_full_ || !try_refine(id))) {
      is_full_ = true;
      return false;
    }
    ids_.push_back(&id);
    return true;
  }

  [[nodiscard]] const id_list& ids() const { return ids_; }

  [[nodiscard]] rule_group finish() const {
    rule_group group = group_of(ids_);
    code_table table = table_;
    if (std::ranges::all_of(ids_, &alphabet_needs::is_caseless)) table.fold_into_ascii();
    group.encoding = std::make_shared<text_encoding>(table.make_encoding());
    return group;
  }

 private:
  bool try_refine(const alphabet_needs& id) {
    code_table trial = table_;
    if (id.has_word_edges) trial.tell_words_apart();
    for (const std::uint32_t set : id.sets) {
      if (!has_set_[set]) trial.refine(survey_->sets[set]);
      if (!trial.fits()) return false;
    }
    table_ = std::move(trial);
    tells_words_ = tells_words_ || id.has_word_edges;
    for (const std::uint32_t set : id.sets) has_set_[set] = true;
    return true;
  }

  const rule_survey* survey_;
  code_table table_;
  std::vector<bool> has_set_;
  id_list ids_;
  bool tells_words_ = false;
  bool is_full_ = false;
};

/// Whether codes save these rules more than another pass over the text costs.
bool are_worth_a_pass(const id_list& ids, parsed_rules& list) {
  constexpr std::uint64_t most_positions = 2048;
  if (std::ranges::any_of(ids, &alphabet_needs::has_word_edges)) return true;
  regex::utf8_encoding utf8;
  std::uint64_t positions = 0;
  for (const std::size_t index : group_of(ids).indices) {
    try {
      positions += list.lower(index, utf8).top().positions;
    } catch (const pattern_error& fault) {
      if (fault.code() == errc::limit_exceeded) return true;
    }
    if (positions > most_positions) return true;
  }
  return false;
}

std::vector<rule_group> divide(const rule_survey& survey, parsed_rules& list,
                               std::size_t most_groups) {
  id_list all;
  id_list wanting;
  id_list rest;
  std::uint64_t weight = 0;
  for (const alphabet_needs& id : survey.ids) {
    const bool wants = id.has_word_edges || id.weight >= alphabet_needs::class_weight;
    all.push_back(&id);
    (wants && !id.reads_bytes ? wanting : rest).push_back(&id);
    weight += id.weight;
  }
  // Rewriting the text is a pass over it, which a few letters in either case are not worth.
  if (wanting.empty() && weight < alphabet_needs::class_weight) return {group_without_codes(all)};
  alphabet_builder whole{survey};
  if (std::ranges::all_of(all, [&](const alphabet_needs* id) { return whole.try_add(*id); })) {
    return {whole.finish()};
  }
  if (most_groups == 1 || !are_worth_a_pass(wanting, list)) return {group_without_codes(all)};

  std::ranges::stable_sort(wanting, {}, [](const alphabet_needs* id) { return id->sets.size(); });
  std::vector<alphabet_builder> alphabets(most_groups - 1, alphabet_builder{survey});
  for (const alphabet_needs* id : wanting) {
    if (std::ranges::none_of(alphabets,
                             [&](alphabet_builder& each) { return each.try_add(*id); })) {
      rest.push_back(id);
    }
  }
  std::vector<rule_group> groups;
  for (const alphabet_builder& each : alphabets) {
    if (!each.ids().empty()) groups.push_back(each.finish());
  }
  if (!rest.empty()) groups.push_back(group_without_codes(rest));
  return groups;
}

/// ripgrep takes a lone CR for a line end anyway. A `$` in a class costs only some time here.
bool needs_joined_crlf(const rule& each) {
  const auto holds = [&](const char* text) { return each.pattern.find(text) != std::string::npos; };
  return each.dialect != dialect::ripgrep &&
         (each.extent == extent::line || holds("$") || holds(R"(\z)") || holds(R"(\Z)"));
}

bool may_be_unicode(const rule& each) {
  return each.flags.find('8') != std::string::npos || each.pattern.starts_with("(*UTF");
}

}  // namespace

std::vector<rule_group> group_by_alphabet(std::span<const rule> rules, std::size_t most_groups) {
  const auto list = std::make_shared<parsed_rules>(rules);
  index_list regular;
  index_list coded;
  for (const index_list& own : list->by_id(list->all()))
    append(list->have_perl_syntax(own) ? coded : regular, own);
  std::ranges::sort(regular);
  std::ranges::sort(coded);
  if (regular.empty()) return {{list, coded}};

  std::vector<rule_group> groups{{list, regular}};
  if (std::ranges::any_of(rules, may_be_unicode))
    groups = divide(rule_survey{*list, regular}, *list, most_groups);
  const bool by_line = std::ranges::all_of(rules, &rule::by_line);
  for (rule_group& group : groups) {
    group.list = list;
    const auto joins = [&](std::size_t index) { return needs_joined_crlf(rules[index]); };
    if (!by_line || std::ranges::none_of(group.indices, joins)) continue;
    if (!group.encoding) {
      group.encoding = std::make_shared<text_encoding>(
          text_encoding{{}, std::make_shared<regex::utf8_encoding>()});
    }
    group.encoding->codes.joins_crlf = true;
    group.encoding->characters->join_crlf();
  }
  if (!coded.empty()) groups.push_back({list, coded});
  return groups;
}

}  // namespace vyre::scan::detail
