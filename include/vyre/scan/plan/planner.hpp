// Picks an engine for each group of rules: tables while they stay small, then thread words, then
// warp words.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include <vyre/core/lean_vector.hpp>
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
    run_frequent_groups_last();
  }

  plan(const plan&) = delete;
  plan& operator=(const plan&) = delete;

  [[nodiscard]] const lean_vector<planned_group>& groups() const { return groups_; }
  /// The rules that a forced engine cannot take.
  [[nodiscard]] const rule_list& unfit() const { return unfit_; }

 private:
  static bool is_frequent(const rule_profile& rule) { return rule.rarity < 32; }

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

  lean_vector<rule_profile> profiles_;
  lean_vector<planned_group> groups_;
  rule_list unfit_;
};

}  // namespace vyre::scan::detail
