// Packs rules side by side into bit-parallel groups, each in the narrowest team that holds it.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "scan/engines/group.hpp"

namespace vyre::scan::detail {
namespace {

/// First fit, largest first. Rules that need a dearer step come before all others, so that they
/// share their bins, each bin's first rule is its dearest, and the bins come in order of cost.
std::vector<profile_list> pack_bins(const profile_list& rules, std::uint32_t capacity) {
  const auto key_of = [&](std::uint32_t cheapness, std::uint32_t size) {
    return std::uint64_t{cheapness} << 60U | std::uint64_t{capacity - size} << 32U;
  };
  constexpr auto dearest = static_cast<std::uint32_t>(step_kind::general);
  std::vector<std::uint64_t> keys;
  std::vector<std::uint32_t> next_unplaced{0};  // Leads to the first such key from each index on.
  for (std::uint32_t index = 0; index < rules.size(); ++index) {
    keys.push_back(
        key_of(dearest - static_cast<std::uint32_t>(rules[index]->step), rules[index]->size()) |
        index);
    next_unplaced.push_back(index + 1);
  }
  std::ranges::sort(keys);
  const auto unplaced_from = [&](std::uint64_t key) {
    auto at =
        static_cast<std::uint32_t>(std::lower_bound(keys.begin(), keys.end(), key) - keys.begin());
    while (next_unplaced[at] != at) at = next_unplaced[at] = next_unplaced[next_unplaced[at]];
    return at;
  };

  std::vector<profile_list> bins;
  while (unplaced_from(0) < keys.size()) {
    profile_list& bin = bins.emplace_back();
    for (std::uint32_t cheapness = 0, room = capacity; cheapness <= dearest;) {
      const std::uint32_t at = unplaced_from(key_of(cheapness, room));
      if (at == keys.size() || keys[at] >> 60U != cheapness) {
        ++cheapness;
        continue;
      }
      bin.push_back(rules[static_cast<std::uint32_t>(keys[at])]);
      room -= bin.back()->size();
      next_unplaced[at] = at + 1;
    }
  }
  return bins;
}

class word_packer {
 public:
  word_packer(const plan_limits& limits, engine family, std::vector<planned_group>& groups)
      : limits_{limits}, family_{family}, groups_{groups} {
    // A warp of one lane is a thread.
    if (limits.lanes == 1 && family == engine::warp_word) family_ = engine::thread_word;
  }

  profile_list pack(profile_list rules) {
    waiting_ = std::move(rules);
    const bool has_warps = limits_.lanes > 1;
    if (has_warps && allows(engine::warp_word)) fill_lanes();
    if (allows(engine::thread_word)) {
      fill_threads(limits_.packed_thread_bits());
      std::uint32_t fitting = 0;
      for (const rule_profile* rule : waiting_)
        fitting += rule->size() <= max_thread_bits ? 1U : 0U;
      if (!has_warps || !allows(engine::warp_word) || fitting < limits_.lanes / 2) {
        fill_threads(max_thread_bits);
      }
    }
    if (has_warps && allows(engine::warp_word)) fill_linked(team_kind::warp, limits_.lanes);
    if (allows(engine::multi_warp_word)) {
      if (has_warps) fill_linked(team_kind::block, limits_.multi_warp_threads);
      fill_memory();
    }
    return std::move(waiting_);
  }

 private:
  [[nodiscard]] bool allows(engine wanted) const {
    return family_ == engine::bit_parallel || family_ == wanted;
  }

  std::vector<profile_list> take_bins(std::uint32_t capacity) {
    return pack_bins(
        extract(waiting_, [&](const rule_profile& rule) { return rule.size() <= capacity; }),
        capacity);
  }

  // Bin i begins at part i.
  void add_group(std::span<const profile_list> bins, word_shape shape, std::uint32_t parts,
                 bool in_memory = false) {
    planned_group& group =
        groups_.emplace_back(planned_group{{}, {}, {shape, parts, in_memory, {}}});
    for (std::uint32_t part = 0; part < bins.size(); ++part) {
      std::uint32_t position = part * shape.part_bits;
      for (const rule_profile* rule : bins[part]) {
        group.rules.push_back(rule);
        group.word.first_positions.push_back(position);
        position += rule->size();
      }
    }
  }

  void fill_lanes() {
    const std::vector<profile_list> bins = take_bins(limits_.lane_positions);
    // A warp with most of its lanes idle loses to a thread word for each bin.
    const std::size_t least = allows(engine::thread_word) ? limits_.lanes / 2 : 1;
    std::span<const profile_list> rest{bins};
    while (rest.size() >= least) {
      const auto lanes = rest.first(std::min<std::size_t>(rest.size(), limits_.lanes));
      add_group(lanes, {team_kind::warp, limits_.lane_positions, lanes[0][0]->step, false},
                limits_.lanes);
      rest = rest.subspan(lanes.size());
    }
    for (const profile_list& bin : rest) append(waiting_, bin);
  }

  void fill_threads(std::uint32_t capacity) {
    for (const profile_list& bin : take_bins(capacity)) {
      const word_shape* shape = limits_.thread_shapes.data();
      while (shape->part_bits < positions_in(bin) || shape->step < bin[0]->step) ++shape;
      add_group({&bin, 1}, *shape, 1);
    }
  }

  void fill_linked(team_kind width, std::uint32_t max_parts) {
    for (const profile_list& bin : take_bins(max_parts * limits_.lane_positions)) {
      const std::uint32_t least = width == team_kind::block ? 2 * limits_.lanes : limits_.lanes;
      add_group({&bin, 1}, linked_shape(width),
                min(max_parts, max(least, parts_for(bin, limits_.lanes))));
    }
  }

  void fill_memory() {
    if (waiting_.empty()) return;
    add_group({&waiting_, 1}, linked_shape(team_kind::block),
              parts_for(waiting_, limits_.multi_warp_threads), true);
    waiting_.clear();
  }

  [[nodiscard]] word_shape linked_shape(team_kind width) const {
    return {width, limits_.lane_positions, step_kind::general, true};
  }

  [[nodiscard]] std::uint32_t parts_for(const profile_list& rules, std::uint32_t multiple) const {
    return round_up(
        ceil_div(static_cast<std::uint32_t>(positions_in(rules)), limits_.lane_positions),
        multiple);
  }

  const plan_limits& limits_;
  engine family_;
  std::vector<planned_group>& groups_;
  profile_list waiting_;
};

}  // namespace

profile_list pack_words(profile_list rules, engine family, const plan_limits& limits,
                        group_list& groups) {
  return word_packer{limits, family, groups}.pack(std::move(rules));
}

}  // namespace vyre::scan::detail
