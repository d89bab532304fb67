// The automata for starts and for tokens. A program's own NFAs keep only the ends, so these are
// built from its syntax trees.
#include <algorithm>

#include "automata/build.hpp"
#include "scan/anchored/table_writer.hpp"
#include "scan/rules/compiled_rules.hpp"

namespace vyre::scan::detail::anchored {
namespace {

constexpr std::size_t max_ranges = std::size_t{1} << 26;

enum class wanted_spans : std::uint8_t { starts, tokens };

/// Framed NFAs that will be one automaton.
class framed_rules {
 public:
  std::vector<nfa> nfas;

  framed_rules(const compiled_rules& rules, wanted_spans wanted)
      : rules_{rules}, characters_{rules.characters()}, wanted_{wanted} {}

  void add(std::uint32_t rank) {
    for (const std::size_t index : rules_.by_rank[rank].indices) {
      at_rule(index, [&] {
        const nfa& added = nfas.emplace_back(build(index));
        require(positions_ += added.size(), max_positions, "positions");
        require(ranges_ += added.follow_ranges.size(), max_ranges, "follow ranges");
      });
      members_.push_back({index, rank});
    }
  }

  void clear() {
    nfas.clear();
    members_.clear();
    positions_ = ranges_ = 0;
  }

  void reverse() {
    for (std::size_t each = 0; each < nfas.size(); ++each) {
      at_rule(members_[each].rule, [&] { nfas[each] = reversed(nfas[each], max_ranges); });
    }
  }

  matcher_image write(table_writer& writer, const dfa_choices& choices) const {
    std::vector<nfa_union::member> all;
    all.reserve(nfas.size());
    for (const nfa& each : nfas) all.push_back({&each, members_[all.size()].rank});
    return writer.add(all, choices);
  }

 private:
  struct member {
    std::size_t rule;
    std::uint32_t rank;
  };

  [[nodiscard]] nfa build(std::size_t index) const {
    parsed_rules& list = *rules_.list;
    const bool is_token = wanted_ == wanted_spans::tokens;
    if (is_token && list.tree(index).has_lazy_repeat())
      return leftmost_first(build_nfa(list.lower(index, *characters_, priorities::keep)));
    return framed(resolve_assertions(build_nfa(list.lower(index, *characters_))),
                  is_token ? empty_matches::drop : empty_matches::keep, max_ranges);
  }

  template <class Step>
  void at_rule(std::size_t index, Step step) const {
    try {
      step();
    } catch (const pattern_error& fault) {
      throw rules_.list->at_rule(fault, index);
    }
  }

  static void require(std::size_t size, std::size_t limit, const char* units) {
    if (size <= limit) return;
    refuse_size("starts and tokens for the rules up to this one need", limit, units,
                "lower their repeat counts, or compile them as several programs");
  }

  const compiled_rules& rules_;
  std::shared_ptr<regex::character_encoding> characters_;
  wanted_spans wanted_;
  std::vector<member> members_;
  std::size_t positions_ = 0;
  std::size_t ranges_ = 0;
};

}  // namespace

token_plan plan_tokens(const program& rules, const options& choices, uploader device) {
  framed_rules all{rules.contents(), wanted_spans::tokens};
  for (std::uint32_t rank = 0; rank < rules.ids().size(); ++rank) all.add(rank);
  table_writer writer{choices.engine};
  const matcher_image image = all.write(
      writer, {.budget = {1U << 15, 1U << 24}, .minimised_states = 1U << 15, .restarts = true});
  return {writer.upload(device), image};
}

start_plan plan_starts(const program& rules, const options& choices, uploader device) {
  constexpr std::uint64_t min_stretch_bytes = 128;
  start_plan plan;
  table_writer writer{choices.engine};
  framed_rules own{rules.contents(), wanted_spans::starts};
  for (const std::uint32_t id : rules.ids()) {
    own.clear();
    own.add(static_cast<std::uint32_t>(plan.rules.size()));
    const std::optional<std::uint32_t> length = fixed_length(own.nfas[0]);
    const auto has_length = [&](const nfa& each) { return fixed_length(each) == length; };
    if (length && std::ranges::all_of(std::span{own.nfas}.subspan(1), has_length)) {
      plan.longest_fixed = max(plan.longest_fixed, *length);
      plan.rules.push_back({id, *length, no_search});
      continue;
    }
    own.reverse();
    const matcher_image image =
        own.write(writer, {.budget = {256, 1U << 14}, .minimised_states = 64, .restarts = false});
    plan.rules.push_back({id, 0, static_cast<std::uint32_t>(plan.searches.size())});
    plan.searches.push_back({image, plan.columns,
                             choices.chunk_bytes != 0
                                 ? usable_chunk_bytes(choices.chunk_bytes)
                                 : max(natural_chunk_bytes(image), min_stretch_bytes)});
    plan.columns += image.columns;
  }
  plan.tables = writer.upload(device);
  return plan;
}

}  // namespace vyre::scan::detail::anchored
