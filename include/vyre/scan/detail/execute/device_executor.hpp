// The launches of one scan, in stream order: the filter finds candidates and verifies them, the
// engines read the text for the other rules, and the matches then become the output that is wanted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/scan/detail/engines/resident_group.hpp>
#include <vyre/scan/detail/execute/executor.hpp>
#include <vyre/scan/detail/filter/resident_filter.hpp>
#include <vyre/scan/detail/matches/fold.hpp>
#include <vyre/scan/detail/matches/gather.hpp>

namespace vyre::scan::detail {

template <class Backend, class Policy>
class device_executor final : public executor {
 public:
  device_executor(const Backend& backend, const program& rules, const options& choices)
      : backend_{backend},
        rules_{rules},
        ids_{to_device(backend, rules.ids())},
        totals_{backend, 1},
        flags_{backend, 1},
        block_sums_{backend, backend.traits().multiprocessors},
        first_ends_{backend, rules.single_match_ids().empty() ? 0 : ids_.size()},
        first_indices_{backend, first_ends_.size()} {
    backend.fill_bytes(totals_.view(), 0);
    scan_plan<word> plan = plan_scan<word>(rules, choices, limits(), uploader::to(backend));
    needs_.row_bytes = Policy::row_bytes;
    needs_.device_threads =
        std::uint64_t{backend.traits().multiprocessors} * backend.traits().max_block_threads;
    needs_.forced_chunk_bytes = choices.chunk_bytes;
    add_groups(std::move(plan.groups));
    if (plan.filter)
      needs_.queued_candidates =
          filter_.emplace(backend, std::move(*plan.filter)).most_candidates();
    phrases_ = std::move(plan.phrases);
    facts = {.groups = std::move(plan.summary),
             .lanes = Backend::lanes,
             .word_bits = 8 * sizeof(word),
             .row_bytes = Policy::row_bytes,
             .group_state_bytes = plan.state_bytes,
             .stream_state_bytes =
                 plan.state_bytes + round_up(first_ends_.size(), allocation_alignment)};
  }

  std::uint64_t execute(const scan_input& input, const scan_output& wanted) override {
    scan_state current = begin(input, wanted);
    if (wanted.status != nullptr) {
      // The host cannot know what is needed, so it launches all, and the rest returns at once.
      add_fallbacks(current, every_batch);
      find_matches(current, wanted.status);
      find_spilled(current);
      write_list(current);
      return 0;
    }

    scan_totals totals = find_and_count(current);
    if (totals.fallbacks != 0) {
      add_fallbacks(current, totals.fallbacks);
      current.is_retry = true;
      totals = find_and_count(current);
    }
    if (totals.matches == 0 || (wanted.list == nullptr && !current.sink.folds()))
      return totals.matches;

    if (wanted.list != nullptr) {
      current.sink.list = wanted.list->extend(totals.matches);
      current.sink.list_capacity = totals.matches;
    }
    if (totals.spilled != 0) find_spilled(current);
    wanted.list != nullptr ? write_list(current) : fold(current);
    return totals.matches;
  }

  void reserve(std::uint64_t text_bytes, bool for_async) override {
    if (for_async) add_phrase_fallback();
    if (has_room_for(text_bytes)) return;
    const std::uint64_t end =
        vyre::detail::checked_add(text_bytes, 2 * Policy::row_bytes, "text size") -
        Policy::row_bytes;
    vyre::detail::grow(backend_, scratch_, scratch_layout{needs_, end, end}.bytes);
    reserved_end_ = end;
  }

  [[nodiscard]] bool is_reserved(std::uint64_t text_bytes) const override {
    return has_room_for(text_bytes) && phrases_.empty();
  }

  [[nodiscard]] std::uint64_t scratch_bytes() const override { return scratch_.size(); }

  void report_launches_to(vyre::detail::kernel_footprint* footprint) override {
    backend_.report_launches_to(footprint);
  }

  /// Needed before an input with a column. Only its callers compile the engines' kernels for those.
  void prepare_for_columns() {
    column_kernel_for_ = &engine_catalogue<Backend, Policy, true>::launcher_for;
    for (group_type& group : groups_) group.use_for_columns(backend_, column_kernel_for_);
  }

 private:
  using word = typename Policy::word;
  using group_type = resident_group<Backend, Policy>;

  /// One input on its way.
  struct scan_state {
    scan_input input;
    scratch_layout layout;
    match_sink sink;
    std::uint32_t fallbacks = 0;  ///< The batches whose fallback groups are launched.
    bool is_retry = false;        ///< The filter's attempt has run, and gave those up.
  };

  // Setting up

  [[nodiscard]] plan_limits limits() const {
    plan_limits all = group_type::limits(backend_);
    all.bitmap_bytes = resident_filter<Backend, Policy>::bitmap_bytes(backend_);
    return all;
  }

  /// If one throws, no group is added.
  void add_groups(std::vector<group_tables<word>> planned) {
    std::vector<group_type> made;
    for (group_tables<word>& tables : planned) {
      made.emplace_back(backend_, std::move(tables));
      if (column_kernel_for_ != nullptr) made.back().use_for_columns(backend_, column_kernel_for_);
    }
    for (group_type& group : made)
      needs_.groups.push_back(groups_.emplace_back(std::move(group)).needs());
  }

  void add_phrase_fallback() {
    if (phrases_.empty()) return;
    add_groups(plan_phrase_fallback<word>(rules_, phrases_, limits(), uploader::to(backend_)));
    phrases_ = {};
  }

  [[nodiscard]] bool has_room_for(std::uint64_t text_bytes) const {
    return !scratch_.empty() && text_bytes <= reserved_end_ - Policy::row_bytes;
  }

  /// The last tile, and so the last chunk, holds the place before `text.to`.
  [[nodiscard]] scratch_layout layout_for(const text_view& text) const {
    const std::uint64_t last = text.to - 1;
    scratch_layout best{needs_, last, last};
    // Sizes change in steps, so the best layout for a smaller text may take more room.
    if (best.bytes > scratch_.size()) return {needs_, last, reserved_end_};
    return best;
  }

  scan_state begin(const scan_input& input, const scan_output& wanted) {
    reserve(input.text.end - input.text.begin, false);
    scan_state current{input, layout_for(input.text), {}};
    const scratch_layout& layout = current.layout;
    const bool only_counts = wanted.list == nullptr && wanted.status == nullptr &&
                             wanted.counts == nullptr && wanted.lowest_ids == nullptr;
    current.sink = {.tile_count = layout.tile_count,
                    .tile_bytes = layout.tile_bytes,
                    .tile_slots = only_counts ? 0 : layout.tile_slots,
                    .tiles = array_at<tile_counts>(scratch_.data(), layout.tiles),
                    .slots = array_at<std::uint32_t>(scratch_.data(), layout.slots),
                    .tile_offsets = array_at<std::uint64_t>(scratch_.data(), layout.tile_offsets),
                    .totals = totals_.data(),
                    .first_ends = input.column.exists() ? nullptr : first_ends_.data(),
                    .ids = ids_.data(),
                    .column = input.column,
                    .list = wanted.room.data(),
                    .list_capacity = wanted.room.size(),
                    .counts = wanted.counts,
                    .lowest_ids = wanted.lowest_ids};
    return current;
  }

  /// From now on the scan launches the fallback groups of `batches`, which work if the filter gave
  /// those up.
  void add_fallbacks(scan_state& current, std::uint32_t batches) {
    if (!filter_) return;
    if ((batches >> phrase_batch) != 0) add_phrase_fallback();
    current.fallbacks = batches;
    current.layout = layout_for(current.input.text);
  }

  // From the text to matches

  /// Fills the tiles and the totals.
  void find_matches(const scan_state& current, scan_status* status) {
    const match_sink& sink = current.sink;
    backend_.fill_bytes(span{sink.tiles, sink.tile_count}, 0);
    if (sink.first_ends != nullptr) backend_.fill_bytes(first_ends_.view(), 0xFF);
    if (filter_ && !current.is_retry) {
      backend_.fill_bytes(totals_.view(), 0);
      std::byte* const exit = current.input.edges.exit;
      if (exit != nullptr) backend_.fill_bytes(span{exit, facts.stream_state_bytes}, 0);
      run_filter(current, filter_pass::attempt);
      if (current.fallbacks != 0)
        backend_.launch(grid_over<Policy>(backend_, sink.tile_count), clear_if_fallen_back{sink});
    }
    if (current.fallbacks != 0) run_filter(current, filter_pass::retry);
    run_groups(current, &group_type::record);
    enter_single_matches(current, false);

    loop_config config{.threads = block_threads<Policy>(backend_, place_tiles::max_block_threads),
                       .shared_bytes = vyre::detail::block_team_shared_bytes};
    config.max_blocks = min(ceil_div(sink.tile_count, std::uint64_t{config.threads}),
                            std::uint64_t{block_sums_.size()});
    backend_.loop(config, place_tiles{sink, {sink.tile_count, block_sums_.data()}, status});
  }

  scan_totals find_and_count(const scan_state& current) {
    find_matches(current, nullptr);
    scan_totals totals{};
    backend_.copy_to_host(totals_.view(), {&totals, 1});
    return totals;
  }

  /// Finds again the matches that had no slot in their tile.
  void find_spilled(const scan_state& current) {
    if (filter_) run_filter(current, filter_pass::spill);
    run_groups(current, &group_type::spill);
    enter_single_matches(current, true);
  }

  void run_filter(const scan_state& current, filter_pass which) {
    const span queues{array_at<candidate>(scratch_.data(), current.layout.candidates),
                      current.layout.candidate_count};
    filter_->run(backend_, which, current.input.text, current.sink, queues,
                 edges_at<std::uint32_t>(current.input.edges, 0));
  }

  void run_groups(const scan_state& current,
                  void (group_type::*run)(const Backend&, const group_input&) const) {
    for (std::uint32_t index = 0; index < groups_.size(); ++index) {
      if ((needs_.groups[index].batch_bit & ~current.fallbacks) != 0) continue;
      (groups_[index].*run)(
          backend_, {filter_job::group + 1 + index, current.input.text, current.input.edges,
                     current.sink, current.layout.groups[index], scratch_.data(), flags_.data()});
    }
  }

  /// Rules with flag H: records the earliest end of each.
  void enter_single_matches(const scan_state& current, bool spilling) {
    if (current.sink.first_ends == nullptr) return;
    backend_.launch(
        grid_over<Policy>(backend_, ids_.size()),
        enter_first_matches{
            current.sink, static_cast<std::uint32_t>(ids_.size()), first_indices_.data(),
            edges_at<bool>(current.input.edges, facts.group_state_bytes), spilling});
  }

  // From matches to the output

  void write_list(const scan_state& current) {
    launch_config config = grid_over<Policy>(backend_, current.sink.tile_count);
    const std::uint32_t warps = config.threads / Backend::lanes;
    const std::uint32_t shared_matches = gather_matches::shared_matches_for(
        current.sink, backend_.traits().max_shared_bytes / 2 / warps);
    config.shared_bytes = std::size_t{warps} * shared_matches * sizeof(std::uint32_t);
    backend_.launch(
        config, gather_matches{current.sink, current.input.text.begin - current.input.first_offset,
                               shared_matches});
  }

  void fold(const scan_state& current) {
    launch_config config = grid_over<Policy>(backend_, current.sink.tile_count);
    config.shared_bytes = fold_slots::shared_bytes;
    backend_.launch(config, fold_slots{current.sink});
  }

  Backend backend_;
  program rules_;
  buffer<std::uint32_t> ids_;
  buffer<scan_totals> totals_;
  buffer<chunk_flags> flags_;
  buffer<std::uint64_t> block_sums_;
  buffer<std::uint64_t> first_ends_;
  buffer<std::uint32_t> first_indices_;

  std::optional<resident_filter<Backend, Policy>> filter_;
  std::vector<group_type> groups_;
  std::vector<std::uint32_t> phrases_;  // Until their fallback groups are planned.
  typename group_type::catalogue column_kernel_for_ = nullptr;

  scan_needs needs_;
  buffer<std::byte> scratch_;
  std::uint64_t reserved_end_ = 0;
};

}  // namespace vyre::scan::detail
