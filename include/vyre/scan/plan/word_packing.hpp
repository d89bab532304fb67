// Packs rules side by side into bit-parallel groups, each in the narrowest team that holds it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include <vyre/scan/plan/group.hpp>

namespace vyre::scan::detail {

class word_packer {
 public:
  /// `family` is `bit_parallel`, or the one engine to use.
  word_packer(const plan_limits& limits, engine family, std::vector<planned_group>& groups)
      : limits_{limits}, family_{family}, groups_{groups} {
    // A warp of one lane is a thread.
    if (limits.lanes == 1 && family == engine::warp_word) family_ = engine::thread_word;
  }

  /// Returns the rules that are too large for the family.
  rule_list pack(rule_list rules) {
    waiting_ = std::move(rules);
    const bool has_warps = limits_.lanes > 1;
    if (has_warps && allows(engine::warp_word)) fill_lanes();
    if (allows(engine::thread_word)) {
      fill_threads(packed_thread_bits);
      const auto fitting = std::count_if(waiting_.begin(), waiting_.end(), [](const auto* rule) {
        return rule->size() <= max_thread_bits;
      });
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

  // Best fit, largest first, for the waiting rules that fit at all. Rules that need a dearer step
  // come first, so that they share their bins and the bins come in order of cost.
  std::vector<rule_list> take_bins(std::uint32_t capacity) {
    std::stable_sort(waiting_.begin(), waiting_.end(), [](const auto* left, const auto* right) {
      return std::pair{left->step, left->size()} > std::pair{right->step, right->size()};
    });
    std::vector<rule_list> bins;
    std::multimap<std::uint32_t, std::size_t> bins_by_room;
    rule_list too_large;
    for (const rule_profile* rule : waiting_) {
      if (rule->size() > capacity) {
        too_large.push_back(rule);
        continue;
      }
      auto best = bins_by_room.lower_bound(rule->size());
      if (best == bins_by_room.end()) {
        best = bins_by_room.emplace(capacity, bins.size());
        bins.emplace_back();
      }
      bins[best->second].push_back(rule);
      bins_by_room.emplace(best->first - rule->size(), best->second);
      bins_by_room.erase(best);
    }
    waiting_.swap(too_large);
    return bins;
  }

  // Bin i begins at part i.
  void add_group(std::span<const rule_list> bins, word_shape shape, std::uint32_t parts,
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
    const std::vector<rule_list> bins = take_bins(limits_.lane_positions);
    // A warp with most of its lanes idle loses to a thread word for each bin.
    const std::size_t least = allows(engine::thread_word) ? limits_.lanes / 2 : 1;
    std::span<const rule_list> rest{bins};
    while (rest.size() >= least) {
      const auto lanes = rest.first(std::min<std::size_t>(rest.size(), limits_.lanes));
      add_group(lanes, {team_kind::warp, limits_.lane_positions, lanes[0][0]->step, false},
                limits_.lanes);
      rest = rest.subspan(lanes.size());
    }
    for (const rule_list& bin : rest) waiting_.insert(waiting_.end(), bin.begin(), bin.end());
  }

  void fill_threads(std::uint32_t capacity) {
    const auto shapes = thread_shapes(limits_.word_bits);
    for (const rule_list& bin : take_bins(capacity)) {
      const auto fits = [&](const word_shape& shape) {
        return shape.part_bits >= positions_in(bin) && shape.step >= bin[0]->step;
      };
      add_group({&bin, 1}, *std::find_if(shapes.begin(), shapes.end(), fits), 1);
    }
  }

  void fill_linked(team_kind width, std::uint32_t max_parts) {
    for (const rule_list& bin : take_bins(max_parts * limits_.lane_positions)) {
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

  [[nodiscard]] std::uint32_t parts_for(const rule_list& rules, std::uint32_t multiple) const {
    return round_up(
        ceil_div(static_cast<std::uint32_t>(positions_in(rules)), limits_.lane_positions),
        multiple);
  }

  const plan_limits& limits_;
  engine family_;
  std::vector<planned_group>& groups_;
  rule_list waiting_;
};

}  // namespace vyre::scan::detail
