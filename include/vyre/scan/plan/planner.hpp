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

/// It points into the program, and its groups point into it, so it neither copies nor outlives
/// them.
class plan {
 public:
  plan(std::span<const unit> units, const plan_limits& limits, engine wanted)
      : units_{units}, wanted_{wanted}, profiles_{profile_rules(units)} {
    for (const rule_profile& profile : profiles_) unfit_.push_back(&profile);
    if (wanted == engine::automatic || wanted == engine::table) {
      unfit_ = table_packer{limits, wanted == engine::table, groups_}.pack(std::move(unfit_));
    }
    if (wanted != engine::table) {
      check_jumps();
      pack_words(limits, wanted == engine::automatic ? engine::bit_parallel : wanted);
    }
    run_frequent_groups_last();
  }

  plan(const plan&) = delete;
  plan& operator=(const plan&) = delete;

  [[nodiscard]] const lean_vector<planned_group>& groups() const { return groups_; }
  /// The rules that a forced engine cannot take.
  [[nodiscard]] const rule_list& unfit() const { return unfit_; }

  void require_every_rule() const {
    if (unfit_.empty()) return;
    refuse(*unfit_[0], "it is too large for the " + std::string{name(wanted_)} + " engine",
           "let the planner choose the engine, or simplify the rule");
  }

 private:
  [[noreturn]] void refuse(const rule_profile& rule, std::string_view cause,
                           std::string_view remedy) const {
    const unit& culprit = units_[rule.found.rank()];
    throw error{errc::limit_exceeded, "rule " + std::to_string(culprit.id), cause, remedy}.at_item(
        culprit.first_rule);
  }

  static bool is_frequent(const rule_profile& rule) { return rule.rarity < 32; }

  // A jump to a long range of positions takes an entry for each word of it.
  void check_jumps() const {
    std::uint64_t targets = 0;
    for (const rule_profile* rule : unfit_) {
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

  void pack_words(const plan_limits& limits, engine family) {
    word_packer packer{limits, family, groups_};
    // A whole warp stops for any match in it, so rules that match often are kept to themselves.
    rule_list frequent;
    if (positions_in(unfit_) >= std::uint64_t{limits.lanes} * limits.lane_positions / 2) {
      frequent = extract(unfit_, is_frequent);
    }
    unfit_ = packer.pack(std::move(unfit_));
    unfit_.append(packer.pack(std::move(frequent)));
  }

  // Once a tile runs out of slots, the groups from there on read it twice.
  void run_frequent_groups_last() {
    lean_vector<planned_group> rare;
    lean_vector<planned_group> frequent;
    for (planned_group& group : groups_) {
      bool any = false;
      for (const rule_profile* rule : group.rules) any = any || is_frequent(*rule);
      (any ? frequent : rare).push_back(std::move(group));
    }
    for (planned_group& group : frequent) rare.push_back(std::move(group));
    groups_.swap(rare);
  }

  std::span<const unit> units_;
  engine wanted_;
  lean_vector<rule_profile> profiles_;
  lean_vector<planned_group> groups_;
  rule_list unfit_;
};

}  // namespace vyre::scan::detail
