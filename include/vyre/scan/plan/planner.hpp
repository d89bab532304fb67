// Picks an engine for each group of rules: tables while they stay small, then thread words, then
// warp words.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <vyre/scan/options.hpp>
#include <vyre/scan/plan/group.hpp>
#include <vyre/scan/plan/table_packing.hpp>
#include <vyre/scan/plan/word_packing.hpp>
#include <vyre/scan/program.hpp>

namespace vyre::scan::detail {

/// It points into the program, and its groups point into it, so it neither copies nor outlives
/// them.
class plan {
 public:
  plan(std::span<const unit> units, const plan_limits& limits, engine wanted)
      : profiles_{profile_rules(units)} {
    for (const rule_profile& profile : profiles_) unfit_.push_back(&profile);
    if (wanted == engine::automatic || wanted == engine::table) {
      unfit_ = table_packer{limits, wanted == engine::table, groups_}.pack(std::move(unfit_));
    }
    if (wanted != engine::table) {
      pack_words(limits, wanted == engine::automatic ? engine::bit_parallel : wanted);
    }
    // Once a tile runs out of slots, the groups from there on read it twice.
    std::stable_partition(groups_.begin(), groups_.end(), [](const planned_group& group) {
      return std::all_of(group.rules.begin(), group.rules.end(), is_rare);
    });
  }

  plan(const plan&) = delete;
  plan& operator=(const plan&) = delete;

  [[nodiscard]] const std::vector<planned_group>& groups() const { return groups_; }
  /// The rules that a forced engine cannot take.
  [[nodiscard]] const rule_list& unfit() const { return unfit_; }

 private:
  static bool is_rare(const rule_profile* rule) { return rule->rarity >= 32; }

  void pack_words(const plan_limits& limits, engine family) {
    word_packer packer{limits, family, groups_};
    // A whole warp stops for any match in it, so rules that match often are kept to themselves.
    rule_list frequent;
    if (positions_in(unfit_) >= std::uint64_t{limits.lanes} * limits.lane_positions / 2) {
      const auto first = std::stable_partition(unfit_.begin(), unfit_.end(), is_rare);
      frequent.assign(first, unfit_.end());
      unfit_.erase(first, unfit_.end());
    }
    unfit_ = packer.pack(std::move(unfit_));
    for (const rule_profile* rule : packer.pack(std::move(frequent))) unfit_.push_back(rule);
  }

  std::vector<rule_profile> profiles_;
  std::vector<planned_group> groups_;
  rule_list unfit_;
};

}  // namespace vyre::scan::detail
