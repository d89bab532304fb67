// The launches of one scan, in stream order. The filter finds candidates and verifies them. Sweeps
// take the rules that were hard for it, and their own. The engines read the text for the others,
// and the matches then become the output that is wanted.
#pragma once

#include <bit>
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
#include <vyre/scan/detail/sweep/resident_sweeps.hpp>

namespace vyre::scan::detail {

template <class Backend, class Policy>
class device_executor final : public executor {
 public:
  device_executor(const Backend& backend, const program& rules, const options& choices)
      : backend_{backend},
        rules_{rules},
        ids_{to_device(backend, rules.ids())},
        flags_{backend, 1},
        block_sums_{backend, backend.traits().multiprocessors},
        first_ends_{backend, rules.single_match_ids().empty() ? 0 : ids_.size()},
        first_indices_{backend, first_ends_.size()} {
    scan_plan<word> plan = plan_scan<word>(rules, choices, limits(), uploader::to(backend));
    needs_.row_bytes = Policy::row_bytes;
    needs_.device_threads = resident_threads(backend);
    needs_.forced_chunk_bytes = choices.chunk_bytes;
    for (group_tables<word>& tables : plan.groups)
      needs_.groups.push_back(groups_.emplace_back(backend, std::move(tables)).needs());
    if (plan.filter)
      needs_.queued_candidates =
          filter_.emplace(backend, std::move(*plan.filter)).most_candidates();
    if (plan.sweeps)
      needs_.sweeps =
          sweeps_.emplace(backend, std::move(*plan.sweeps), choices.chunk_bytes).needs();
    owners_ = std::move(plan.owners);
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
    match_sink& sink = current.out.sink;
    find_matches(current);
    if (sink.takes_all_at_once()) return 0;
    place_matches(current, wanted.status);
    if (wanted.status != nullptr) {
      // The host cannot know what is needed, so it launches all, and the rest returns at once.
      find_spilled(current);
      write_list(current);
      return 0;
    }

    scan_totals totals{};
    backend_.copy_to_host(span{sink.totals, 1}, {&totals, 1});
    if (totals.matches == 0 || (!sink.lists && sink.counts == nullptr)) return totals.matches;
    if (sink.lists) {
      sink.list = wanted.list->extend(totals.matches);
      sink.list_capacity = totals.matches;
    }
    if (totals.spilled != 0) find_spilled(current);
    sink.lists ? write_list(current) : fold(current);
    return totals.matches;
  }

  void reserve(std::uint64_t text_bytes, bool for_async) override {
    if (for_async && sweeps_) sweeps_->expect(backend_, 0, /*is_final=*/true);
    is_for_async_ = is_for_async_ || for_async;
    if (has_room_for(text_bytes)) return;
    const std::uint64_t end =
        vyre::detail::checked_add(text_bytes, 2 * Policy::row_bytes, "text size") -
        Policy::row_bytes;
    vyre::detail::grow(backend_, scratch_, scratch_layout{needs_, end, end}.bytes);
    reserved_end_ = end;
  }

  [[nodiscard]] bool is_reserved(std::uint64_t text_bytes) const override {
    return has_room_for(text_bytes) && (is_for_async_ || !sweeps_);
  }

  [[nodiscard]] std::uint64_t scratch_bytes() const override { return scratch_.size(); }

  void count_work() override {
    backend_.fill_bytes(vyre::detail::grow(backend_, work_, owners_.counters), 0);
  }

  [[nodiscard]] work_report take_work() override {
    if (work_.empty()) return {};
    work_report counted = owners_.report(to_host(backend_, work_));
    count_work();
    return counted;
  }

  void report_launches_to(vyre::detail::kernel_footprint* footprint) override {
    backend_.report_launches_to(footprint);
  }

  /// Needed before an input with a column. Only its callers compile the engines' kernels for those.
  void prepare_for_columns() {
    for (group_type& group : groups_)
      group.use_for_columns(backend_, &engine_catalogue<Backend, Policy, true>::launcher_for);
  }

 private:
  using word = typename Policy::word;
  using group_type = resident_group<Backend, Policy>;

  /// One input on its way.
  struct scan_state {
    scan_input input;
    scratch_layout layout;
    unordered_recorder out;
  };

  // Setting up

  [[nodiscard]] plan_limits limits() const {
    plan_limits all = group_type::limits(backend_);
    all.bitmap_bytes = resident_filter<Backend, Policy>::bitmap_bytes(backend_);
    return all;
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
    if (sweeps_) sweeps_->expect(backend_, input.text.end - input.text.begin, false);
    const scratch_layout layout = layout_for(input.text);
    const bool lists = wanted.list != nullptr || wanted.status != nullptr;
    // A bare count needs slots only to take back what the filter found where a rule is hard.
    const bool has_slots = lists || wanted.counts != nullptr || needs_.sweeps.filtered_rules != 0;
    const match_sink sink{.tile_count = layout.tile_count,
                          .tile_bytes = layout.tile_bytes,
                          .tile_slots = has_slots ? layout.tile_slots : 0,
                          .tiles = array<tile_counts>(layout.tiles),
                          .slots = array<std::uint32_t>(layout.slots),
                          .tile_offsets = array<std::uint64_t>(layout.tile_offsets),
                          .revisits = {array<std::uint32_t>(layout.revisits)},
                          .totals = array<scan_totals>(layout.totals),
                          .first_ends = input.column.exists() ? nullptr : first_ends_.data(),
                          .ids = ids_.data(),
                          .column = input.column,
                          .lists = lists,
                          .list = wanted.room.data(),
                          .list_capacity = wanted.room.size(),
                          .counts = wanted.counts,
                          .fired = wanted.fired,
                          .work = {work_.data(), owners_.automata}};
    return {input, layout, {recorded_tiles::all, input.text, sink}};
  }

  template <class T>
  [[nodiscard]] T* array(std::uint64_t offset) {
    return array_at<T>(scratch_.data(), offset);
  }

  [[nodiscard]] hard_regions hard_regions_of(const scan_state& current) {
    const scratch_layout::sweep_layout& places = current.layout.sweeps;
    const text_view& text = current.input.text;
    const vyre::detail::bit_rows rows{array<std::uint32_t>(places.hard_rows), places.region_words};
    return {places.region_shift,
            static_cast<std::uint32_t>(text.from >> places.region_shift),
            static_cast<std::uint32_t>(max(text.to - 1, text.from) >> places.region_shift),
            rows,
            rows[needs_.sweeps.filtered_rules],
            array<std::uint32_t>(places.hard_counts),
            &current.out.sink.totals->hard};
  }

  [[nodiscard]] wake_map wake_map_of(const scan_state& current) {
    const scratch_layout::sweep_layout& places = current.layout.sweeps;
    return {places.cell_shift,
            {array<std::uint32_t>(places.wake_rows), places.cell_words},
            {array<std::uint32_t>(places.used_rows)},
            array<std::uint32_t>(places.wake_spots),
            places.spot_words};
  }

  // From the text to matches

  /// Fills the tiles, or the output if that takes its matches at once.
  void find_matches(const scan_state& current) {
    const match_sink& sink = current.out.sink;
    backend_.fill_bytes(scratch_.view().first(current.layout.cleared_bytes), 0);
    if (sink.first_ends != nullptr) backend_.fill_bytes(first_ends_.view(), 0xFF);
    std::byte* const exit = current.input.edges.exit;
    if (sweeps_ && exit != nullptr) backend_.fill_bytes(span{exit, facts.stream_state_bytes}, 0);
    run_filter(current, recorded_tiles::all);
    run_sweeps(current, recorded_tiles::all);
    if (needs_.sweeps.filtered_rules != 0 && !sink.takes_all_at_once())
      run_filter(current, recorded_tiles::cleared);
    run_groups(current, &group_type::record);
    enter_single_matches(current, false);
  }

  /// Fills the tiles' offsets and the totals.
  void place_matches(const scan_state& current, scan_status* status) {
    const match_sink& sink = current.out.sink;
    loop_config config{.threads = block_threads<Policy>(backend_, place_tiles::max_block_threads),
                       .shared_bytes = vyre::detail::block_team_shared_bytes};
    config.max_blocks = min(ceil_div(sink.tile_count, std::uint64_t{config.threads}),
                            std::uint64_t{block_sums_.size()});
    backend_.loop(config, place_tiles{sink, {sink.tile_count, block_sums_.data()}, status});
  }

  /// Finds again the matches that had no slot in their tile.
  void find_spilled(const scan_state& current) {
    run_filter(current, recorded_tiles::spilled);
    if (current.out.sink.lists) run_sweeps(current, recorded_tiles::spilled);
    run_groups(current, &group_type::spill);
    enter_single_matches(current, true);
  }

  void run_filter(const scan_state& current, recorded_tiles tiles) {
    if (!filter_) return;
    const scratch_layout::sweep_layout& places = current.layout.sweeps;
    // A step of verifying costs several of a sweep's, but on a GPU a sweep has a long way to begin.
    const std::uint64_t region_steps =
        (std::uint64_t{Policy::filter_grace_steps} << places.region_shift) /
        (Backend::lanes == 1 ? 4096 : 512);
    const verify_budget budget{
        Policy::filter_grace_steps,
        static_cast<std::uint32_t>(min(max(region_steps, std::uint64_t{256}), std::uint64_t{~0U})),
        32 - places.counter_bits, array<std::uint32_t>(places.counters)};
    filter_->run(backend_,
                 {{tiles, current.out.text, current.out.sink},
                  current.input.edges.entry != nullptr,
                  current.input.edges.exit != nullptr,
                  hard_regions_of(current),
                  wake_map_of(current),
                  budget,
                  {array<std::uint32_t>(places.matched_rules)},
                  nullptr},
                 {array<candidate>(current.layout.candidates), current.layout.candidate_count});
  }

  void run_sweeps(const scan_state& current, recorded_tiles tiles) {
    if (!sweeps_) return;
    const scratch_layout::sweep_layout& places = current.layout.sweeps;
    sweeps_->run(backend_, {tiles, current.out.text, current.out.sink},
                 edges_at<std::uint32_t>(current.input.edges, 0), hard_regions_of(current),
                 wake_map_of(current),
                 current.out.sink.takes_all_at_once() ? places.with_the_slots() : places,
                 scratch_.data());
  }

  void run_groups(const scan_state& current,
                  void (group_type::*run)(const Backend&, const group_input&) const) {
    for (std::uint32_t index = 0; index < groups_.size(); ++index) {
      (groups_[index].*run)(
          backend_,
          {match_sink::first_engine_group + index, current.input.text, current.input.edges,
           current.out.sink, current.layout.groups[index], scratch_.data(), flags_.data()});
    }
  }

  /// Rules with flag H: records the earliest end of each.
  void enter_single_matches(const scan_state& current, bool spilling) {
    if (current.out.sink.first_ends == nullptr) return;
    backend_.launch(
        grid_over<Policy>(backend_, ids_.size()),
        enter_first_matches{
            current.out.sink, static_cast<std::uint32_t>(ids_.size()), first_indices_.data(),
            edges_at<bool>(current.input.edges, facts.group_state_bytes), spilling});
  }

  // From matches to the output

  void write_list(const scan_state& current) {
    launch_config config = grid_over<Policy>(backend_, current.out.sink.tile_count);
    const std::uint32_t warps = config.threads / Backend::lanes;
    // More would leave a GPU fewer warps.
    const std::size_t buckets =
        min(backend_.traits().max_shared_bytes / warps / sizeof(std::uint32_t),
            std::size_t{Backend::lanes == 1 ? max_tile_bytes : 512});
    const auto bits = static_cast<unsigned>(std::bit_width(buckets) - 1);
    config.shared_bytes = (std::size_t{warps} << bits) * sizeof(std::uint32_t);
    backend_.launch(config,
                    gather_matches{current.out.sink,
                                   current.input.text.begin - current.input.first_offset, bits});
  }

  void fold(const scan_state& current) {
    launch_config config = grid_over<Policy>(backend_, current.out.sink.tile_count);
    config.shared_bytes = fold_slots::shared_bytes;
    backend_.launch(config, fold_slots{current.out.sink});
  }

  Backend backend_;
  program rules_;
  buffer<std::uint32_t> ids_;
  buffer<chunk_flags> flags_;
  buffer<std::uint64_t> block_sums_;
  buffer<std::uint64_t> first_ends_;
  buffer<std::uint32_t> first_indices_;

  std::optional<resident_filter<Backend, Policy>> filter_;
  std::optional<resident_sweeps<Backend, Policy>> sweeps_;
  std::vector<group_type> groups_;
  work_owners owners_;
  buffer<std::uint64_t> work_;

  scan_needs needs_;
  buffer<std::byte> scratch_;
  std::uint64_t reserved_end_ = 0;
  bool is_for_async_ = false;
};

}  // namespace vyre::scan::detail
