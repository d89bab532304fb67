// A plan on a backend: its groups, its filter and the groups that stand by for that, and the place
// of each in a stream's state.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/construct.hpp>
#include <vyre/scan/filter/resident_filter.hpp>
#include <vyre/scan/plan/planner.hpp>
#include <vyre/scan/run/resident_group.hpp>
#include <vyre/scan/run/scratch_layout.hpp>

namespace vyre::scan::detail {

template <class Backend, class Policy>
class resident_plan {
 public:
  using group_type = resident_group<Backend, Policy>;
  using filter_type = resident_filter<Backend, Policy>;

  resident_plan(const Backend& backend, const program& rules, const plan& chosen,
                std::uint64_t chunk_bytes)
      : rules_{rules} {
    chosen.require_every_rule(rules);
    needs_.row_bytes = Policy::row_bytes;
    needs_.device_threads =
        std::uint64_t{backend.traits().multiprocessors} * backend.traits().max_block_threads;
    needs_.forced_chunk_bytes = chunk_bytes;
    for (const planned_group& group : chosen.groups()) add_group({backend, group}, 0);
    if (chosen.filter() != nullptr) add_filter(backend, *chosen.filter());
  }

  [[nodiscard]] const program& rules() const { return rules_; }
  /// Null if there is none.
  [[nodiscard]] const filter_type* filter() const { return filter_.get(); }
  [[nodiscard]] const lean_vector<group_type>& groups() const { return groups_; }
  [[nodiscard]] const scan_needs& needs() const { return needs_; }
  [[nodiscard]] std::uint64_t state_offset(std::uint32_t group) const {
    return state_offsets_[group];
  }
  [[nodiscard]] std::uint64_t state_bytes() const { return states_.bytes; }
  [[nodiscard]] bool has_standby() const { return unplanned_phrases_.empty(); }

  /// Plans and uploads the groups that stand by for the filter's phrases, if that is still to do.
  /// They use no scratch memory and have no stream state.
  void prepare_standby(const Backend& backend) {
    if (has_standby()) return;
    const auto planned =
        construct<phrase_standby>(units_of(rules_), limits_of<Policy>(backend), unplanned_phrases_);
    // All or none, since an upload may throw.
    lean_vector<group_type> uploaded;
    for (const planned_group& group : planned.groups) {
      uploaded.emplace_back(backend, group);
      if (prepare_for_columns_ != nullptr) (uploaded.back().*prepare_for_columns_)(backend);
    }
    for (group_type& group : uploaded) add_group(std::move(group), 1U << phrase_batch);
    unplanned_phrases_ = {};
  }

  /// Only its callers compile the kernels for columns.
  void prepare_for_columns(const Backend& backend) {
    prepare_for_columns_ = &group_type::prepare_for_columns;
    for (group_type& group : groups_) group.prepare_for_columns(backend);
  }

 private:
  void add_group(group_type group, std::uint32_t batch_bit) {
    group_needs& needs = needs_.groups.emplace_back(groups_.emplace_back(std::move(group)).needs());
    needs.batch_bit = batch_bit;
    state_offsets_.push_back(states_.carve(needs.keeps_stream_state() ? 1 : 0, needs.state_bytes));
  }

  void add_filter(const Backend& backend, const filter_plan& chosen) {
    const std::size_t first_standby = groups_.size();
    for (std::size_t index = 0; index < chosen.standby.size(); ++index) {
      add_group({backend, chosen.standby[index]}, 1U << chosen.batch_of(index));
    }
    filter_ = std::make_unique<filter_type>(backend, chosen,
                                            std::span{state_offsets_}.subspan(first_standby));
    needs_.queued_hits = filter_->most_queued_hits();
    for (const rule_profile* rule : chosen.phrases()) unplanned_phrases_.push_back(*rule);
  }

  program rules_;
  std::unique_ptr<filter_type> filter_;
  lean_vector<group_type> groups_;
  lean_vector<rule_profile> unplanned_phrases_;
  scan_needs needs_;
  lean_vector<std::uint64_t> state_offsets_;
  arena states_;
  // For groups that come after the first column.
  void (group_type::*prepare_for_columns_)(const Backend&) = nullptr;
};

}  // namespace vyre::scan::detail
