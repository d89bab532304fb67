// Picks an engine for each group of rules: tables while they stay small, then thread words, then
// warp words.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/plan/group.hpp>
#include <vyre/scan/plan/table_packing.hpp>
#include <vyre/scan/plan/word_packing.hpp>
#include <vyre/scan/program.hpp>

namespace vyre::scan::detail {

/// The edges of a plan that go in tables of jumps.
inline constexpr std::uint64_t max_jumps = std::uint64_t{1} << 28;

class rule_grouper {
 public:
  rule_grouper(std::span<const unit> units, const plan_limits& limits)
      : units_{units}, limits_{limits} {}

  /// Leaves in `rules` those that are too large for `wanted`.
  lean_vector<planned_group> group(rule_list& rules, engine wanted) const {
    lean_vector<planned_group> groups;
    if (wanted == engine::automatic || wanted == engine::table) {
      rules = table_packer{limits_, wanted == engine::table, groups}.pack(std::move(rules));
    }
    if (wanted != engine::table) {
      check_jumps(rules);
      pack_words(rules, wanted == engine::automatic ? engine::bit_parallel : wanted, groups);
    }
    return with_frequent_last(std::move(groups));
  }

 private:
  static bool is_frequent(const rule_profile& rule) { return rule.rarity < 32; }

  [[noreturn]] void refuse(const rule_profile& rule, std::string_view cause,
                           std::string_view remedy) const {
    const unit& culprit = units_[rule.found.rank()];
    throw error{errc::limit_exceeded, "rule " + std::to_string(culprit.id), cause, remedy}.at_item(
        culprit.first_rule);
  }

  // A jump to a long range of positions takes an entry for each word of it.
  void check_jumps(const rule_list& rules) const {
    std::uint64_t targets = 0;
    for (const rule_profile* rule : rules) {
      if (rule->step != step_kind::general) continue;
      const edge_split edges{*rule->positions};
      for (std::uint32_t position = 0; position < rule->size(); ++position) {
        edges.for_each_jump(position,
                            [&](position_range to) { targets += to.last - to.first + 1; });
      }
      if (targets > max_jumps) {
        refuse(*rule,
               "the rules up to this one have more than " + std::to_string(max_jumps) +
                   " edges that skip back or across",
               "put fewer optional items inside one loop");
      }
    }
  }

  void pack_words(rule_list& rules, engine family, lean_vector<planned_group>& groups) const {
    word_packer packer{limits_, family, groups};
    // A whole warp stops for any match in it, so rules that match often are kept to themselves.
    rule_list frequent;
    if (positions_in(rules) >= std::uint64_t{limits_.lanes} * limits_.lane_positions / 2) {
      frequent = extract(rules, is_frequent);
    }
    rules = packer.pack(std::move(rules));
    rules.append(packer.pack(std::move(frequent)));
  }

  // Once a tile runs out of slots, the groups from there on read it twice.
  static lean_vector<planned_group> with_frequent_last(lean_vector<planned_group> groups) {
    lean_vector<planned_group> rare;
    lean_vector<planned_group> frequent;
    for (planned_group& group : groups) {
      bool any = false;
      for (const rule_profile* rule : group.rules) any = any || is_frequent(*rule);
      (any ? frequent : rare).push_back(std::move(group));
    }
    for (planned_group& group : frequent) rare.push_back(std::move(group));
    return rare;
  }

  std::span<const unit> units_;
  plan_limits limits_;
};

}  // namespace vyre::scan::detail
